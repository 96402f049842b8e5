/* The STARS scheduler with 64-byte records, and the record header that the wide one shares. */
#ifndef PROF_DECODE_DEVICE_STARS_LOG_H
#define PROF_DECODE_DEVICE_STARS_LOG_H

#include "tools/prof-decode/device/task_log.h"

void stars_read_tasks(struct device_logs *logs, struct directory *device);

/* The header of the records of both STARS generations. */
enum { STARS_FUNCTION_AT = 0, STARS_QUEUE_TYPE_AT = 1 };

static inline unsigned stars_function(const uint8_t *record)
{
    return record[STARS_FUNCTION_AT] & 0x3FU;
}

#define STARS_LAYOUT(bytes)                                                                                  \
    {                                                                                                        \
        .size = (bytes), .recognize = has_device_magic, .checks_suspects = true, .sequence_shift = 6         \
    }

static inline uint8_t stars_queue_type(const uint8_t *record)
{
    return record[STARS_QUEUE_TYPE_AT] >> 2;
}

/* Returns the next record and checks its sequence number. It skips records that damage has touched. */
const uint8_t *stars_record(struct raw_reader *reader, const struct directory *device, size_t tick_offset,
                            uint64_t *last_tick);

#endif
