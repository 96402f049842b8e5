#include "tools/prof-diff/call_comparison.h"

#include <math.h>
#include <stdlib.h>

#include "common/analysis/call_work.h"

/* The major key is the hash of its name. The minor one is its start, plus TIME_LIMIT on the new side. */
struct sorted_call {
    struct sort_key key;
    int64_t busy_ns, kernels;
    bool is_bare;
    char name[];
};

struct reading {
    struct sorter *calls;
    enum side side;
};

static void add_call(void *context, const struct call_work *work)
{
    struct reading *reading = context;
    const struct text *name = work->name;
    if (!work->kernels)
        return;
    struct sorted_call *call =
        sorter_add(reading->calls, hash_bytes(name->bytes, name->length),
                   (uint64_t)(work->first_ns + (reading->side == NEW ? TIME_LIMIT : 0)),
                   sizeof *call + name->length + 1);
    call->busy_ns = work->busy_ns;
    call->kernels = work->kernels;
    call->is_bare = work->is_bare;
    memcpy(call->name, name->bytes, name->length + 1);
}

static void read_calls(void *calls, const struct prologue *prologue, struct stream_reader *reader,
                       enum side side)
{
    struct call_gatherer *gatherer = call_gatherer_new(prologue);
    for (const struct record *record; (record = stream_next(reader));)
        call_gatherer_add(gatherer, record);
    call_gatherer_finish(gatherer, add_call, &(struct reading){calls, side});
}

static bool is_of(const struct sorted_call *call, uint64_t name_hash, enum side side)
{
    return call && call->key.major == name_hash && (call->key.minor >= TIME_LIMIT) == (side == NEW);
}

static size_t size_with(const char *name)
{
    return sizeof(struct call_change) + strlen(name) + 1;
}

/* Consumes the calls of the first name. The caller frees the result. */
static struct call_change *take_change(struct sorter *calls, uint64_t warm_up)
{
    const struct sorted_call *call = sorter_peek(calls);
    uint64_t name_hash = call->key.major;
    struct call_change *change = xcalloc(1, size_with(call->name));
    memcpy(change->name, call->name, strlen(call->name));

    for (enum side side = OLD; side < SIDES; side++) {
        struct sorter *series = series_new();
        for (uint64_t seen = 0; is_of(call = sorter_peek(calls), name_hash, side); sorter_drop(calls)) {
            change->occurs[side] = true;
            change->is_bare |= call->is_bare;
            if (++seen > warm_up)
                series_add(series, call->busy_ns, call->kernels);
        }
        change->sides[side] = series_finish(series);
    }
    return change;
}

static void rank(struct sorter *changes, const struct call_change *change, const char *name)
{
    uint64_t size = (uint64_t)fabs(change->sides[NEW].median.ns - change->sides[OLD].median.ns);
    struct call_change *item = sorter_add(changes, UINT64_MAX - size, sorter_count(changes), size_with(name));
    struct sort_key key = item->key;
    *item = *change;
    item->key = key;
    memcpy(item->name, name, strlen(name) + 1);
}

static void rank_as_pair(struct sorter *changes, const struct call_change *old, const struct call_change *new)
{
    char *name = xasprintf("%s -> %s", old->name, new->name);
    rank(changes,
         &(struct call_change){.sides = {old->sides[OLD], new->sides[NEW]},
                               .occurs = {true, true},
                               .is_bare = old->is_bare || new->is_bare,
                               .is_paired = true},
         name);
    free(name);
}

/* The first call that only one side has waits until it is known whether there are more. */
static void rank_changes(struct sorter *calls, uint64_t warm_up, struct sorter *changes)
{
    struct call_change *first_lone[SIDES] = {0};
    uint64_t lone[SIDES] = {0};

    while (sorter_peek(calls)) {
        struct call_change *change = take_change(calls, warm_up);
        enum side side = change->occurs[OLD] ? OLD : NEW;
        if (change->occurs[OLD] != change->occurs[NEW] && !lone[side]++) {
            first_lone[side] = change;
        } else {
            rank(changes, change, change->name);
            free(change);
        }
    }
    bool are_a_pair = lone[OLD] == 1 && lone[NEW] == 1;
    if (are_a_pair)
        rank_as_pair(changes, first_lone[OLD], first_lone[NEW]);
    for (enum side side = OLD; side < SIDES; side++) {
        if (first_lone[side] && !are_a_pair)
            rank(changes, first_lone[side], first_lone[side]->name);
        free(first_lone[side]);
    }
}

struct call_comparison compare_calls(char *paths[SIDES], uint64_t warm_up)
{
    struct call_comparison comparison = {.changes = sorter_new(0)};
    struct sorter *calls = sorter_new(0);
    sorter_retain(comparison.changes);
    for (enum side side = OLD; side < SIDES; side++)
        read_side(&comparison.inputs, paths[side], side, RECORD_API, read_calls, calls);
    rank_changes(calls, warm_up, comparison.changes);
    sorter_free(calls);
    return comparison;
}
