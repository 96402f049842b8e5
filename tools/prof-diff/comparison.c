#include "tools/prof-diff/comparison.h"

#include <math.h>

#include "common/stream/stream.h"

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
    grouping_add(reading->grouping, reading->stats, task, side);
    if (++counts[side] <= counts[NEW])
        reading->names[side] += hash_bytes(task->name->bytes, task->name->length);
}

static void read_capture(struct reading *reading, struct stream_reader *reader, enum side side)
{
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

static void read_side(struct reading *reading, char *path, enum side side)
{
    struct stream_reader *reader = stream_open(&path, 1);
    for (int type = RECORD_ITERATION; type < RECORD_TYPE_COUNT; type++)
        if (type != RECORD_TASK && type != RECORD_COMM_OP)
            stream_ignore(reader, (enum record_type)type);
    const struct prologue *prologue = stream_next_capture(reader);
    if (prologue) {
        reading->comparison->unfinished[side] = prologue->capture.unfinished;
        read_capture(reading, reader, side);
        if (stream_next_capture(reader))
            die("%s: holds more than one capture; decode and compare one rank at a time",
                stream_name(reader));
    }
    int status = stream_close(reader);
    reading->comparison->status = MAX(reading->comparison->status, status);
}

/* The sums from which the totals follow. */
struct sums {
    double shared_counts[SIDES], shared_ns[SIDES];
    double lone_ns[SIDES]; /* of the operators that only one side has */
    double restated_ns;    /* the shared operators' new means times their old counts */
};

static void add_change(struct comparison *comparison, struct sums *sums, const struct duration_entry *name,
                       const struct totals sides[SIDES], bool per_run)
{
    bool is_shared = sides[OLD].count && sides[NEW].count;
    double compared_ns[SIDES];
    for (int side = OLD; side < SIDES; side++)
        compared_ns[side] = (double)sides[side].total_ns / (double)(per_run ? MAX(sides[side].count, 1) : 1);
    uint64_t size = (uint64_t)fabs(compared_ns[NEW] - compared_ns[OLD]);
    struct change *change = duration_entry_rank(comparison->changes, size, sizeof *change, name);
    for (int side = OLD; side < SIDES; side++) {
        change->counts[side] = sides[side].count;
        change->totals_ns[side] = sides[side].total_ns;
        change->compared_ns[side] = compared_ns[side];
        (is_shared ? sums->shared_ns : sums->lone_ns)[side] += (double)sides[side].total_ns;
        sums->shared_counts[side] += is_shared ? (double)sides[side].count : 0;
    }
    if (!is_shared)
        return;
    sums->restated_ns += (double)sides[NEW].total_ns * ((double)sides[OLD].count / (double)sides[NEW].count);
    comparison->shared++;
    comparison->fewer += sides[NEW].count < sides[OLD].count;
    comparison->more += sides[NEW].count > sides[OLD].count;
}

/* The span and the new operators have no old count, so they scale as the shared operators do. */
static void restate_per_run(struct comparison *comparison, const struct sums *sums)
{
    const uint64_t *counts = comparison->counts;
    double scale = comparison->shared && !comparison->is_beginning
                       ? sums->shared_counts[OLD] / sums->shared_counts[NEW]
                   : counts[OLD] && counts[NEW] ? (double)counts[OLD] / (double)counts[NEW]
                                                : 1;
    /*
     * If the new run is only the beginning of the old one, the operators that it lacks keep their old time. A
     * run that stops before the optimizer step would otherwise seem faster by that step.
     */
    double unreached_ns = comparison->is_beginning ? sums->lone_ns[OLD] : 0;
    comparison->totals_ns[NEW] = sums->restated_ns + scale * sums->lone_ns[NEW] + unreached_ns;
    comparison->spans_ns[NEW] *= scale;
}

struct comparison compare_streams(char *paths[SIDES], enum grouping grouping, bool per_run)
{
    struct comparison comparison = {.changes = sorter_new(0)};
    sorter_retain(comparison.changes);
    struct reading reading = {.grouping = grouping, .stats = duration_stats_new(), .comparison = &comparison};
    read_side(&reading, paths[NEW], NEW);
    read_side(&reading, paths[OLD], OLD);
    comparison.is_beginning = comparison.counts[NEW] && comparison.counts[NEW] < comparison.counts[OLD] &&
                              reading.names[NEW] == reading.names[OLD];

    struct sums sums = {0};
    struct arena arena = {0};
    for (const struct duration_entry *entry = duration_stats_next(reading.stats); entry;
         arena_clear(&arena)) {
        const struct duration_entry *name = duration_entry_copy(entry, &arena);
        struct totals sides[SIDES] = {0};
        for (; entry && duration_entry_same_texts(entry, name); entry = duration_stats_next(reading.stats))
            sides[entry->number] = entry->totals;
        add_change(&comparison, &sums, name, sides, per_run);
    }
    arena_free(&arena);
    duration_stats_free(reading.stats);
    for (int side = OLD; side < SIDES; side++)
        comparison.totals_ns[side] = sums.shared_ns[side] + sums.lone_ns[side];
    if (per_run)
        restate_per_run(&comparison, &sums);
    return comparison;
}

double growth(const double values[SIDES])
{
    return values[OLD] > 0 ? 100 * (values[NEW] - values[OLD]) / values[OLD] : values[NEW] > 0 ? INFINITY : 0;
}
