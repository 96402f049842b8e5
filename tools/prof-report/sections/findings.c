#include "tools/prof-report/sections/findings.h"

enum { FINDING_LIMIT = 10 };

/* clang-format off */
#define FINDINGS \
    "SELECT json_set(row, '$.Overlaps', replace(" CELL("Overlaps") ", 'row', 'finding')) FROM output LIMIT %d"
/* clang-format on */

static void write_measure(struct page *page, const struct row *row)
{
    const char *ranks = row_text(row, "Ranks"), *overlaps = row_text(row, "Overlaps");
    double count = row_number(row, "Count");
    const char *whose = !*ranks                              ? ""
                        : strstr(ranks, " of ")              ? " of these captures: "
                        : ranks[strspn(ranks, "0123456789")] ? " of ranks "
                                                             : " of rank ";
    html_element(page->out, "p", "%s, %s in all: %.1f%% of the work%s%s%s%s.",
                 count == 1 ? "Once" : format_label("%.0f times", count).text,
                 duration_label(row_number(row, "Time(us)")).text, row_number(row, "Share(%)"), whose, ranks,
                 *overlaps ? "; its time " : "", overlaps);
}

/* Each finding repeats the doubts about the verdict and the job, which stand in the headline. */
static void write_own_doubts(struct page *page, const char *doubts)
{
    for (const char *rest = doubts; *rest;) {
        const char *end = strstr(rest, "; ");
        size_t length = end ? (size_t)(end - rest) : strlen(rest);
        const char *doubt = text_new(&page->filters.arena, rest, length)->bytes;
        if (!strstr(page->survey->verdict.doubt, doubt) && !strstr(page->ranks.messages, doubt))
            html_element(page->out, "p class=note", "Doubt: %s.", doubt);
        rest += length + (end ? strlen("; ") : 0);
    }
}

static void write_finding(struct page *page, const struct row *row)
{
    const char *advice = plain_sentences(&page->filters.arena, row_text(row, "Advice"));
    const char *where = row_text(row, "Where"), *kernels = row_text(row, "Kernels");
    out_string(page->out, "<li>");
    html_element(page->out, "b", "%s", row_text(row, "Finding"));
    write_measure(page, row);
    if (*advice)
        html_element(page->out, "p", "%s", advice);
    if (*where || *kernels)
        html_element(page->out, "p class=note", "%s: %s", *where ? "Where" : "Kernels",
                     *where ? where : kernels);
    write_own_doubts(page, row_text(row, "Doubt"));
}

void write_findings(struct page *page)
{
    struct filter_table table = ask_all(page, "prof-advise -n 0");
    if (!table.row_count) {
        if (has_limit(page) && !has_incomplete_log(page))
            html_element(page->out, "p", "Nothing stands out among the patterns that were looked for.");
        return;
    }
    html_element(page->out, "p class=lead", "What to change");
    html_element(page->out, "p class=note", "Each time is what was measured%s, not a promised saving.",
                 page->overview.row_count > 1 ? ", summed over the devices" : "");
    struct rows rows = select_rows(&page->filters, &table, format_label(FINDINGS, FINDING_LIMIT).text, NULL);
    out_string(page->out, "<ol>\n");
    for (size_t i = 0; i < rows.count; i++)
        write_finding(page, &rows.items[i]);
    out_string(page->out, "</ol>\n");
    note_cut(page, rows.count, table.row_count, "findings, those with the most time");
}
