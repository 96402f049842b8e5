/* Reads the task log and the core counters of the hardware task scheduler. */
#ifndef PROF_DECODE_DEVICE_HWTS_LOG_H
#define PROF_DECODE_DEVICE_HWTS_LOG_H

#include "tools/prof-decode/device/task_log.h"

void hwts_read_tasks(struct device_logs *logs, struct directory *device);

#endif
