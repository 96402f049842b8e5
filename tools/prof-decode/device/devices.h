/* The two stages that read the devices' directories. */
#ifndef PROF_DECODE_DEVICE_DEVICES_H
#define PROF_DECODE_DEVICE_DEVICES_H

#include "tools/prof-decode/device/task_log.h"

/* Takes a record of aicpu.data that is no iteration mark. It has additional_layout, and its time is a tick.
 */
typedef void aicpu_function(void *context, struct directory *device, const uint8_t *record);

/* Reads what each device's firmware reported: iterations, annotations and flips. */
struct device_logs *devices_read_firmware(const struct capture_files *files, aicpu_function *take,
                                          void *context);
/* Adds each device's task log and core counters. */
void devices_read_tasks(struct device_logs *logs);

#endif
