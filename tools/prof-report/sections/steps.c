#include "tools/prof-report/sections/steps.h"

#include <unistd.h>

#include "tools/prof-report/sections/time.h"

/* All charts together have at most COLUMN_BUDGET columns. */
enum { BAR_LIMIT = 16, STEP_LIMIT = 400, CHART_LIMIT = 32, COLUMN_BUDGET = 1600, TABLE_LIMIT = 256 };

#define BY_STEP "prof-summary overview --by step"

/* clang-format off */
/* Each model of a device has steps of its own. Of equally long steps, the earliest comes last. */
#define SERIES "device, " CELL("Model ID")
#define SORT_BY_LENGTH \
    "SELECT json_set(row, '$.place', place), rank, device FROM output " \
    "ORDER BY " SERIES ", " CELL("Span(us)") ", place DESC"
/* This reads the sorted table, and gives the row of each series' slowest step, with the median and the count. */
#define SUM_UP \
    "SELECT json_set(row, '$.Steps', count, '$.\"Median(us)\"', " \
    "  (SELECT " CELL("Span(us)") " FROM output WHERE place = middle)), rank, device " \
    "FROM output JOIN (SELECT count(*) AS count, (min(place) + max(place)) / 2 AS middle, max(place) AS last, " \
    "  min(" CELL("place") ") AS first FROM output GROUP BY " SERIES ") ON place = last ORDER BY first"
#define SLOWEST_FIRST "ORDER BY " CELL("Span(us)") " DESC, place"
/* This reads overview, and takes the number of the table of steps. */
#define WITHOUT_STEPS \
    "SELECT json_object('count', count(*), 'Device', device, 'place', min(place)) FROM output " \
    "WHERE " CELL("Work(us)") " > 0 AND device NOT IN (SELECT device FROM output%u)"
/* clang-format on */

static struct label step_number(const struct row *row)
{
    return format_label("%s", row_text(row, "Step"));
}

static struct label step_name(const struct row *row)
{
    double model = row_number(row, "Model ID");
    return model >= 0 ? format_label("model %.0f, step %s", model, row_text(row, "Step"))
                      : format_label("step %s", row_text(row, "Step"));
}

static struct label device_and_step(const struct row *row)
{
    return format_label("%s, %s", row_text(row, "Device"), step_name(row).text);
}

/* Takes the steps that are marked, or else has them found. Lost kernels would make false ones. */
static struct filter_table get_steps(struct page *page, bool *were_found)
{
    struct filter_table steps = ask_all(page, BY_STEP);
    int stream = steps.row_count || has_incomplete_log(page)
                     ? -1
                     : filter_stream(&page->filters, page->survey->all.fd, "prof-iter --auto");
    *were_found = stream >= 0;
    if (*were_found) {
        steps = run_filter(&page->filters, stream, BY_STEP);
        close(stream);
    }
    return steps;
}

static void write_slowest(struct page *page, const struct row *slowest, bool were_found)
{
    struct label length = duration_label(row_number(slowest, "Span(us)"));
    struct label median = duration_label(row_number(slowest, "Median(us)"));
    struct label place = page->overview.row_count > 1 ? format_label(" on %s", row_text(slowest, "Device"))
                                                      : (struct label){{0}};
    double count = row_number(slowest, "Steps");
    if (count == 1) {
        html_element(page->out, "p", "The %s is %s%s, which takes %s.", *place.text ? "slowest" : "only one",
                     step_name(slowest).text, place.text, length.text);
        add_fact(page, "Step", length.text, format_label("%s%s", step_name(slowest).text, place.text).text);
        return;
    }
    html_element(page->out, "p", "The slowest is %s%s, which takes %s. The median of the %.0f%s is %s.",
                 step_name(slowest).text, place.text, length.text, count, *place.text ? " there" : "",
                 median.text);
    add_fact(page, "Median step", median.text,
             format_label("of %.0f%s%s", count, were_found ? " that were found" : "", place.text).text);
    add_fact(page, "Slowest step", length.text,
             format_label("%s%s", step_name(slowest).text, place.text).text);
}

static void name_devices_without_steps(struct page *page, const struct filter_table *steps)
{
    struct text *query = text_format(&page->filters.arena, WITHOUT_STEPS, steps->number);
    const struct row *row = select_rows(&page->filters, &page->overview, query->bytes, NULL).items;
    double others = row_number(row, "count") - 1;
    if (others >= 0)
        html_element(page->out, "p class=warning", "There is work but no step on %s%s.",
                     row_text(row, "Device"),
                     others > 0 ? format_label(", and on %.0f more", others).text : "");
}

static void draw_steps(struct page *page, const struct filter_table *steps, double longest_us)
{
    struct label query = format_label("SELECT row, min(place) FROM output GROUP BY device "
                                      "ORDER BY rank IS NOT ?1, place LIMIT %d",
                                      CHART_LIMIT + 1);
    struct rows firsts = select_rows(&page->filters, steps, query.text, page->featured->key);
    size_t count = MIN(firsts.count, CHART_LIMIT), widest_stride = 1;
    struct series_list series = known_series(&page->filters.arena, firsts, time_uses);
    chart_legend(page->out, series);
    if (steps->row_count <= BAR_LIMIT) {
        chart_bars(page->out, first_rows(&page->filters, steps, BAR_LIMIT), series,
                   page->overview.row_count > 1 ? device_and_step : step_name, "time");
        return;
    }
    out_string(page->out, "<div class=charts>\n");
    for (size_t i = 0, stride; i < count; i++) {
        const char *device = row_text(&firsts.items[i], "Device");
        struct rows rows =
            thinned_rows(page, steps, "device = ?1", device, MIN(STEP_LIMIT, COLUMN_BUDGET / count), &stride);
        chart_columns(page->out, rows, series, step_number, "step",
                      round_axis(device, UNIT_MICROSECONDS, longest_us));
        widest_stride = MAX(widest_stride, stride);
    }
    out_string(page->out, "</div>\n");
    if (widest_stride > 1)
        html_element(page->out, "p class=note", "A column shows the longest of up to %zu steps.",
                     widest_stride);
    if (count < firsts.count)
        html_element(page->out, "p class=note", "Only the first %d charts are drawn.", CHART_LIMIT);
}

void write_steps(struct page *page)
{
    bool were_found;
    struct filter_table steps = get_steps(page, &were_found);
    begin_section(page, "By step");
    if (!steps.row_count) {
        html_element(page->out, "p", "No steps are marked, and %s.",
                     has_incomplete_log(page) ? "the log is too incomplete to find any"
                                              : "no repeating sequence of kernels was found");
        return;
    }
    if (were_found)
        html_element(
            page->out, "p",
            "No steps are marked. These were found as repeats of the same kernels, so if the capture holds "
            "only one step of a model, they are its layers.");
    struct filter_table sorted = derive_table(&page->filters, &steps, SORT_BY_LENGTH);
    struct filter_table sums = derive_table(&page->filters, &sorted, SUM_UP);
    const struct row *slowest =
        select_rows(&page->filters, &sums, "SELECT row FROM output " SLOWEST_FIRST " LIMIT 1", NULL).items;
    write_slowest(page, slowest, were_found);
    name_devices_without_steps(page, &steps);
    draw_steps(page, &steps, row_number(slowest, "Span(us)"));

    struct label query = format_label(
        "SELECT row FROM (SELECT * FROM output " SLOWEST_FIRST " LIMIT %d) ORDER BY place", TABLE_LIMIT);
    struct rows rows = select_rows(&page->filters, &sums, query.text, NULL);
    html_table(page->out, rows,
               "Device,Model ID=Model,Steps,Median(us),Step=Slowest step,Span(us)=Its length,"
               "Verdict=Its verdict,Doubt");
    note_cut(page, rows.count, sums.row_count, "rows, those with the slowest steps");
}
