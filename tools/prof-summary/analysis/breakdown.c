#include "tools/prof-summary/analysis/breakdown.h"

#include "common/base/terminal_text.h"
#include "tools/prof-summary/report.h"

/* A loss names the verdict from this percentage of the span on. */
enum { NOTABLE_PERCENT = 20 };

static const struct {
    const char *verdict, *finding, *advice;
} limits[USE_COUNT] = {
    [USE_COMPUTING] = {"device-bound", "the device computes",
                       "`prof-summary top` ranks its operators, and `prof-summary bound` says what limits each."},
    [USE_COMMUNICATION] = {"communication-bound", "the device only communicates",
                           "`prof-comm` splits that into transfers and waits for other ranks."},
    [USE_HOST_LATE] = {"host-bound", "the device waits for the host to launch work",
                       "`prof-summary gaps` shows what the host did meanwhile, and `prof-summary top --host` ranks its calls."},
    [USE_LAUNCH_LATENCY] = {"launch-bound", "the device is starting tasks",
                            "Fewer, larger kernels would help; `prof-summary top` shows which are short and many."},
    [USE_COPIES] = {"copy-bound", "the device only copies",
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

static double span_of(const struct breakdown_totals *totals)
{
    double span_ns = 0;
    for (int use = 0; use < USE_COUNT; use++)
        span_ns += totals->use_ns[use];
    return span_ns;
}

static enum use limit_of(const struct breakdown_totals *totals)
{
    const double *ns = totals->use_ns;
    enum use loss = USE_COMMUNICATION;
    for (enum use use = FIRST_IDLE_USE; use < USE_COUNT; use++)
        if (ns[use] > ns[loss])
            loss = use;
    bool is_notable = 100 * ns[loss] >= NOTABLE_PERCENT * span_of(totals) || ns[loss] > ns[USE_COMPUTING];
    return is_notable ? loss : USE_COMPUTING;
}

static enum use limit_of_row(const struct breakdown *row)
{
    struct breakdown_totals alone = {0};
    for (int use = 0; use < USE_COUNT; use++)
        alone.use_ns[use] = (double)row->use_ns[use];
    return limit_of(&alone);
}

const char *breakdown_verdict(const struct breakdown *breakdown)
{
    return breakdown_span(breakdown) ? limits[limit_of_row(breakdown)].verdict : "";
}

void breakdown_totals_add(struct breakdown_totals *totals, const struct breakdown *row)
{
    for (int use = 0; use < USE_COUNT; use++)
        totals->use_ns[use] += (double)row->use_ns[use];
    totals->rows++;
    totals->rows_by_limit[limit_of_row(row)]++;
}

static void write_bars(const struct breakdown_totals *totals, struct out *out)
{
    for (int use = 0; use < USE_COUNT; use++) {
        double percent = percent_of(totals->use_ns[use], span_of(totals));
        char bar[READABLE_LIMIT + 1] = " ";
        char *end = put_bar(bar + 1, percent);
        while (end > bar && end[-1] == ' ')
            end--;
        out_format(out, "%-21s %5.1f%%%.*s\n", use_names[use], percent, (int)(end - bar), bar);
    }
}

void breakdown_conclude(const void *sums, struct out *out)
{
    const struct breakdown_totals *totals = sums;
    double span_ns = span_of(totals);
    if (span_ns == 0)
        return;
    out_char(out, '\n');
    write_bars(totals, out);
    out_char(out, '\n');
    if (totals->use_ns[USE_COMPUTING] + totals->use_ns[USE_COMMUNICATION] == 0 && !totals->outside_ns) {
        out_string(out, "No kernel and no collective ran. `prof-summary health` may say why.\n");
        return;
    }
    enum use limit = limit_of(totals);
    out_format(out, "The run is %s: %s for %.0f%% of the time", limits[limit].verdict, limits[limit].finding,
               percent_of(totals->use_ns[limit], span_ns));
    uint64_t others = totals->rows - totals->rows_by_limit[limit];
    if (others)
        out_format(out, ", though %llu of %llu rows have another verdict", (unsigned long long)others, (unsigned long long)totals->rows);
    out_format(out, ".\n%s\n", limits[limit].advice);
    if (percent_of(totals->edges_ns, span_ns) >= NOTABLE_PERCENT)
        out_format(out, "But %.0f%% of the span lies before the first kernel or after the last; `prof-range` can cut that off.\n",
                   percent_of(totals->edges_ns, span_ns));
    double outside = percent_of(totals->outside_ns, span_ns + totals->outside_ns);
    if (outside >= 1)
        out_format(out, "%.0f%% of the devices' time lies in no step, and is left out.\n", outside);
}
