/* What differs between products. Nothing else looks at the platform number. */
#ifndef PROF_DECODE_CHIPS_CHIP_H
#define PROF_DECODE_CHIPS_CHIP_H

#include <stdbool.h>

struct decoder;
struct directory;
struct counter_group;
struct sampler_traits;

struct chip {
    unsigned platform;
    const char *name;    /* as in the database */
    const char *product; /* as in the vendor's catalogue */

    /* Reads the device's task log and core counters, and reports them through device/task_log.h. */
    void (*read_tasks)(struct decoder *decoder, struct directory *device);
    /* The names of task_event.type: queue entry types, then context types. NULL if the log has none. */
    const char *const *task_types;
    bool wide_task_ids;  /* ids have 32 bits and are unique on the device: no wraps, no contexts */
    bool traces_ai_cpu;  /* AI CPU tasks are in ts_track.data instead of the task log */
    bool traces_control; /* ts_track has the tasks that execute and maintain models */

    const struct counter_group *counter_groups; /* searched before the common ones */
    bool two_core_kinds;                        /* cube and vector cores are counted apart */

    const struct sampler_traits *samplers;
};

/* Returns NULL for an unknown platform. */
const struct chip *chip_find(const char *platform_version);
/* The supported platforms in words, for the caller to free. */
char *chip_list(void);

#endif
