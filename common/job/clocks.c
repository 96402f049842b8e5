#include "common/job/clocks.h"

#include <stdlib.h>

/* The captures of a run form a tree, in which each knows what to add to its times to get its parent's. */
struct clock {
    uint32_t parent, tree_size;
    int64_t to_parent_ns;
};

struct clock_pair {
    uint32_t index, a, b;
    bool is_sure;
    uint64_t count;
    int64_t median_ns; /* of a's time less b's */
};

static int64_t limit_offset(int64_t ns)
{
    return MAX(-TIME_LIMIT / 4, MIN(ns, TIME_LIMIT / 4));
}

struct clocks clocks_new(size_t capture_count)
{
    struct clocks clocks = {xcalloc(capture_count, sizeof(struct clock)), MAP_OF(struct clock_pair),
                            sorter_new(sizeof(struct sort_key))};
    for (uint32_t i = 0; i < capture_count; i++)
        clocks.captures[i] = (struct clock){.parent = i, .tree_size = 1};
    return clocks;
}

void clocks_observe(struct clocks *clocks, uint32_t a, int64_t a_ns, uint32_t b, int64_t b_ns, bool is_sure)
{
    bool added;
    struct clock_pair *pair = map_insert(&clocks->pairs, (uint64_t)a << 32 | b, is_sure, &added);
    if (added)
        *pair = (struct clock_pair){(uint32_t)clocks->pairs.count - 1, a, b, is_sure, 0, 0};
    pair->count++;
    sorter_add(clocks->differences, pair->index, (uint64_t)(limit_offset(a_ns - b_ns) + TIME_LIMIT),
               sizeof(struct sort_key));
}

uint32_t clocks_run_of(const struct clocks *clocks, uint32_t capture)
{
    while (clocks->captures[capture].parent != capture)
        capture = clocks->captures[capture].parent;
    return capture;
}

int64_t job_time(const struct clocks *clocks, uint32_t capture, int64_t ns)
{
    int64_t offset_ns = 0;
    for (; clocks->captures[capture].parent != capture; capture = clocks->captures[capture].parent)
        offset_ns = limit_offset(offset_ns + clocks->captures[capture].to_parent_ns);
    return ns + offset_ns;
}

/* Moves the times of b's run against those of a's. The smaller tree goes below, so that none gets deep. */
static void join_runs(struct clocks *clocks, uint32_t a, uint32_t b, int64_t shift_ns)
{
    struct clock *upper = &clocks->captures[clocks_run_of(clocks, a)];
    struct clock *lower = &clocks->captures[clocks_run_of(clocks, b)];
    if (upper == lower)
        return;
    if (upper->tree_size < lower->tree_size) {
        join_runs(clocks, b, a, -shift_ns);
        return;
    }
    lower->parent = upper->parent;
    lower->to_parent_ns = shift_ns;
    upper->tree_size += lower->tree_size;
}

void clocks_join(struct clocks *clocks, uint32_t a, uint32_t b)
{
    join_runs(clocks, a, b, 0);
}

static int by_trust(const void *left, const void *right)
{
    const struct clock_pair *a = left, *b = right;
    if (a->is_sure != b->is_sure)
        return a->is_sure ? -1 : 1;
    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    return a->index < b->index ? -1 : 1;
}

void clocks_solve(struct clocks *clocks)
{
    size_t count = clocks->pairs.count;
    struct clock_pair *pairs = xcalloc(count, sizeof *pairs);
    for (size_t i = 0; i < count; i++) {
        pairs[i] = *(const struct clock_pair *)map_value_at(&clocks->pairs, i);
        for (uint64_t seen = 0; seen < pairs[i].count; seen++) {
            const struct sort_key *difference = sorter_next(clocks->differences);
            if (seen == (pairs[i].count - 1) / 2 || seen == pairs[i].count / 2)
                pairs[i].median_ns += (int64_t)difference->minor - TIME_LIMIT;
        }
        if (pairs[i].count % 2 == 0)
            pairs[i].median_ns /= 2;
    }
    map_free(&clocks->pairs);
    sorter_free(clocks->differences);
    clocks->differences = NULL;

    qsort(pairs, count, sizeof *pairs, by_trust);
    for (const struct clock_pair *pair = pairs; pair < pairs + count; pair++)
        join_runs(clocks, pair->a, pair->b,
                  job_time(clocks, pair->a, pair->median_ns) - job_time(clocks, pair->b, 0));
    free(pairs);
}

void clocks_free(struct clocks *clocks)
{
    free(clocks->captures);
}
