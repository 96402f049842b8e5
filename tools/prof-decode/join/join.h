/* Brings launches, task logs and counters together, one task address at a time. */
#ifndef PROF_DECODE_JOIN_H
#define PROF_DECODE_JOIN_H

#include "tools/prof-decode/join/run.h"
#include "tools/prof-decode/samplers/samplers.h"

/* Empties the launches and the device logs into decoder->runs, the collectives and the attachments. */
void join_tasks(struct decoder *decoder);

/* The rest is shared by the parts of the join. */

/* What has been counted during an open run. */
struct run_counters {
    bool has_main, mixed, main_vector;
    uint8_t counts[2];   /* of each side's values; 0 until it has a reading */
    uint32_t blocks[2];  /* how many were summed */
    int64_t given_ps[2]; /* or -1 */
    int64_t time_ns;     /* of the main reading */
    bool has_block_runs[2];
    struct side sides[2];
    struct block_run first_block[2], last_block[2];
};

/* The whole task, or one of its contexts, of the launch at hand. */
struct slot {
    struct launch_item launch; /* without a kind and not a step, if nobody reported it */
    uint64_t runs, runs_in_window;
    bool is_open, is_flip, has_contexts;
    uint8_t device_type;
    uint16_t gaps;
    int64_t start_ns;
    struct run_counters measures;
};

struct join {
    struct decoder *decoder;
    uint64_t address;
    bool has_attachments;

    /* Of the address's device. */
    struct directory *device; /* NULL if it is not in the capture */
    struct device_summary *summary;
    bool flips_lost, records_lost, order_lost;

    /* The launch at hand. The first slot is the whole task's. */
    ARRAY(struct slot) slots;
    uint32_t *slot_of_context; /* an index, valid only if that slot has the context */
    bool has_launch;
    uint32_t batch;
    unsigned launches_seen;
    uint32_t block_count; /* as the device set it, or 0 */
};

/* launches.c */

/* Makes the launch that a task of this start belongs to the one at hand. */
void choose_launch(struct join *join, int64_t start_ns, bool is_flip);
/* Whether the address has a launch after the one at hand. */
const struct launch_item *next_launch(const struct join *join);
/* NULL if the launch at hand lacks the context. */
struct slot *find_slot(const struct join *join, uint32_t context);
/* Adds an unreported one if need be. */
struct slot *require_slot(struct join *join, uint32_t context);
/* Accounts for all that remains of the address's launches. */
void finish_launches(struct join *join);

/* measures.c */

static inline void run_counters_clear(struct run_counters *measures)
{
    memset(measures, 0, offsetof(struct run_counters, sides));
}

void run_counters_add(struct run_counters *measures, const struct counter_record *reading,
                      uint32_t mix_blocks);
/* Works out the sides' times, and tells the run which of them it has. */
void run_counters_finish(const struct join *join, struct slot *slot, struct run *run);

#endif
