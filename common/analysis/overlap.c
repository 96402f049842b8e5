#include "common/analysis/overlap.h"

#include <stdlib.h>

#include "common/stream/device_states.h"

/* The state of one device. Records arrive by their start, so the time before the latest start is settled. */
struct overlap_sweep {
    int64_t settled_ns, span_end_ns;
    struct overlap_interval open[OVERLAP_KIND_COUNT]; /* the last of each kind, which may still grow */
};

/* This runs for every task, and searching a few devices costs less than the map of state_of_device. */
static struct overlap_sweep *sweep_of(struct overlap *overlap, const struct timed *timed)
{
    for (size_t i = 0; i < overlap->sweeps.count; i++)
        if (overlap->sweeps.items[i].open[0].device == timed->device)
            return &overlap->sweeps.items[i];
    if (overlap->sweeps.count == MAX_DEVICES)
        die(TOO_MANY_TASK_DEVICES, MAX_DEVICES);

    struct overlap_sweep *sweep = ARRAY_PUSH(overlap->sweeps);
    sweep->settled_ns = sweep->span_end_ns = timed->start_ns;
    for (enum overlap_kind kind = 0; kind < OVERLAP_KIND_COUNT; kind++)
        sweep->open[kind] = (struct overlap_interval){.device = timed->device, .kind = kind};
    return sweep;
}

static void emit(const struct overlap *overlap, const struct overlap_interval *interval)
{
    if (interval->start_ns < interval->end_ns)
        overlap->emit(overlap->context, interval);
}

static void cover(const struct overlap *overlap, struct overlap_interval *open, int64_t start_ns,
                  int64_t end_ns)
{
    if (start_ns >= end_ns)
        return;
    if (start_ns > open->end_ns) {
        emit(overlap, open);
        open->start_ns = start_ns;
    }
    open->end_ns = MAX(open->end_ns, end_ns);
}

/* Derives exposed and free time up to `until_ns`. No later record may start before that. */
static void settle(const struct overlap *overlap, struct overlap_sweep *sweep, int64_t until_ns)
{
    int64_t idle_cores_ns = MAX(sweep->settled_ns, sweep->open[OVERLAP_COMPUTING].end_ns);
    int64_t idle_links_ns = sweep->open[OVERLAP_COMMUNICATION].end_ns;
    cover(overlap, &sweep->open[OVERLAP_EXPOSED], idle_cores_ns, MIN(idle_links_ns, until_ns));
    cover(overlap, &sweep->open[OVERLAP_FREE], MAX(idle_cores_ns, idle_links_ns), until_ns);
    sweep->settled_ns = until_ns;
}

void overlap_add(struct overlap *overlap, const struct record *record)
{
    enum overlap_role role = overlap_role(record);
    if (role == ROLE_NONE)
        return;

    const struct timed *timed = &record->timed;
    bool is_task = record->type == RECORD_TASK;
    struct overlap_sweep *sweep = sweep_of(overlap, timed);
    int64_t end_ns = timed->start_ns + timed->duration_ns;
    settle(overlap, sweep, timed->start_ns);
    sweep->span_end_ns = MAX(sweep->span_end_ns, end_ns);
    if (role == ROLE_BUSY)
        cover(overlap, &sweep->open[is_task ? OVERLAP_COMPUTING : OVERLAP_COMMUNICATION], timed->start_ns,
              end_ns);
}

void overlap_finish(struct overlap *overlap)
{
    for (size_t i = 0; i < overlap->sweeps.count; i++) {
        struct overlap_sweep *sweep = &overlap->sweeps.items[i];
        settle(overlap, sweep, sweep->span_end_ns);
        for (size_t kind = 0; kind < OVERLAP_KIND_COUNT; kind++)
            emit(overlap, &sweep->open[kind]);
    }
    free(overlap->sweeps.items);
    *overlap = (struct overlap){.emit = overlap->emit, .context = overlap->context};
}
