/*
 * Neighbouring calls are alike, since clocks, caches and other programs change slowly. A standard error takes
 * calls to be independent, and so would find any two long runs different. Instead each run is cut into
 * batches of consecutive calls, and a change counts if the middle batches of one run lie above those of the
 * other. If all twenty batches are drawn from one distribution, 4252 of their 184756 orders separate them so,
 * which is 2.3%.
 */
#include "tools/prof-diff/call_times.h"

#include <stdlib.h>

/* At each end, so that a warm-up or a disturbance of a fifth of the calls hides nothing. */
enum { BATCHES_LEFT_OUT = 2 };

struct timed_call {
    struct sort_key key; /* its busy time, and its place in the run */
    int64_t kernels;
};

struct sorter *series_new(void)
{
    return sorter_new(sizeof(struct timed_call));
}

void series_add(struct sorter *series, int64_t busy_ns, int64_t kernels)
{
    struct timed_call *call = sorter_add(series, (uint64_t)busy_ns, sorter_count(series), sizeof *call);
    call->kernels = kernels;
}

/* By nearest rank, as in prof-summary. The rank counts from 0. */
static bool is_quartile(uint64_t rank, uint64_t count, unsigned quartile)
{
    return rank == (count * quartile - 1) / 4;
}

/* The place of the batch's first call. */
static uint64_t batch_start(uint64_t batch, uint64_t count)
{
    return (batch * count + BATCHES - 1) / BATCHES;
}

static int compare_times(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static void set_range(struct estimate *estimate, double times_ns[BATCHES])
{
    qsort(times_ns, BATCHES, sizeof *times_ns, compare_times);
    estimate->low_ns = MIN(times_ns[BATCHES_LEFT_OUT], estimate->ns);
    estimate->high_ns = MAX(times_ns[BATCHES - 1 - BATCHES_LEFT_OUT], estimate->ns);
}

struct call_times series_finish(struct sorter *series)
{
    struct call_times times = {.count = sorter_count(series)};
    double medians_ns[BATCHES] = {0}, means_ns[BATCHES] = {0};
    uint64_t count = times.count, rank = 0, ranks_in_batch[BATCHES] = {0};

    for (const struct timed_call *call; (call = sorter_next(series)); rank++) {
        double ns = (double)call->key.major;
        times.kernels += (uint64_t)call->kernels;
        times.mean.ns += ns / (double)count;
        if (is_quartile(rank, count, 1))
            times.spread_ns -= ns;
        if (is_quartile(rank, count, 2))
            times.median.ns = ns;
        if (is_quartile(rank, count, 3))
            times.spread_ns += ns;

        uint64_t batch = call->key.minor * BATCHES / count;
        uint64_t size = batch_start(batch + 1, count) - batch_start(batch, count);
        means_ns[batch] += ns / (double)size;
        if (is_quartile(ranks_in_batch[batch]++, size, 2))
            medians_ns[batch] = ns;
    }
    sorter_free(series);
    set_range(&times.median, medians_ns);
    set_range(&times.mean, means_ns);
    return times;
}

bool is_noise_known(const struct call_times sides[SIDES])
{
    return sides[OLD].count >= BATCHES && sides[NEW].count >= BATCHES;
}

double noise_of(const struct call_times sides[SIDES])
{
    bool grew = sides[NEW].median.ns >= sides[OLD].median.ns;
    const struct estimate *lower = &sides[grew ? OLD : NEW].median, *upper = &sides[grew ? NEW : OLD].median;
    return MAX(lower->high_ns - lower->ns + upper->ns - upper->low_ns,
               sides[OLD].median.ns * LEAST_NOISE_PERCENT / 100);
}
