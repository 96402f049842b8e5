/*
 * One call may run kernels of one name side by side, one on each of several streams. Such kernels are
 * gathered into rounds: a round ends when a stream has its second turn. Times cannot tell where it ends,
 * since the kernels of one call may overlap those of the next.
 */
#ifndef COMMON_STEPS_ROUNDS_H
#define COMMON_STEPS_ROUNDS_H

#include "common/base/map.h"

enum { ROUND_SIZES = 65 }; /* the last stands for all greater ones */

/* Start with all members zero. */
struct rounds {
    struct map latest; /* the number of each stream's latest round */
    uint64_t count, size;
    int64_t end_ns;
    uint64_t followers, overlapping; /* kernels that began no round; and those that overlapped theirs */
    uint64_t by_size[ROUND_SIZES];   /* of all rounds but the first and the last, which may be cut */
};

enum rounds_verdict {
    ROUNDS_ARE_STEPS,
    ROUNDS_TAKE_TURNS, /* the streams do not run side by side, so each kernel is a step */
    ROUNDS_DRIFT_APART /* the streams keep no common pace, so there are no steps */
};

/* Takes the kernels in order of their start. Returns whether this one begins a round. */
bool rounds_add(struct rounds *rounds, uint32_t stream, int64_t start_ns, int64_t end_ns);
/* Releases the memory too. */
enum rounds_verdict rounds_finish(struct rounds *rounds);

#endif
