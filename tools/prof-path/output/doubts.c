#include "tools/prof-path/output/doubts.h"

/* A smaller share of the path is not worth a warning. The table by kind has it. */
enum { DOUBTFUL_PERCENT = 5 };

static void warn_of_share(const struct path_totals *totals, enum kind kind, const char *meaning)
{
    double percent = 100 * (double)totals->kind_ns[kind] / (double)MAX(totals->span_ns, 1);
    if (percent >= DOUBTFUL_PERCENT)
        warning("%.0f%% of the path is %s", percent, meaning);
}

void warn_of_doubts(const struct graph *graph, const struct path_totals *totals, bool by_step)
{
    if (graph->last_node == NONE) {
        warning("there are no tasks of a device, so there is no path");
        return;
    }
    size_t apart = 0;
    bool has_steps = false, has_launches = true;
    const struct graph_capture *lossy = NULL;
    for (size_t i = 0; i < graph->captures.count; i++) {
        const struct graph_capture *capture = &graph->captures.items[i];
        apart += !capture->is_in_run && capture->last_node != NONE;
        if (!capture->is_in_run)
            continue;
        has_steps |= capture->step_changes.count > 0;
        has_launches &= capture->has_launches;
        lossy = capture->lost_records ? capture : lossy;
    }
    struct node last = graph_node(graph, graph->last_node);
    if (apart)
        warning("%zu of the %zu captures never meet %s, whose run is the longest, so they are left out",
                apart, graph->captures.count, capture_of(graph, &last)->directory->bytes);
    if (lossy)
        warning(
            "%s lost records, and the time of lost tasks may pass for the host's; see prof-summary health",
            lossy->directory->bytes);
    if (by_step && !has_steps)
        warning("no steps were marked; prof-iter --auto finds them");
    warn_of_share(totals, KIND_UNEXPLAINED,
                  has_launches
                      ? "unexplained; a prediction keeps its length"
                      : "unexplained, since the launches are unknown; a prediction keeps its length");
    warn_of_share(totals, KIND_MISSING_RANK,
                  "on or behind missing ranks; a prediction keeps the waits for them, and may be far off");
    warn_of_share(totals, KIND_TRANSFER_OR_WAIT,
                  "in collectives whose waits for other ranks cannot be told from their transfers");
}
