/* Gathers the core counters of a run. */
#ifndef PROF_DECODE_JOIN_RUN_COUNTERS_H
#define PROF_DECODE_JOIN_RUN_COUNTERS_H

#include "tools/prof-decode/device/core_frequency.h"
#include "tools/prof-decode/join/run.h"

/* The core counters of an open run. The arrays are indexed by side: 0 is cube and 1 is vector. */
struct run_counters {
    bool has_main, mixed, main_vector;
    uint8_t counts[2];   /* of each side's values; 0 until it has a record */
    uint32_t blocks[2];  /* how many were summed */
    int64_t given_ps[2]; /* or -1 */
    int64_t time_ns;     /* of the main record */
    bool has_block_runs[2];
    struct side sides[2];
    struct block_run first_block[2], last_block[2];
};

/* What turns a device's cycles into time. */
struct core_clock {
    const struct directory *device;
    const struct core_frequency *frequency; /* NULL if the rated frequency counts */
};

static inline void run_counters_clear(struct run_counters *counters)
{
    memset(counters, 0, offsetof(struct run_counters, sides));
}

void run_counters_add(struct run_counters *counters, const struct counter_record *record,
                      uint32_t mix_blocks);
/* Works out the sides' times, and tells the run which of them it has. */
void run_counters_finish(struct run_counters *counters, const struct core_clock *cores,
                         const struct operator_description *op, struct run *run);

#endif
