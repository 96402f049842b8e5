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

    /* Reports the device's task log and core counters through device.h. */
    void (*read_tasks)(struct decoder *decoder, struct directory *device);
    const char *const *task_types; /* by queue entry type, 64 of them; NULL if the log has no types */
    bool wide_task_ids;            /* 32 bits and unique on the device, so no wraps and no contexts */
    bool traces_ai_cpu;            /* ts_track, not the log, has the AI CPU tasks */
    bool traces_control;           /* ts_track has the tasks that execute and maintain models */

    const struct counter_group *counter_groups; /* searched before the common ones */
    bool two_core_kinds;                        /* cube and vector cores are counted apart */

    const struct sampler_traits *samplers;
};

/* NULL for an unknown one. */
const struct chip *chip_find(const char *platform_version);
/* The supported platforms in words, for the caller to free. */
char *chip_list(void);

#endif
