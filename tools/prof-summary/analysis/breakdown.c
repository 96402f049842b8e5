#include "tools/prof-summary/analysis/breakdown.h"

#include "common/base/terminal_text.h"
#include "tools/prof-summary/report.h"

/* A loss names the verdict from this percentage of the span on. */
enum { NOTABLE_PERCENT = 20 };

static const struct {
    const char *verdict, *finding, *advice;
} limits[USE_COUNT] = {
    [USE_COMPUTING] =
        {"device-bound", "the device computes",
         "`prof-summary top` ranks its operators, and `prof-summary bound` says what limits each."},
    [USE_COMMUNICATION] = {"communication-bound", "the device waits for communication",
                           "`prof-comm` splits that into transfers and waits for other ranks."},
    [USE_HOST_LATE] = {"host-bound", "the device waits for the host to launch work",
                       "`prof-summary gaps` shows what the host did meanwhile, and `prof-summary top --host` "
                       "ranks its calls."},
    [USE_LAUNCH_LATENCY] =
        {"launch-bound", "the device is starting tasks",
         "Fewer, larger kernels would help; `prof-summary top` shows which are short and many."},
    [USE_COPIES] = {"copy-bound", "the device waits for copies",
                    "`prof-summary gaps` shows between which operators."},
    [USE_DEVICE_WAIT] = {"wait-bound", "work is launched but does not start",
                         "`prof-summary gaps` shows where, and `prof-timeline` what the streams wait for."},
};

int64_t breakdown_span(const struct breakdown *breakdown)
{
    int64_t span_ns = 0;
    for (int use = 0; use < USE_COUNT; use++)
        span_ns += breakdown->use_ns[use];
    return span_ns;
}

void breakdown_cells(struct table *table, const struct breakdown *breakdown)
{
    const int64_t *ns = breakdown->use_ns;
    int64_t span_ns = breakdown_span(breakdown);
    table_duration(table, span_ns);
    table_duration(table, ns[USE_COMPUTING]);
    table_duration(table, ns[USE_COMMUNICATION]);
    table_duration(table, span_ns - ns[USE_COMPUTING] - ns[USE_COMMUNICATION]);
    for (int use = FIRST_IDLE_USE; use < USE_COUNT; use++)
        table_duration(table, ns[use]);
}

static double span_of(const double *use_ns)
{
    double span_ns = 0;
    for (int use = 0; use < USE_COUNT; use++)
        span_ns += use_ns[use];
    return span_ns;
}

static enum use limit_of(const double *ns)
{
    enum use loss = USE_COMMUNICATION;
    for (enum use use = FIRST_IDLE_USE; use < USE_COUNT; use++)
        if (ns[use] > ns[loss])
            loss = use;
    bool is_notable = 100 * ns[loss] >= NOTABLE_PERCENT * span_of(ns) || ns[loss] > ns[USE_COMPUTING];
    return is_notable ? loss : USE_COMPUTING;
}

static bool has_work(const double *use_ns)
{
    return use_ns[USE_COMPUTING] + use_ns[USE_COMMUNICATION] > 0;
}

void breakdown_judge(struct table *table, struct breakdown_totals *totals, const struct breakdown *row,
                     const struct breakdown *working)
{
    /* The profiler's own tasks stretch the span over the program's start and end. That time is judged only if
     * it is most of the span. */
    int64_t edges_ns = breakdown_span(row) - breakdown_span(working);
    const struct breakdown *judged = edges_ns > breakdown_span(working) ? row : working;
    double judged_ns[USE_COUNT];
    for (int use = 0; use < USE_COUNT; use++) {
        judged_ns[use] = (double)judged->use_ns[use];
        totals->use_ns[use] += (double)row->use_ns[use];
        totals->working_ns[use] += (double)working->use_ns[use];
        totals->judged_ns[use] += judged_ns[use];
    }
    enum use limit = limit_of(judged_ns);
    totals->rows++;
    totals->rows_by_limit[limit] += has_work(judged_ns);
    breakdown_cells(table, row);
    table_string(table, has_work(judged_ns) ? limits[limit].verdict : "idle");
}

static void write_bars(const struct breakdown_totals *totals, struct out *out)
{
    for (int use = 0; use < USE_COUNT; use++) {
        double percent = percent_of(totals->use_ns[use], span_of(totals->use_ns));
        char bar[READABLE_LIMIT + 1] = " ";
        char *end = put_bar(bar + 1, percent);
        while (end > bar && end[-1] == ' ')
            end--;
        out_format(out, "%-21s %5.1f%%%.*s\n", use_names[use], percent, (int)(end - bar), bar);
    }
}

static void write_edges(const struct breakdown_totals *totals, struct out *out)
{
    const double *working_ns = totals->working_ns;
    double edges = 100 - percent_of(span_of(working_ns), span_of(totals->use_ns));
    if (edges < NOTABLE_PERCENT)
        return;
    out_format(out, "%.0f%% of the span lies before the first kernel or after the last", edges);
    if (span_of(totals->judged_ns) == span_of(working_ns)) {
        out_string(out, ", and the verdict leaves it out.\n");
        return;
    }
    out_string(out, "; `prof-range` can cut it off.\n");
    /* A lone kernel fills its own time, which says nothing of the run. */
    if (span_of(working_ns) > working_ns[USE_COMPUTING] + working_ns[USE_COMMUNICATION]) {
        enum use limit = limit_of(working_ns);
        out_format(out, "The rest is %s: %s for %.0f%% of it.\n", limits[limit].verdict,
                   limits[limit].finding, percent_of(working_ns[limit], span_of(working_ns)));
    }
}

static void write_verdict(const struct breakdown_totals *totals, struct out *out)
{
    double judged_ns = span_of(totals->judged_ns);
    bool is_trimmed = percent_of(judged_ns, span_of(totals->use_ns)) < 99;
    enum use limit = limit_of(totals->judged_ns);
    out_format(out, "The run is %s: %s for %.0f%% of the time%s.\n", limits[limit].verdict,
               limits[limit].finding, percent_of(totals->judged_ns[limit], judged_ns),
               is_trimmed ? " from its first kernel to its last" : "");
    out_format(out, "%s\n", limits[limit].advice);
    unsigned long long rows = totals->rows, others = rows - totals->rows_by_limit[limit];
    if (others)
        out_format(out, "%llu of the %llu rows %s a different verdict.\n", others, rows,
                   others == 1 ? "has" : "have");
    write_edges(totals, out);
    double outside = percent_of(totals->outside_ns, judged_ns + totals->outside_ns);
    if (outside >= 1)
        out_format(out, "%.0f%% of the span lies in no step, and is left out.\n", outside);
}

void breakdown_conclude(const void *sums, struct out *out)
{
    const struct breakdown_totals *totals = sums;
    out_char(out, '\n');
    write_bars(totals, out);
    out_char(out, '\n');
    if (has_work(totals->use_ns))
        write_verdict(totals, out);
    else
        out_string(out, "No kernel and no collective ran. `prof-summary health` may say why.\n");
}
