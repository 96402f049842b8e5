#include "tools/prof-report/sections/headline.h"

/* clang-format off */
#define LONGEST_WORK \
    "SELECT row FROM output WHERE " CELL("Work(us)") " > 0 ORDER BY " CELL("Work(us)") " DESC, place LIMIT 1"
/* clang-format on */

#include "tools/prof-report/sections/collection.h"
#include "tools/prof-report/sections/health.h"
#include "tools/prof-report/sections/job.h"

/*
 * The ranks that wait for a straggler look communication-bound, and the straggler itself device-bound. Any
 * other verdict has a cause of its own, and keeps the first place.
 */
static void write_conclusions(struct page *page, const char *verdict)
{
    if (!page->straggler) {
        html_element(page->out, "h1", "%s", verdict);
        return;
    }
    bool leads = strstr(verdict, "communication-bound") || strstr(verdict, "device-bound");
    const char *blame =
        plain_sentences(&page->filters.arena,
                        format_label("%s holds the job back", row_text(page->straggler, "Capture")).text);
    html_element(page->out, "h1", "%s", leads ? blame : verdict);
    html_element(page->out, "p class=lead", "%s", leads ? verdict : blame);
}

/* The verdict comes first in overview's conclusion. The lines after it qualify it. */
static void write_verdict(struct page *page)
{
    struct arena *arena = &page->filters.arena;
    const char *lines = page->conclusion;
    write_conclusions(page, next_line_of(arena, &lines));
    for (const char *line; (line = next_line_of(arena, &lines));) {
        const char *rows = strstr(line, " rows "), *sentences = plain_sentences(arena, line);
        bool is_doubt = strncmp(line, "Doubt: ", 7) == 0 || strncmp(line, "Reason: ", 8) == 0;
        if (rows && !is_doubt)
            html_element(page->out, "p", "%.*s devices %s", (int)(rows - line), line,
                         rows + strlen(" rows "));
        else if (*sentences)
            html_element(page->out, is_doubt ? "p class=warning" : "p", "%s", sentences);
    }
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
    if (page->overview.row_count)
        write_verdict(page);
    else
        html_element(page->out, "h1",
                     "The records hold no task of a device, so they cannot tell what limits the run.");
    write_losses(page);
    name_workless_captures(page);
    write_job_doubts(page);
    write_provenance(page);
    write_straggler(page);
    add_work_fact(page);
}
