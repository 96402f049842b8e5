/* Brings launches, task logs and counters together, one task address at a time. */
#ifndef PROF_DECODE_JOIN_H
#define PROF_DECODE_JOIN_H

#include "tools/prof-decode/join/run.h"
#include "tools/prof-decode/samplers/samplers.h"

/* Empties the launches and the device logs into decoder->runs, the collectives and the task lookups. */
void join_tasks(struct decoder *decoder);

/* The rest is shared by the parts of the join. */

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

/* The whole task, or one of its contexts, of the current launch. */
struct slot {
    struct launch_item launch; /* if nobody reported it, it has no kind and is no comm task */
    uint64_t runs, runs_in_window;
    bool is_open, is_flip, has_contexts;
    uint8_t device_type;
    uint16_t gaps;
    int64_t start_ns;
    struct run_counters counters;
};

struct join {
    struct decoder *decoder;
    uint64_t address;
    bool has_lookups;

    /* Of the address's device. */
    struct directory *device; /* NULL if it is not in the capture */
    struct device_summary *summary;
    bool flips_lost;         /* ts_track.data is missing or damaged */
    bool records_lost;       /* the task log has gaps */
    bool counter_order_lost; /* the task log or the counter file has gaps */

    /* The current launch. The first slot is the whole task's. */
    ARRAY(struct slot) slots;
    uint32_t *slot_of_context; /* an index, valid only if that slot has the context */
    bool has_launch;
    uint32_t batch;
    unsigned launches_seen;
    uint32_t block_count; /* as the device set it, or 0 */
};

/* match_launch.c */

/* Finds the launch of a task that starts at this time, and makes it the current launch. */
void choose_launch(struct join *join, int64_t start_ns, bool is_flip);
/* Returns the address's launch after the current one, or NULL. */
const struct launch_item *next_launch(const struct join *join);
/* Returns NULL if the current launch lacks the context. */
struct slot *find_slot(const struct join *join, uint32_t context);
/* Returns the context's slot, and adds one if the host did not report the context. */
struct slot *require_slot(struct join *join, uint32_t context);
/* Accounts for all that remains of the address's launches. */
void finish_launches(struct join *join);

/* run_counters.c */

static inline void run_counters_clear(struct run_counters *counters)
{
    memset(counters, 0, offsetof(struct run_counters, sides));
}

void run_counters_add(struct run_counters *counters, const struct counter_record *record,
                      uint32_t mix_blocks);
/* Works out the sides' times, and tells the run which of them it has. */
void run_counters_finish(const struct join *join, struct slot *slot, struct run *run);

#endif
