#include "common/steps/rounds.h"

#include "common/base/alloc.h"

/* Streams run side by side if this share of the kernels that follow in a round overlap it. */
enum { LEAST_OVERLAPPING_PERCENT = 25 };
/* So many rounds must be of one size. A lost record spoils one, and streams that drift apart spoil many. */
enum { LEAST_ALIKE_PERCENT = 98 };

bool rounds_add(struct rounds *rounds, uint32_t stream, int64_t start_ns, int64_t end_ns)
{
    rounds->latest.value_size = sizeof rounds->count;
    uint64_t *latest = map_insert(&rounds->latest, stream, 0, NULL);
    bool begins = *latest == rounds->count;

    if (begins) {
        rounds->by_size[MIN(rounds->size, ROUND_SIZES - 1)] += rounds->count > 1;
        rounds->count++;
        rounds->size = 0;
        rounds->end_ns = 0;
    } else {
        rounds->followers++;
        rounds->overlapping += start_ns < rounds->end_ns;
    }
    *latest = rounds->count;
    rounds->size++;
    rounds->end_ns = MAX(rounds->end_ns, end_ns);
    return begins;
}

enum rounds_verdict rounds_finish(struct rounds *rounds)
{
    map_free(&rounds->latest);
    if (100 * rounds->overlapping < LEAST_OVERLAPPING_PERCENT * rounds->followers)
        return ROUNDS_TAKE_TURNS;

    uint64_t whole = 0, alike = 0;
    for (size_t size = 0; size < ROUND_SIZES; size++) {
        whole += rounds->by_size[size];
        alike = MAX(alike, rounds->by_size[size]);
    }
    return alike >= whole * LEAST_ALIKE_PERCENT / 100 ? ROUNDS_ARE_STEPS : ROUNDS_DRIFT_APART;
}
