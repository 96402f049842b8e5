/* Tells kernels from other tasks, and where they ran. */
#ifndef COMMON_ANALYSIS_KERNEL_TYPES_H
#define COMMON_ANALYSIS_KERNEL_TYPES_H

#include <stdbool.h>
#include <string.h>

#include "common/stream/record.h"

/* Takes the `device_type` of a task, which is all that is known of a run without a launch. */
static inline bool is_kernel_device_type(const char *type)
{
    static const char *const kernel_types[] = {"AI_CORE", "AIV_SQE", "AIC",    "AIV",
                                               "MIX_AIC", "MIX_AIV", "AI_CPU", "AICPU_H",
                                               "AICPU_D", "FUSION",  NULL};
    for (const char *const *name = kernel_types; *name; name++)
        if (strcmp(type, *name) == 0)
            return true;
    return false;
}

/* Level 0 records no core, so there the task's type tells. */
static inline bool runs_on_ai_cpu(const struct task *task)
{
    return strstr((task->core->length ? task->core : task->type)->bytes, "CPU") != NULL;
}

/* How many cores of the kernel's kind the device has. It is 0 where unknown, and for the AI CPU. */
static inline uint32_t cores_for(const struct task *task, const struct device *device)
{
    const char *core = (task->core->length ? task->core : task->type)->bytes;
    if (!device)
        return 0;
    if (strstr(core, "AIV") || strstr(core, "VECTOR"))
        return device->vector_cores;
    return !runs_on_ai_cpu(task) && (strstr(core, "AIC") || strstr(core, "AI_CORE")) ? device->cube_cores : 0;
}

#endif
