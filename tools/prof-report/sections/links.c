#include "tools/prof-report/sections/links.h"

#include <math.h>

#include "common/analysis/link_shades.h"

enum { ROW_LIMIT = 8, SIDE_LIMIT = 48, MOST_LABELS = 8 };
enum { SHADE_UNJUDGED = SHADE_COUNT, SHADE_UNUSED };

static const struct series shades[] = {
    [SHADE_SLOWEST] = {.name = SHADE_SLOWEST_MEANING, .class = "wait"},
    [SHADE_SLOWER] = {.name = SHADE_SLOWER_MEANING, .class = "host"},
    [SHADE_SLOW] = {.name = SHADE_SLOW_MEANING, .class = "launch"},
    [SHADE_NORMAL] = {.name = SHADE_NORMAL_MEANING, .class = "pale"},
    [SHADE_UNJUDGED] = {.name = "too little traffic to judge", .class = "unknown"},
    [SHADE_UNUSED] = {.name = "no traffic recorded", .class = "none"},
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
        double ratio = row_number(cell, "ratio");
        int shade = isnan(ratio) ? SHADE_UNJUDGED : (int)link_shade_of(ratio);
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
    struct filter_table links = ask_all(page, "prof-comm --table links");
    if (!links.row_count)
        return;
    begin_section(page, "Links");
    draw_heat_map(page, &links);
    struct rows judged = select_rows(
        &page->filters, &links,
        format_label("SELECT row FROM output WHERE " IS_NUMBER("of_median") " LIMIT %d", ROW_LIMIT).text,
        NULL);
    if (!judged.count) {
        html_element(page->out, "p", "No link carried enough to judge its speed.");
        return;
    }
    html_element(page->out, "h3", "The slowest for their transport");
    html_table(page->out, judged,
               "src_rank=From rank,dst_rank=To rank,dst_group_rank=To member of its group,"
               "transport=Transport,size(B)=Size,transit(us)=Transit,"
               "bandwidth(GB/s)=GB/s,median(GB/s)=Median GB/s,of_median=Ratio to the median");
}
