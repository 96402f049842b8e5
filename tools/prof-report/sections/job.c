#include "tools/prof-report/sections/job.h"

#include <math.h>

#include "common/analysis/link_shades.h"

enum { ROW_LIMIT = 8, SIDE_LIMIT = 48, MOST_LABELS = 8 };

const struct row *slow_rank(struct page *page, const struct filter_table *ranks)
{
    struct rows first = first_rows(&page->filters, ranks, NULL, 1);
    return first.count && row_number(first.items, "caused_wait(us)") > 0 ? first.items : NULL;
}

void write_slow_rank(struct page *page, const struct filter_table *ranks)
{
    const struct row *row = slow_rank(page, ranks);
    if (!row)
        return;
    out_string(page->out, "<p>The likeliest straggler is <b>");
    html_text(page->out, capture_name(row).text);
    out_format(
        page->out,
        "</b>: it arrived last in %.0f of %.0f collectives, and the others waited %s for it in all.%s</p>\n",
        row_number(row, "arrived_last"), row_number(row, "collectives"),
        duration_label(row_number(row, "caused_wait(us)")).text,
        *ranks->messages ? " But mind the warning under the table of ranks." : "");
}

void write_ranks(struct page *page, const struct filter_table *ranks)
{
    static const struct series caused = {"caused_wait(us)", "Wait that it caused", "comm"};
    struct rows rows = first_rows(&page->filters, ranks, NULL, ROW_LIMIT);
    begin_section(page, "The slow rank");
    if (slow_rank(page, ranks))
        chart_bars(page->out, rows, (struct series_list){&caused, 1}, capture_name,
                   "time that the other ranks waited for it");
    if (rows.count)
        html_table(
            page->out, rows,
            "rank,host,device,arrived_last,collectives,caused_wait(us),wait(us),transit(us),compute(us)");
    if (rows.count < ranks->row_count)
        out_format(page->out, "<p class=about>These are the first %zu of %zu ranks.</p>\n", rows.count,
                   ranks->row_count);
    cite(page, ranks);
}

static const struct series shades[] = {
    [SHADE_SLOWEST] = {"", SHADE_SLOWEST_MEANING, "wait"},
    [SHADE_SLOWER] = {"", SHADE_SLOWER_MEANING, "host"},
    [SHADE_SLOW] = {"", SHADE_SLOW_MEANING, "launch"},
    [SHADE_NORMAL] = {"", SHADE_NORMAL_MEANING, "pale"},
    [SHADE_COUNT] = {"", "no traffic", "none"},
};

#define KNOWN_LINKS                                                                                          \
    "(SELECT json_extract(row, '$.src_rank') AS source, json_extract(row, '$.dst_rank') AS target, "         \
    "json_extract(row, '$.of_median') AS ratio FROM output) "                                                \
    "WHERE typeof(source) = 'integer' AND typeof(target) = 'integer'"

/* A cell stands for `block` ranks each way. */
struct grid {
    long first, block, side;
};

static void write_rank_labels(struct out *out, struct grid grid, const char *class, const char *edge)
{
    out_format(out, "<div class=\"%s placed\">", class);
    for (long i = 0; i < grid.side; i += (grid.side + MOST_LABELS - 1) / MOST_LABELS)
        out_format(out, "<span style=\"%s:%.2f%%\">%ld</span>", edge,
                   100 * ((double)i + 0.5) / (double)grid.side, grid.first + i * grid.block);
    out_string(out, "</div>");
}

static void write_cells(struct page *page, const struct filter_table *links, struct grid grid)
{
    struct text *query = text_format(&page->filters.arena,
                                     "SELECT json_object('y', (source - %1$ld) / %2$ld, 'x', (target - "
                                     "%1$ld) / %2$ld, 'ratio', min(ratio)) FROM " KNOWN_LINKS
                                     " GROUP BY (source - %1$ld) / %2$ld, (target - %1$ld) / %2$ld",
                                     grid.first, grid.block);
    struct rows cells = select_rows(&page->filters, links, query->bytes, NULL);
    out_format(page->out, "<svg viewBox=\"0 0 %ld %ld\" role=img aria-label=\"heat map of the links\">",
               grid.side, grid.side);
    for (const struct row *cell = cells.items; cell != cells.items + cells.count; cell++) {
        enum link_shade shade = link_shade_of(row_number(cell, "ratio"));
        out_format(page->out, "<path class=%s d=\"M%.0f.04 %.0f.04h.92v.92h-.92z\"/>", shades[shade].class,
                   row_number(cell, "x"), row_number(cell, "y"));
    }
    out_string(page->out, "</svg>");
}

static void draw_heat_map(struct page *page, const struct filter_table *links)
{
    const struct row *range = select_rows(&page->filters, links,
                                          "SELECT json_object('first', min(min(source, target)), 'last', "
                                          "max(max(source, target))) FROM " KNOWN_LINKS,
                                          NULL)
                                  .items;
    if (isnan(row_number(range, "first")))
        return;
    struct grid grid = {.first = (long)row_number(range, "first")};
    long extent = (long)row_number(range, "last") - grid.first;
    grid.block = extent / SIDE_LIMIT + 1;
    grid.side = extent / grid.block + 1;

    out_string(page->out, "<p>The bandwidth of each link, against the median of its transport.");
    if (grid.block > 1)
        out_format(page->out, " A cell shows the slowest link among %ld ranks each way.", grid.block);
    out_string(page->out, "</p>\n");
    chart_legend(page->out, (struct series_list){shades, COUNT_OF(shades)});
    out_format(page->out,
               "<div class=\"plot heat\" style=\"max-width:%ldpx\"><div class=y-title>from rank</div>",
               MIN(120 + 44 * grid.side, 600));
    write_rank_labels(page->out, grid, "y", "top");
    write_cells(page, links, grid);
    write_rank_labels(page->out, grid, "x", "left");
    out_string(page->out, "<div class=x-title>to rank</div></div>\n");
}

void write_links(struct page *page)
{
    struct filter_table links = run_filter(&page->filters, "prof-comm --table links");
    begin_section(page, "Links");
    if (links.row_count) {
        draw_heat_map(page, &links);
        out_string(page->out, "<h3>The slowest for their transport</h3>\n");
        html_table(page->out, first_rows(&page->filters, &links, NULL, ROW_LIMIT),
                   "src_rank,dst_rank,transport,size(B),transit(us),bandwidth(GB/s),median(GB/s),of_median");
    }
    cite(page, &links);
}
