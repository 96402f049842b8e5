/* What a record means for the critical path. prof-path follows these, and a digest keeps them for it. */
#ifndef COMMON_JOB_PATH_RECORDS_H
#define COMMON_JOB_PATH_RECORDS_H

#include "common/stream/record.h"

/* The host waits in this call until a device, a stream or an event is done. */
static inline bool is_synchronization(const struct api *api)
{
    return api->level == LEVEL_ACL && text_starts_with(api->name, "aclrtSynchronize");
}

/* A task of a collective has no part of its own. The first one tells the collective's stream and launch. */
static inline bool is_inside_collective(const struct task *task)
{
    return task->comm_op && !task->computing;
}

static inline bool has_launch_of_recording(const struct task *task)
{
    return task->recorded_ns && task->recorded_ns == task->origin.launch_ns;
}

#endif
