/*
 * All that the decoder must know of a product, one row for each. Nothing else looks at the platform number.
 * common/stream/chip_traits.h has what the other tools must know.
 */
#ifndef PROF_DECODE_CHIPS_CHIP_H
#define PROF_DECODE_CHIPS_CHIP_H

#include "tools/prof-decode/chips/counter_groups.h"

/* The hardware that schedules tasks. It sets the layout of the task log and of the core counters. */
enum scheduler {
    SCHEDULER_HWTS,
    SCHEDULER_STARS,
    SCHEDULER_WIDE_STARS /* it has 32-bit task ids; capture/task_address.h has what follows from that */
};

enum {
    QUEUE_TYPE_COUNT = 64,
    CONTEXT_TYPE_COUNT = 16,
    TASK_TYPE_COUNT = QUEUE_TYPE_COUNT + CONTEXT_TYPE_COUNT
};

/* Files that only some chips write, or write in a layout that is known. */
enum sampler_feature {
    HAS_DDR = 1 << 0,
    HAS_QOS = 1 << 1,
    HAS_SOC_SAMPLES = 1 << 2,
    HAS_HWTS_COUNTERS = 1 << 3, /* a file for each kind of core */
    HAS_FFTS_COUNTERS = 1 << 4, /* one file for both kinds */
    HAS_NARROW_TASKS = 1 << 5,  /* counts of a task name it by stream and 16-bit id */
    HAS_WIDE_RECORDS = 1 << 6,  /* ten core counters, and 32-bit task ids */
    HAS_CCU = 1 << 7,
};

/* How the sampled files differ between chips. */
struct sampler_traits {
    unsigned features;
    unsigned ddr_width; /* bytes in a transfer */
    unsigned llc_slices;
    unsigned last_cube_core; /* in a file of both kinds */
    bool samples_each_die;   /* in stars_soc_profile.data, whose layouts then differ */
    bool pcie_is_cumulative; /* the last record sums up the capture */
    /* The L2 cache's events to add up, in hex. Without a list of hits the hit rate is unknown. */
    const char *l2_requests, *l2_hits, *l2_victims;
};

struct chip {
    unsigned platform;
    const char *name;    /* as in the database, from chip_traits.h */
    const char *product; /* as in the vendor's catalogue */

    enum scheduler scheduler;
    /*
     * The names of the log's queue entry types, and then of its context types; NULL if the log has no types.
     * A task whose type has no name is not shown.
     */
    const char *const *task_types;
    bool traces_ai_cpu;  /* AI CPU tasks are in ts_track.data instead of the task log */
    bool traces_control; /* ts_track.data has the tasks that execute and maintain models */

    const struct counter_group *counter_groups; /* searched before the common ones */
    bool two_core_kinds;                        /* cube and vector cores are counted apart */

    struct sampler_traits samplers;
};

/* Returns NULL for an unknown platform. */
const struct chip *chip_find(const char *platform_version);
/* The supported platforms in words, for the caller to free. */
char *chip_list(void);

#endif
