/*
 * Gathers a run's hardware counters. A kernel runs mainly on one kind of core, cube or vector, and the main
 * record has that kind's counters. A mixed kernel uses the other kind too.
 */
#ifndef PROF_DECODE_JOIN_RUN_COUNTERS_H
#define PROF_DECODE_JOIN_RUN_COUNTERS_H

#include "tools/prof-decode/device/core_frequency.h"
#include "tools/prof-decode/join/run.h"

/* The counters of a run that has not ended. The arrays are indexed by kind of core: 0 cube, 1 vector. */
struct run_counters {
    bool has_main;           /* the main record has been seen */
    bool mixed, main_vector; /* the kernel is mixed, and mainly on vector cores, as that record says */
    uint8_t counts[2];       /* how many counter values there are; 0 until a record is seen */
    uint32_t blocks[2];      /* how many records of single blocks were summed */
    int64_t given_ps[2];     /* the time on the cores as the device gave it, or -1 */
    int64_t time_ns;         /* the time of the main record */
    bool has_block_runs[2];  /* `first_block` and `last_block` are set */
    struct core_totals totals[2];
    struct block_run first_block[2], last_block[2]; /* the first and the last block to start */
};

/* The device and the frequency with which cycles are converted to time. */
struct core_clock {
    const struct directory *device;
    const struct core_frequency *frequency; /* NULL if the device's rated frequency is used */
};

static inline void run_counters_clear(struct run_counters *counters)
{
    memset(counters, 0, offsetof(struct run_counters, totals));
}

/* Adds one counter record. At most `mix_blocks` records of single blocks are summed for a kind of core. */
void run_counters_add(struct run_counters *counters, const struct counter_record *record,
                      uint32_t mix_blocks);
/* Works out the time on each kind of core, and sets `has_counters` and `counts` in `run`. */
void run_counters_finish(struct run_counters *counters, const struct core_clock *cores,
                         const struct operator_description *op, struct run *run);

#endif
