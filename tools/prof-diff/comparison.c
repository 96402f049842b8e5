#include "tools/prof-diff/comparison.h"

#include <math.h>

#include "tools/prof-diff/lengths.h"

struct reading {
    enum grouping grouping;
    struct duration_stats *stats;
    struct comparison *comparison;
    /* The sums of the hashes of the kernels' names. The old one stops at as many as the new stream has. */
    uint64_t names[SIDES];
};

static void add_kernel(struct reading *reading, const struct task *task, enum side side)
{
    uint64_t *counts = reading->comparison->counts;
    /* The side is the number in the key, so an operator's old and new totals come out together. */
    grouping_add(reading->grouping, reading->stats, task, side);
    if (++counts[side] <= counts[NEW])
        reading->names[side] += hash_bytes(task->name->bytes, task->name->length);
}

static void read_capture(void *context, const struct prologue *prologue, struct stream_reader *reader,
                         enum side side)
{
    struct reading *reading = context;
    (void)prologue;
    int64_t start_ns = INT64_MAX, end_ns = 0;
    for (const struct record *record; (record = stream_next(reader));) {
        bool is_task = record->type == RECORD_TASK;
        if (is_task ? !is_ranked_operator(&record->task) : record->timed.early)
            continue;
        if (is_task)
            add_kernel(reading, &record->task, side);
        start_ns = MIN(start_ns, record->timed.start_ns);
        end_ns = MAX(end_ns, record->timed.start_ns + record->timed.duration_ns);
    }
    reading->comparison->spans_ns[side] = end_ns > start_ns ? (double)(end_ns - start_ns) : 0;
}

static void add_change(struct comparison *comparison, const struct duration_entry *name,
                       const struct totals sides[SIDES], bool per_run)
{
    double compared_ns[SIDES];
    for (int side = OLD; side < SIDES; side++)
        compared_ns[side] = (double)sides[side].total_ns / (double)(per_run ? MAX(sides[side].count, 1) : 1);
    uint64_t size = (uint64_t)fabs(compared_ns[NEW] - compared_ns[OLD]);
    struct change *change = duration_entry_rank(comparison->changes, size, sizeof *change, name);
    for (int side = OLD; side < SIDES; side++) {
        change->counts[side] = sides[side].count;
        change->totals_ns[side] = sides[side].total_ns;
        change->compared_ns[side] = compared_ns[side];
        comparison->totals_ns[side] += (double)sides[side].total_ns;
    }
    comparison->added += !sides[OLD].count;
    if (!is_shared(change))
        return;
    comparison->shared++;
    comparison->fewer += sides[NEW].count < sides[OLD].count;
    comparison->more += sides[NEW].count > sides[OLD].count;
}

/* Works out the new total at the old length. Runs that have no old counterpart scale as the length does. */
static void restate(struct comparison *comparison)
{
    const uint64_t *counts = comparison->counts;
    double ratio =
        comparison->is_beginning ? (double)counts[NEW] / (double)counts[OLD] : length_ratio(comparison);
    comparison->length_ratio = ratio;
    for (const struct change *change; ratio > 0 && (change = sorter_next(comparison->changes));) {
        if (change->counts[NEW]) {
            double extra_runs =
                change->counts[OLD] ? surplus_runs(change, ratio) : (double)change->counts[NEW];
            double runs = (double)change->counts[OLD] + extra_runs / ratio;
            comparison->restated_ns += (double)change->totals_ns[NEW] * (runs / (double)change->counts[NEW]);
            comparison->outrunning += change->counts[OLD] && extra_runs > 0;
        } else if (comparison->is_beginning) {
            /* A run that stops before the optimizer step would otherwise seem faster by that step. */
            comparison->restated_ns += (double)change->totals_ns[OLD];
        }
    }
    sorter_rewind(comparison->changes);
}

struct comparison compare_streams(char *paths[SIDES], enum grouping grouping, bool per_run)
{
    struct comparison comparison = {.changes = sorter_new(0)};
    sorter_retain(comparison.changes);
    struct reading reading = {.grouping = grouping, .stats = duration_stats_new(), .comparison = &comparison};
    read_side(&comparison.inputs, paths[NEW], NEW, RECORD_COMM_OP, read_capture, &reading);
    read_side(&comparison.inputs, paths[OLD], OLD, RECORD_COMM_OP, read_capture, &reading);
    comparison.is_beginning = comparison.counts[NEW] && comparison.counts[NEW] < comparison.counts[OLD] &&
                              reading.names[NEW] == reading.names[OLD];

    struct arena arena = {0};
    for (const struct duration_entry *entry = duration_stats_next(reading.stats); entry;
         arena_clear(&arena)) {
        const struct duration_entry *name = duration_entry_copy(entry, &arena);
        struct totals sides[SIDES] = {0};
        for (; entry && duration_entry_same_texts(entry, name); entry = duration_stats_next(reading.stats))
            sides[entry->number] = entry->totals;
        add_change(&comparison, name, sides, per_run);
    }
    arena_free(&arena);
    duration_stats_free(reading.stats);
    restate(&comparison);
    if (per_run && comparison.length_ratio > 0) {
        comparison.totals_ns[NEW] = comparison.restated_ns;
        comparison.spans_ns[NEW] /= comparison.length_ratio;
    }
    return comparison;
}
