#include "tools/prof-report/sections/work.h"

enum { OPERATOR_LIMIT = 12, FINDING_LIMIT = 30 };

static bool write_ranking(struct page *page, const char *title, const char *command, const char *headings)
{
    struct filter_table table =
        run_filter(&page->filters, format_label("%s -n %d", command, OPERATOR_LIMIT).text);
    struct rows rows = first_rows(&page->filters, &table, page->featured, OPERATOR_LIMIT);
    if (title)
        out_format(page->out, "<h3>%s</h3>\n", title);
    /* The first column after the rank names the group, whatever it is grouped by. */
    if (rows.count)
        html_table(page->out, rows,
                   format_label("%s,%s", rows.items->values[page->featured != NULL].heading, headings).text);
    cite(page, &table);
    return rows.count;
}

void write_operators(struct page *page, bool has_owners)
{
    static const char ranking[] = "Total Time(us),Share(%),Count,p50(us),p99(us)";
    begin_section(page, "Top operators");
    name_featured(page);
    if (!write_ranking(page, NULL, "prof-summary top --by type", ranking))
        return;
    write_ranking(page, "What bounds them", "prof-summary bound --by type",
                  "Bound,Cores Used,Cores,Cube(%),Vector(%),Scalar(%),Memory In(%),Memory "
                  "Out(%),GB/s,TFLOPS,Cube Peak(%)");
    if (has_owners)
        write_ranking(page, "By PyTorch operator", "prof-summary top --by operator", ranking);
}

void write_memory(struct page *page)
{
    static const struct series levels[] = {{"Reserved(MB)", "Reserved", "pale"},
                                           {"Allocated(MB)", "Allocated", "compute"}};
    struct series_list series = {levels, COUNT_OF(levels)};
    struct filter_table table = run_filter(&page->filters, "prof-summary memory_over_time -n 200");
    begin_section(page, "Memory over time");
    if (table.row_count) {
        chart_legend(page->out, series);
        draw_lanes(page, &table, "Component", series, UNIT_MEGABYTES);
    }
    cite(page, &table);
}

/*
 * The rows that a sound capture has. Any other is a finding. A total with a note explains the findings of its
 * kind, unless the note calls them usual, as it does the profiler's own tasks, which have no launch.
 */
#define TOPIC "json_extract(row, '$.Topic')"
#define NOTE "json_extract(row, '$.Note')"
#define IS_ROUTINE                                                                                           \
    "(" TOPIC                                                                                                \
    " IN ('capture', 'window', 'clock offset', 'clock drift', 'clock uncertainty', 'records read', "         \
    "'not needed', 'no launch', 'not collected') OR " TOPIC " = 'total' AND (" NOTE " = '' OR " NOTE         \
    " LIKE '%usual%'))"

void write_health(struct page *page)
{
    struct filter_table table = run_filter(&page->filters, "prof-summary health");
    struct rows findings = select_rows(&page->filters, &table,
                                       "SELECT row FROM output WHERE NOT " IS_ROUTINE " LIMIT 100", NULL);
    begin_section(page, "Health of the capture");
    if (findings.count)
        html_table(page->out, (struct rows){findings.items, MIN(findings.count, FINDING_LIMIT)},
                   "rank,folder,Topic,Item,Value,Note");
    else
        out_string(page->out, "<p>No loss and no damage was found.</p>\n");
    if (findings.count > FINDING_LIMIT)
        out_format(page->out, "<p class=about>Only the first %d findings are shown.</p>\n", FINDING_LIMIT);

    out_string(page->out, "<details><summary>What was collected</summary>\n");
    name_featured(page);
    html_table(page->out,
               select_rows(&page->filters, &table,
                           "SELECT row FROM output WHERE (?1 IS NULL OR rank = ?1) AND " IS_ROUTINE
                           " AND " TOPIC " != 'records read' LIMIT 100",
                           page->featured),
               "Topic,Item,Value,Note");
    out_string(page->out, "</details>\n");
    cite(page, &table);
}
