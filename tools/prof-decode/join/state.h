/* Where the join stands: at one address, and at one of its launches. */
#ifndef PROF_DECODE_JOIN_STATE_H
#define PROF_DECODE_JOIN_STATE_H

#include "tools/prof-decode/join/batch_numbers.h"
#include "tools/prof-decode/join/join.h"
#include "tools/prof-decode/join/run_counters.h"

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
    const struct capture_files *files;
    struct join_inputs in;
    struct runs *runs;
    struct batch_numbers *numbers;
    uint64_t address;
    const struct numbered_stream *stream; /* the address's */
    bool has_lookups;

    /* Of the address's device. */
    struct directory *device; /* NULL if it is not in the capture */
    struct device_summary *summary;
    struct core_clock cores;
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

#endif
