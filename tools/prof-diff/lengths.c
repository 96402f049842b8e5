#include "tools/prof-diff/lengths.h"

#include <math.h>

/* A few kernels of start-up say nothing of the loop after them. */
enum { LEAST_SHARED_PERCENT = 10 };

struct vote {
    struct sort_key key; /* the major one is the bits of the ratio, which sort as positive doubles do */
    double ratio;
    uint64_t weight;
};

/* A capture may end in the middle of a step, and steps may differ a little. */
static bool is_about(double count, double expected)
{
    return fabs(count - expected) <= 1 + 0.05 * expected;
}

/* Each old run of a shared operator votes for that operator's ratio. A tie goes to the lower, which hides
 * less. */
static double median_ratio(const struct comparison *comparison)
{
    struct sorter *votes = sorter_new(sizeof(struct vote));
    uint64_t voters = 0, seen = 0;
    sorter_rewind(comparison->changes);
    for (const struct change *change; (change = sorter_next(comparison->changes));) {
        if (!is_shared(change))
            continue;
        double ratio = (double)change->counts[NEW] / (double)change->counts[OLD];
        uint64_t bits;
        memcpy(&bits, &ratio, sizeof bits);
        struct vote *vote = sorter_add(votes, bits, 0, sizeof *vote);
        vote->ratio = ratio;
        vote->weight = change->counts[OLD];
        voters += vote->weight;
    }
    double median = 0;
    for (const struct vote *vote; 2 * seen < voters && (vote = sorter_next(votes)); seen += vote->weight)
        median = vote->ratio;
    sorter_free(votes);
    return 100 * voters >= LEAST_SHARED_PERCENT * comparison->counts[OLD] ? median : 0;
}

double length_ratio(const struct comparison *comparison)
{
    double median = median_ratio(comparison), agreeing[SIDES] = {0};
    sorter_rewind(comparison->changes);
    for (const struct change *change; median > 0 && (change = sorter_next(comparison->changes));)
        if (is_shared(change) && is_about((double)change->counts[NEW], median * (double)change->counts[OLD]))
            for (int side = OLD; side < SIDES; side++)
                agreeing[side] += (double)change->counts[side];
    sorter_rewind(comparison->changes);
    return median > 0 ? agreeing[NEW] / agreeing[OLD] : 0;
}

/* An operator outside the loop runs as often in a shorter run. */
double surplus_runs(const struct change *change, double ratio)
{
    double count = (double)change->counts[NEW], expected = MAX(ratio, 1) * (double)change->counts[OLD];
    return count < expected || is_about(count, expected) ? 0 : count - expected;
}
