#include "tools/prof-report/sections/path.h"

enum { RANK_LIMIT = 16, ROW_LIMIT = 10 };

static const struct series kinds[] = {
    {"computing", "Computing", "compute", NULL},
    {"transfer", "Transfer", "comm", NULL},
    {"transfer or wait", "Transfer or wait, which cannot be told apart", "either", NULL},
    {"copy", "Copy", "copy", NULL},
    {"host", "Host", "host", NULL},
    {"launch latency", "Launch latency", "launch", NULL},
    {"scheduling", "Scheduling", "pale", NULL},
    {"other task", "Other task", "other", NULL},
    {"missing rank", "Missing rank", "wait", NULL},
    {"unexplained", "Unexplained", "unknown", NULL},
};

/* clang-format off */
#define NAME "CASE rank WHEN 'N/A' THEN 'an unknown rank' WHEN '' THEN 'an unknown rank' ELSE " CELL("Capture") " END"
/* A row for each rank, with a column for each kind. */
#define BY_RANK \
    "SELECT json_set(json_group_object(" CELL("Kind") ", " CELL("Path(us)") "), '$.Capture', " NAME ") " \
    "FROM output GROUP BY rank ORDER BY sum(" CELL("Path(us)") ") DESC, min(place) LIMIT %d"
#define PARTS "SELECT json_set(row, '$.Capture', " NAME ") FROM output LIMIT %d"
/* clang-format on */

static void draw_ranks(struct page *page, const struct filter_table *path)
{
    struct rows ranks = select_rows(&page->filters, path,
                                    text_format(&page->filters.arena, BY_RANK, RANK_LIMIT + 1)->bytes, NULL);
    struct rows shown = {ranks.items, MIN(ranks.count, RANK_LIMIT)};
    struct series_list series =
        known_series(&page->filters.arena, shown, (struct series_list){kinds, COUNT_OF(kinds)});
    chart_legend(page->out, series);
    chart_bars(page->out, shown, series, capture_name, "time on the path");
    if (shown.count < ranks.count)
        html_element(page->out, "p class=note", "Only the %d ranks with most of the path are drawn.",
                     RANK_LIMIT);
}

void write_path(struct page *page)
{
    struct filter_table path = try_filter(&page->filters, page->survey->all.fd, "prof-path --by rank,kind");
    begin_section(page, "The critical path");
    html_element(
        page->out, "p",
        "The path is the chain of work and waits, across the ranks, that decided how long the job took. "
        "Only a change on it can shorten the job.");
    write_warnings(page, path.messages, page->ranks.messages);
    if (!path.row_count)
        return;
    draw_ranks(page, &path);
    struct rows parts =
        select_rows(&page->filters, &path, text_format(&page->filters.arena, PARTS, ROW_LIMIT)->bytes, NULL);
    html_table(page->out, parts, "Capture=Rank,Kind,Path(us)=Time,Share(%)");
    note_cut(page, parts.count, path.row_count, "parts, the longest");
}
