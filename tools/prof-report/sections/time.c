#include "tools/prof-report/sections/time.h"

enum { BAR_LIMIT = 16, RANK_LIMIT = 1024, STEP_LIMIT = 400, FIRST_IDLE_USE = 2 };

static const struct series uses[] = {
    {"Computing(us)", "Computing", "compute"},
    {"Exposed Communication(us)", "Exposed communication", "comm"},
    {"Host Late(us)", "Idle: host late", "host"},
    {"Launch Latency(us)", "Idle: launch latency", "launch"},
    {"Copies(us)", "Idle: copies", "copy"},
    {"Device Wait(us)", "Idle: device wait", "wait"},
};

static const struct series_list all_uses = {uses, COUNT_OF(uses)};
static const struct series_list idle_uses = {uses + FIRST_IDLE_USE, COUNT_OF(uses) - FIRST_IDLE_USE};

#define USE_COLUMNS "Span(us),Computing(us),Exposed Communication(us),Idle(us),Verdict"

void write_verdict(struct page *page, const struct filter_table *overview)
{
    if (!overview->row_count) {
        out_string(page->out, "<h1>No task ran on a device.</h1>\n");
        cite(page, overview);
        return;
    }
    const char *lines = filter_conclusion(&page->filters, "prof-summary overview");
    int length = (int)strcspn(lines, "\n");
    out_string(page->out, "<h1>");
    html_text(page->out, format_label("%.*s", length, lines).text);
    out_string(page->out, "</h1>\n");
    html_prose(page->out, "advice", lines + length + (lines[length] == '\n'));
}

/* Returns the rows that meet the condition. Beyond about `limit`, the longest of each few neighbours stands
 * for them, so that one slow step still shows. */
static struct rows thinned_rows(struct page *page, const struct filter_table *table, const char *condition,
                                size_t limit)
{
    struct label query = format_label("SELECT json_object('rows', count(*)) FROM output WHERE %s", condition);
    size_t count =
        (size_t)row_number(select_rows(&page->filters, table, query.text, page->featured).items, "rows");
    size_t stride = MAX((count + limit - 1) / limit, 1);
    if (stride > 1)
        out_format(page->out, "<p class=about>Of %zu rows, the longest in every %zu is drawn.</p>\n", count,
                   stride);
    query = format_label("SELECT row, max(json_extract(row, '$.\"Span(us)\"')) FROM output WHERE %s "
                         "GROUP BY (place - 1) / %zu ORDER BY place LIMIT %zu",
                         condition, stride, limit + 1);
    return select_rows(&page->filters, table, query.text, page->featured);
}

static struct label rank_or_device(const struct row *row)
{
    double rank = row_number(row, "rank");
    return rank >= 0 ? format_label("%.0f", rank) : format_label("device %s", row_text(row, "Device_id"));
}

static struct rows draw_devices(struct page *page, const struct filter_table *overview,
                                struct series_list series, const char *title)
{
    chart_legend(page->out, series);
    if (overview->row_count <= BAR_LIMIT) {
        struct rows rows = first_rows(&page->filters, overview, NULL, BAR_LIMIT);
        chart_bars(page->out, rows, series, device_name, title);
        return rows;
    }
    struct rows rows = thinned_rows(page, overview, "?1 IS ?1", RANK_LIMIT);
    chart_columns(page->out, rows, series, rank_or_device, page->featured ? "rank" : "device");
    name_featured(page);
    return first_rows(&page->filters, overview, page->featured, BAR_LIMIT);
}

void write_breakdown(struct page *page, const struct filter_table *overview)
{
    begin_section(page, page->featured ? "Where the time goes, by rank" : "Where the time goes");
    html_table(page->out, draw_devices(page, overview, all_uses, "time"),
               "rank,folder,Device_id," USE_COLUMNS);
    cite(page, overview);
}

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

void write_steps(struct page *page)
{
    struct filter_table table = run_filter(&page->filters, "prof-summary overview --by step");
    struct rows first = first_rows(&page->filters, &table, page->featured, 1);
    begin_section(page, "By step");
    if (first.count) {
        out_string(page->out, "<p>These are of ");
        html_text(page->out, device_name(first.items).text);
        out_string(page->out, ".</p>\n");
        chart_legend(page->out, all_uses);
        struct label condition =
            format_label("(?1 IS NULL OR rank = ?1) AND json_extract(row, '$.Device_id') = %.0f",
                         row_number(first.items, "Device_id"));
        struct rows rows = thinned_rows(page, &table, condition.text, STEP_LIMIT);
        if (rows.count <= BAR_LIMIT)
            chart_bars(page->out, rows, all_uses, step_name, "time");
        else
            chart_columns(page->out, rows, all_uses, step_number, "step");
    }
    cite(page, &table);
}

void write_activity(struct page *page)
{
    struct filter_table table = run_filter(&page->filters, "prof-summary activity -n 200");
    begin_section(page, "Device activity over time");
    chart_legend(page->out, all_uses);
    draw_lanes(page, &table, "", all_uses, UNIT_PERCENT);
    cite(page, &table);
}

void write_idle_time(struct page *page, const struct filter_table *overview)
{
    begin_section(page, "Idle time by cause");
    html_table(page->out, draw_devices(page, overview, idle_uses, "idle time"),
               "rank,folder,Device_id,Idle(us),Host Late(us),Launch Latency(us),Copies(us),Device Wait(us)");
    cite(page, overview);

    struct filter_table gaps = run_filter(&page->filters, "prof-summary gaps -n 5");
    struct rows rows = first_rows(&page->filters, &gaps, page->featured, 5);
    if (!rows.count)
        return;
    out_string(page->out, "<h3>The longest gaps</h3>\n");
    name_featured(page);
    html_table(page->out, rows, "Device_id,Gap(us),Cause,Previous Task,Next Task,Host Call");
    cite(page, &gaps);
}
