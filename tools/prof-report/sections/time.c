#include "tools/prof-report/sections/time.h"

#include "tools/prof-report/sections/lanes.h"

enum { BAR_LIMIT = 16, RANK_LIMIT = 1024, GAP_LIMIT = 5 };

/* clang-format off */
#define THINNED \
    "SELECT row, max(" CELL("Span(us)") ") FROM output WHERE %s GROUP BY (place - 1) / %zu ORDER BY place LIMIT %zu"
/*
 * A device whose log is gone has times of 0, which are no measurements. The first number is 1 to begin with the
 * featured capture.
 */
#define DEVICE_ROWS \
    "SELECT CASE WHEN " CELL("Span(us)") " > 0 THEN row " \
    "  ELSE json_object('Device', device, 'Verdict', " CELL("Verdict") ", 'Doubt', " CELL("Doubt") ") END " \
    "FROM output ORDER BY %d * (rank IS NOT ?1), place LIMIT %d"
/* clang-format on */

/* In the order of enum use. */
static const struct series uses[] = {
    {"Computing(us)", "Computing", "compute", NULL},
    {"Exposed Communication(us)", "Exposed communication", "comm", NULL},
    {"Host Late(us)", "Idle: host late", "host", NULL},
    {"Launch Latency(us)", "Idle: launch latency", "launch", NULL},
    {"Copies(us)", "Idle: copies", "copy", NULL},
    {"Device Wait(us)", "Idle: device wait", "wait", NULL},
    {"Idle(us)", "Idle: cause unknown", "unknown", .unless = "Host Late(us)"},
};

const struct series_list time_uses = {uses, COUNT_OF(uses)};
static const struct series_list idle_uses = {uses + FIRST_IDLE_USE, COUNT_OF(uses) - FIRST_IDLE_USE};

struct rows thinned_rows(struct page *page, const struct filter_table *table, const char *condition,
                         const char *argument, size_t limit, size_t *stride)
{
    *stride = MAX((count_rows(&page->filters, table, condition, argument) + limit - 1) / limit, 1);
    struct label query = format_label(THINNED, condition, *stride, limit + 1);
    return select_rows(&page->filters, table, query.text, argument);
}

static struct label rank_or_device(const struct row *row)
{
    double rank = row_number(row, "rank");
    return rank >= 0 ? format_label("%.0f", rank) : format_label("device %s", row_text(row, "Device_id"));
}

/* Returns the rows for a table below the chart. */
static struct rows draw_devices(struct page *page, struct series_list series, const char *title)
{
    size_t stride;
    struct rows rows =
        thinned_rows(page, &page->overview, CELL("Span(us)") " > 0", NULL, RANK_LIMIT, &stride);
    series = known_series(&page->filters.arena, rows, series);
    chart_legend(page->out, series);
    if (page->overview.row_count <= BAR_LIMIT) {
        chart_bars(page->out, rows, series, device_name, title);
    } else {
        chart_columns(page->out, rows, series, rank_or_device, has_several_captures(page) ? "rank" : "device",
                      round_axis(title, UNIT_MICROSECONDS, highest_stack(rows, series)));
        if (stride > 1)
            html_element(page->out, "p class=note", "Of %zu devices, the longest in every %zu is drawn.",
                         page->overview.row_count, stride);
    }
    struct text *query =
        text_format(&page->filters.arena, DEVICE_ROWS, page->overview.row_count > BAR_LIMIT, BAR_LIMIT);
    return select_rows(&page->filters, &page->overview, query->bytes, page->featured->key);
}

void write_breakdown(struct page *page)
{
    begin_section(page, has_several_captures(page) ? "Where the time goes, by rank" : "Where the time goes");
    html_element(
        page->out, "p",
        "The span runs from a device's first task to its last, and the chart divides it. The verdict is on "
        "the work, from the first kernel to the last; start-up is the time before that. Communication is "
        "exposed while nothing computes beside it.");
    struct rows rows = draw_devices(page, time_uses, "time");
    html_table(page->out, rows,
               "Device,Verdict,Span(us),Start-up(us),Work(us),Computing(us),"
               "Exposed Communication(us),Idle(us),Doubt");
    note_cut(page, rows.count, page->overview.row_count, "devices");
}

void write_activity(struct page *page)
{
    struct filter_table table = ask_all(page, "prof-summary activity -n 200");
    begin_section(page, "Device activity over time");
    draw_lanes(page, &table, "", time_uses, UNIT_PERCENT);
}

static void write_idle_causes(struct page *page)
{
    if (!count_rows(&page->filters, &page->overview, IS_NUMBER("Host Late(us)"), NULL)) {
        html_element(page->out, "p",
                     "Why the device was idle is unknown, since the source has no calls of the host.");
        return;
    }
    html_element(
        page->out, "p",
        "Host late: the next task was not yet launched. Launch latency: it was on its way. Copies: a copy "
        "ran. Device wait: it waited for an event, or did not start in time. These times are of the whole "
        "span, with start-up.");
    html_table(page->out, draw_devices(page, idle_uses, "idle time"),
               "Device,Idle(us),Host Late(us),Launch Latency(us),Copies(us),Device Wait(us)");
}

static void write_gaps(struct page *page)
{
    struct filter_table longest = ask_featured(page, format_label("prof-summary gaps -n %d", GAP_LIMIT).text);
    if (!longest.row_count)
        return;
    html_element(page->out, "h3", "The gaps between kernels");
    name_featured(page);
    html_element(
        page->out, "p",
        "The gaps leave out start-up and the time after the last kernel. Here they are summed by the kernel "
        "or collective that came next.");
    struct filter_table sums =
        ask_featured(page, format_label("prof-summary gaps --by name -n %d", GAP_LIMIT).text);
    html_table(page->out, first_rows(&page->filters, &sums, GAP_LIMIT + 1),
               "Next Task,Total Time(us)=Idle,Share(%),Count=Gaps,p50(us)=Median");
    if (page->featured->has_calls) {
        html_element(page->out, "h3", "What the host did in the gaps");
        sums = ask_featured(page, format_label("prof-summary gaps --by call -n %d", GAP_LIMIT).text);
        html_table(page->out, first_rows(&page->filters, &sums, GAP_LIMIT + 1),
                   "Host Call,Total Time(us)=Idle,Share(%),Count=Gaps,In Call(us)=Spent in the call,Doubt");
    }
    html_element(page->out, "h3", "The longest gaps");
    html_table(page->out, first_rows(&page->filters, &longest, GAP_LIMIT),
               "Gap(us),Device_id=Device,Cause,Previous Task,Next Task,Host Call");
}

void write_idle_time(struct page *page)
{
    begin_section(page, "Idle time");
    if (has_incomplete_log(page))
        html_element(page->out, "p class=warning",
                     "The time of kernels that are missing from the log counts as idle.");
    write_idle_causes(page);
    write_gaps(page);
}
