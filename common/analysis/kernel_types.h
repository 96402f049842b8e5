/* Tells a kernel from other tasks by what the device logged, for runs that have no launch. */
#ifndef COMMON_ANALYSIS_KERNEL_TYPES_H
#define COMMON_ANALYSIS_KERNEL_TYPES_H

#include <stdbool.h>
#include <string.h>

/* Takes the `device_type` of a task. */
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

#endif
