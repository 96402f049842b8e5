/* The two stages that read the devices' directories. */
#ifndef PROF_DECODE_DEVICE_DEVICES_H
#define PROF_DECODE_DEVICE_DEVICES_H

#include "tools/prof-decode/device/task_log.h"

/* Takes a record of aicpu.data that is no iteration mark. It has additional_layout, and its time is a tick.
 */
typedef void aicpu_function(void *context, struct directory *device, const uint8_t *record);

/* Decodes the two 16-bit fields in which such a record names a task. A wide id fills both. */
struct task_address aicpu_pair_address(const struct capture_files *files, uint32_t device,
                                       const uint8_t *ids);

/* Before aicpu.data, each of its types had a file of its own, whose records have a tag in place of a level.
 */
static inline bool is_old_aicpu_record(const uint8_t *record, uint16_t tag)
{
    return has_host_magic(record) && u16_at(record, HOST_HEAD_LEVEL_AT) == tag;
}

/* Reads what each device's firmware reported: iterations, annotations and flips. */
struct device_logs *devices_read_firmware(const struct capture_files *files, aicpu_function *take,
                                          void *context);
/* Adds each device's task log and core counters. */
void devices_read_tasks(struct device_logs *logs);

#endif
