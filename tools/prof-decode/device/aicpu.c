/* Reads aicpu.data, and hands each record to the iterations, the collectives or the samplers. */
#include "tools/prof-decode/collectives/aicpu.h"
#include "tools/prof-decode/device/iterations.h"
#include "tools/prof-decode/device/task_log.h"
#include "tools/prof-decode/samplers/samplers.h"

enum { AICPU_MARK = 2 };
/* The records have additional_layout. */
enum { TYPE_AT = 4, TICK_AT = 16, MARK_INDEX_AT = 24, MARK_MODEL_AT = 32, MARK_TAG_AT = 36 };

void aicpu_read(struct decoder *decoder, struct directory *device)
{
    struct raw_reader *reader = raw_open(directory_file(device, "aicpu.data"), &additional_layout);
    for (const uint8_t *record; (record = raw_record(reader));) {
        if (u32_at(record, TYPE_AT) == AICPU_MARK)
            iteration_mark(decoder,
                           &(struct scheduler_mark){.time_ns = tick_time(device, u64_at(record, TICK_AT)),
                                                    .index = u64_at(record, MARK_INDEX_AT),
                                                    .model = u32_at(record, MARK_MODEL_AT),
                                                    .tag = u16_at(record, MARK_TAG_AT),
                                                    .address = {.device = device->device}});
        else if (!kfc_take_record(decoder, device, record))
            sample_aicpu_record(decoder, device, record);
    }
    raw_close(reader);
}
