#include "tools/prof-report/sections/headline.h"

#include "tools/prof-report/sections/collection.h"
#include "tools/prof-report/sections/health.h"
#include "tools/prof-report/sections/job.h"

/* clang-format off */
#define LONGEST_WORK \
    "SELECT row FROM output WHERE " CELL("Work(us)") " > 0 ORDER BY " CELL("Work(us)") " DESC, place LIMIT 1"
/* clang-format on */

/*
 * The ranks that wait for a straggler look communication-bound, and the straggler itself device-bound. Any
 * other verdict has a cause of its own, and keeps the first place.
 */
static void write_conclusions(struct page *page)
{
    unsigned kind = page->survey->verdict.kind;
    const char *verdict = page->survey->verdict.sentence;
    if (!page->straggler || !page->survey->devices.parts) {
        html_element(page->out, "h1", "%s", verdict);
        return;
    }
    bool leads = kind == USE_COMMUNICATION || kind == USE_COMPUTING;
    const char *blame =
        plain_sentences(&page->filters.arena,
                        format_label("%s holds the job back", row_text(page->straggler, "Capture")).text);
    html_element(page->out, "h1", "%s", leads ? blame : verdict);
    html_element(page->out, "p class=lead", "%s", leads ? verdict : blame);
}

static void qualify_verdict(struct page *page)
{
    const struct survey *survey = page->survey;
    const struct verdict *verdict = &survey->verdict;
    if (*verdict->doubt)
        html_element(page->out, "p class=warning", "%s: %s.", has_limit(page) ? "Doubt" : "Reason",
                     verdict->doubt);
    unsigned long long devices = survey->devices.parts;
    unsigned long long others = devices - survey->devices.parts_by_kind[verdict->kind];
    if (others)
        html_element(page->out, "p", "%llu of the %llu devices %s a different verdict.", others, devices,
                     others == 1 ? "has" : "have");
    double left_out = has_limit(page) ? 100 * (1 - survey->work_ns / survey->span_ns) : 0;
    if (left_out >= 5)
        html_element(page->out, "p",
                     "%.0f%% of the time in the charts lies before the first kernel or after the last. They "
                     "show it as idle, and the verdict leaves it out.",
                     MIN(left_out, 99));
    if (verdict->kind == VERDICT_TOO_LITTLE_WORK)
        html_element(page->out, "p", "For a verdict, profile a loop of the work.");
}

/* A capture without tasks has no row in overview, so a verdict on the others would pass for one on all. */
static void name_workless_captures(struct page *page)
{
    const struct survey *survey = page->survey;
    const char *first = NULL;
    size_t count = 0;
    for (size_t i = 0; i < survey->captures.count; i++)
        if (!survey->captures.items[i].has_work && !count++)
            first = survey->captures.items[i].name;
    if (count && count < survey->captures.count)
        html_element(page->out, "p class=warning",
                     "No kernel is recorded in %zu of the %zu captures: %.200s%s.", count,
                     survey->captures.count, first, count > 1 ? " and others" : "");
}

static void add_work_fact(struct page *page)
{
    struct rows longest = select_rows(&page->filters, &page->overview, LONGEST_WORK, NULL);
    if (longest.count)
        add_fact(page, has_incomplete_log(page) ? "Work that is in the log" : "Work",
                 duration_label(row_number(longest.items, "Work(us)")).text,
                 page->overview.row_count > 1 ? "first kernel to last, on the device that took longest"
                                              : "first kernel to last");
}

void write_headline(struct page *page)
{
    write_conclusions(page);
    qualify_verdict(page);
    write_losses(page);
    name_workless_captures(page);
    write_job_doubts(page);
    write_provenance(page);
    write_straggler(page);
    add_work_fact(page);
}
