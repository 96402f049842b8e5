#include "tools/prof-report/sections/lanes.h"

#include <math.h>

enum { LANE_LIMIT = 8 };

static bool continues_lane(const struct row *row, const char *part)
{
    return row_number(row, "Offset(us)") > row_number(row - 1, "Offset(us)") &&
           strcmp(row_text(row, "Device"), row_text(row - 1, "Device")) == 0 &&
           strcmp(row_text(row, part), row_text(row - 1, part)) == 0;
}

static struct axis time_axis(struct rows rows)
{
    struct axis time = {"", UNIT_MICROSECONDS, INFINITY, -INFINITY};
    for (const struct row *row = rows.items; row != rows.items + rows.count; row++) {
        time.from = fmin(time.from, row_number(row, "Offset(us)"));
        time.to = fmax(time.to, row_number(row, "Offset(us)") + row_number(row, "Span(us)"));
    }
    return time;
}

void draw_lanes(struct page *page, const struct filter_table *table, const char *part,
                struct series_list series, enum unit unit)
{
    /* The limit leaves room for LANE_LIMIT lanes of the most buckets that are asked for. */
    struct rows rows =
        select_rows(&page->filters, table, "SELECT row FROM output ORDER BY rank IS NOT ?1, place LIMIT 2000",
                    page->featured->key);
    struct rows lanes[LANE_LIMIT];
    size_t count = 0, shown = 0;
    for (; shown < rows.count; shown++) {
        if (!shown || !continues_lane(&rows.items[shown], part)) {
            if (count == LANE_LIMIT)
                break;
            lanes[count++] = (struct rows){&rows.items[shown], 0};
        }
        lanes[count - 1].count++;
    }
    series = known_series(&page->filters.arena, (struct rows){rows.items, shown}, series);
    chart_legend(page->out, series);
    struct axis time = time_axis((struct rows){rows.items, shown});
    for (size_t i = 0; i < count; i++) {
        const char *name = row_text(lanes[i].items, part);
        struct label title = format_label("%s%s%s: %s", row_text(lanes[i].items, "Device"), *name ? ", " : "",
                                          name, unit == UNIT_PERCENT ? "share of the time" : "memory");
        double highest = 0;
        for (size_t k = 0; k < series.count; k++)
            highest = fmax(highest, highest_stack(lanes[i], (struct series_list){&series.items[k], 1}));
        time.title = i + 1 == count ? "time since the collection began" : "";
        chart_over_time(page->out, lanes[i], series, time,
                        unit == UNIT_PERCENT ? (struct axis){title.text, unit, 0, 100}
                                             : round_axis(title.text, unit, highest));
    }
    if (shown < table->row_count)
        out_format(page->out, "<p class=note>Only the first %d charts are drawn.</p>\n", LANE_LIMIT);
}
