/* The state that join.c and match_launch.c share: the current task address, and its current launch. */
#ifndef PROF_DECODE_JOIN_STATE_H
#define PROF_DECODE_JOIN_STATE_H

#include "tools/prof-decode/join/batch_numbers.h"
#include "tools/prof-decode/join/join.h"
#include "tools/prof-decode/join/run_counters.h"

/* A part of the current launch that has runs of its own: the whole task, or one of its contexts. */
struct launch_part {
    struct launch_item launch;     /* if the host did not report the part, `kind` is NULL */
    uint64_t runs, runs_in_window; /* how many runs have ended: all, and those that are not early */
    /* The part's latest run. It is open from its start to its end. */
    bool is_open, is_flip, has_contexts;
    uint8_t device_type;
    uint16_t gaps; /* how many times the log had lost records before the start */
    int64_t start_ns;
    struct run_counters counters;
};

struct join {
    const struct capture_files *files;
    struct join_inputs in;
    struct runs *runs;
    struct batch_numbers *numbers;
    uint64_t address;
    const struct numbered_stream *stream; /* the address's stream; NULL if it has only batch 0 */
    bool has_lookups;                     /* a task lookup waits for this address */

    /* The device of the current address. */
    struct directory *device; /* NULL if the capture has no directory for the device */
    struct device_summary *summary;
    struct core_clock cores;
    bool flips_lost;         /* ts_track.data is missing or damaged */
    bool records_lost;       /* the task log has gaps */
    bool counter_order_lost; /* the task log or the counter file has gaps */

    /* The current launch. The first part is the whole task. */
    ARRAY(struct launch_part) parts;
    /* An index into `parts` by context id; stale unless that part has the context. */
    uint32_t *part_of_context;
    bool has_launch; /* false if the parts belong to a run whose launch is unknown */
    uint32_t batch;
    unsigned launches_seen; /* how many launches of this address have been read */
    uint32_t block_count;   /* the number of blocks if the device set it, as in struct task_event; or 0 */
};

#endif
