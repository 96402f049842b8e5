#include "tools/prof-path/output/prediction.h"

#include <math.h>
#include <stdlib.h>

#include "tools/prof-path/analysis/replay.h"

static int64_t whole_ns(double ns)
{
    return llround(MAX(0, MIN(ns, (double)TIME_LIMIT)));
}

static void write_row(struct table *table, struct finish from, struct finish to, bool is_known)
{
    int64_t span_ns = whole_ns(to.measured_ns - from.measured_ns);
    int64_t predicted_ns = whole_ns(to.predicted_ns - from.predicted_ns);
    table_duration(table, span_ns);
    if (is_known)
        table_duration(table, predicted_ns);
    if (is_known && span_ns)
        table_fixed(table, 100 * (double)(predicted_ns - span_ns) / (double)span_ns, 3);
    table_end_row(table);
}

static int by_finish(const void *left, const void *right)
{
    const struct step_finish *a = left, *b = right;
    if (a->finish.measured_ns != b->finish.measured_ns)
        return a->finish.measured_ns < b->finish.measured_ns ? -1 : 1;
    return (a->step > b->step) - (a->step < b->step);
}

/* The steps add up: each begins where the one before it ends, and the last one ends with the run. */
static void write_steps(struct table *table, const struct prediction *prediction, struct finish from,
                        bool is_known)
{
    size_t count = prediction->steps.count;
    struct step_finish *steps = xcalloc(count, sizeof *steps);
    for (size_t i = 0; i < count; i++)
        steps[i] = *(const struct step_finish *)map_value_at(&prediction->steps, i);
    qsort(steps, count, sizeof *steps, by_finish);
    for (size_t i = 0; i < count; i++) {
        struct finish to = i + 1 < count ? steps[i].finish : prediction->run;
        to.predicted_ns = MAX(to.predicted_ns, from.predicted_ns);
        table_optional(table, steps[i].step);
        write_row(table, from, to, is_known);
        from = to;
    }
    free(steps);
}

static bool knows_host_time(const struct graph *graph)
{
    for (size_t i = 0; i < graph->captures.count; i++) {
        const struct graph_capture *capture = &graph->captures.items[i];
        if (capture->is_in_run && capture->last_node != NONE && !capture->has_launches) {
            warning("%s does not tell when tasks were launched, so what --host-scale would change is unknown",
                    capture->directory->bytes);
            return false;
        }
    }
    return true;
}

struct path_totals write_prediction(struct table *table, struct graph *graph, double host_factor,
                                    bool by_step)
{
    if (by_step)
        table_column(table, "Step");
    table_columns(table, "Span(us),Predicted(us),Change(%)");
    struct path_totals totals = walk_path(graph, NULL, NULL);
    if (graph->last_node == NONE)
        return totals;
    bool is_known = host_factor == 1 || knows_host_time(graph);
    struct prediction prediction = replay(graph, host_factor, by_step);
    double start_ns = prediction.run.measured_ns - (double)totals.span_ns;
    if (by_step)
        write_steps(table, &prediction, (struct finish){start_ns, start_ns}, is_known);
    else
        write_row(table, (struct finish){start_ns, start_ns}, prediction.run, is_known);
    map_free(&prediction.steps);
    return totals;
}
