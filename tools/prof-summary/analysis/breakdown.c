#include "tools/prof-summary/analysis/breakdown.h"

#include "common/base/terminal_text.h"

#define SEE_HEALTH "`prof-summary health` says what the capture holds and what it lost."

static const char *const advice[VERDICT_KIND_COUNT] = {
    [USE_COMPUTING] =
        "`prof-summary top` ranks its operators, and `prof-summary bound` says what limits each.",
    [USE_COMMUNICATION] = "`prof-comm` splits that into transfers and waits for other ranks.",
    [USE_HOST_LATE] =
        "`prof-summary gaps --by call` sums what the host did meanwhile, and `top --host` ranks its calls.",
    [USE_LAUNCH_LATENCY] =
        "Fewer, larger kernels would help; `prof-summary top` shows which are short and many.",
    [USE_COPIES] = "`prof-summary gaps` shows between which operators.",
    [USE_DEVICE_WAIT] = "`prof-summary gaps` shows where, and `prof-timeline` what the streams wait for.",
    [VERDICT_AI_CPU] = "`prof-summary bound` shows which operators run there.",
    [VERDICT_UNEXPLAINED_IDLE] = "`prof-summary gaps --by name` shows before which kernels.",
    [VERDICT_NO_WORK] = SEE_HEALTH,
    [VERDICT_TOO_LITTLE_WORK] =
        "`prof-summary bound` says what limits each kernel. For a verdict, profile a loop of the work.",
    [VERDICT_LOG_INCOMPLETE] = SEE_HEALTH,
};

void idle_cause_cells(const struct report_context *context, struct table *table,
                      const struct breakdown *breakdown)
{
    for (int use = FIRST_IDLE_USE; use < USE_COUNT; use++) {
        if (context->prologue->capture.lacks_calls)
            table_missing(table);
        else
            table_duration(table, breakdown->use_ns[use]);
    }
}

void breakdown_cells(const struct report_context *context, struct table *table,
                     const struct breakdown *breakdown)
{
    const int64_t *ns = breakdown->use_ns;
    int64_t span_ns = breakdown_span(breakdown);
    table_duration(table, span_ns);
    table_duration(table, ns[USE_COMPUTING]);
    table_duration(table, ns[USE_COMMUNICATION]);
    table_duration(table, span_ns - ns[USE_COMPUTING] - ns[USE_COMMUNICATION]);
    idle_cause_cells(context, table, breakdown);
}

struct verdict breakdown_judge(const struct report_context *context, struct table *table,
                               const struct breakdown *row, const struct work *work)
{
    struct breakdown_totals *totals = context->totals;
    for (int use = 0; use < USE_COUNT; use++) {
        totals->use_ns[use] += (double)row->use_ns[use];
        totals->judged_ns += work->use_ns[use];
    }
    totals->lacks_causes |= context->prologue->capture.lacks_calls;
    struct verdict verdict = verdict_tally_add(&totals->tally, work);
    breakdown_cells(context, table, row);
    table_string(table, verdict.name);
    return verdict;
}

static void write_bar(struct out *out, const char *name, double percent)
{
    char bar[READABLE_LIMIT + 1] = " ";
    char *end = put_bar(bar + 1, percent);
    while (end > bar && end[-1] == ' ')
        end--;
    out_format(out, "%-21s %5.1f%%%.*s\n", name, percent, (int)(end - bar), bar);
}

static void write_bars(const struct breakdown_totals *totals, double span_ns, struct out *out)
{
    const double *ns = totals->use_ns;
    for (int use = 0; use < (totals->lacks_causes ? FIRST_IDLE_USE : USE_COUNT); use++)
        write_bar(out, use_names[use], percent_of(ns[use], span_ns));
    if (totals->lacks_causes)
        write_bar(out, "Idle", percent_of(span_ns - ns[USE_COMPUTING] - ns[USE_COMMUNICATION], span_ns));
}

void breakdown_conclude(const void *sums, struct out *out)
{
    const struct breakdown_totals *totals = sums;
    double span_ns = 0;
    for (int use = 0; use < USE_COUNT; use++)
        span_ns += totals->use_ns[use];
    out_char(out, '\n');
    write_bars(totals, span_ns, out);

    struct verdict verdict = verdict_of_tally(&totals->tally);
    out_format(out, "\n%s\n", verdict.sentence);
    if (*verdict.doubt)
        out_format(out, "%s: %s.\n", verdict.kind < LIMIT_COUNT ? "Doubt" : "Reason", verdict.doubt);
    unsigned long long rows = totals->tally.parts, others = rows - totals->tally.parts_by_kind[verdict.kind];
    if (others)
        out_format(out, "%llu of the %llu rows %s a different verdict.\n", others, rows,
                   others == 1 ? "has" : "have");
    double unjudged = percent_of(span_ns - totals->judged_ns, span_ns);
    if (unjudged >= 5 && verdict.kind < LIMIT_COUNT)
        out_format(out,
                   "%.0f%% of the span lies before the first kernel or after the last, and the verdict "
                   "leaves it out.\n",
                   MIN(unjudged, 99));
    double no_step = percent_of(totals->no_step_ns, span_ns + totals->no_step_ns);
    if (no_step >= 1)
        out_format(out, "%.0f%% of the span lies in no step, and is left out.\n", MIN(no_step, 99));
    out_format(out, "%s\n", advice[verdict.kind]);
}
