/* Reads the task log and the core counters of the STARS scheduler with 32-bit task ids. */
#ifndef PROF_DECODE_DEVICE_WIDE_STARS_LOG_H
#define PROF_DECODE_DEVICE_WIDE_STARS_LOG_H

#include "tools/prof-decode/device/task_log.h"

void wide_stars_read_tasks(struct device_logs *logs, struct directory *device);

#endif
