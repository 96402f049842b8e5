/* The decoders of the chip families, for the table in chip.c. */
#ifndef PROF_DECODE_CHIPS_FAMILIES_H
#define PROF_DECODE_CHIPS_FAMILIES_H

#include "tools/prof-decode/device/task_log.h"

void stars_read_tasks(struct decoder *decoder, struct directory *device);
void wide_stars_read_tasks(struct decoder *decoder, struct directory *device);
void hwts_read_tasks(struct decoder *decoder, struct directory *device);

/* By the type of struct task_event. A task whose type has no name is not shown. */
extern const char *const stars_task_types[QUEUE_TYPE_COUNT + CONTEXT_TYPE_COUNT];
extern const char *const wide_stars_task_types[QUEUE_TYPE_COUNT + CONTEXT_TYPE_COUNT];

/* The header of the records of both STARS generations. */

static inline unsigned stars_function(const uint8_t *record)
{
    return record[0] & 0x3FU;
}

#define STARS_LAYOUT(bytes)                                                                                  \
    {                                                                                                        \
        .size = (bytes), .recognize = has_device_magic, .judges_suspects = true, .sequence_shift = 6         \
    }

static inline uint8_t stars_queue_type(const uint8_t *record)
{
    return record[1] >> 2;
}

/* The next record, with its sequence number followed. One that damage has touched is passed over. */
const uint8_t *stars_record(struct raw_reader *reader, const struct directory *device, size_t tick_offset,
                            uint64_t *last_tick);

#endif
