#include "tools/prof-decode/host/memory.h"

#include "tools/prof-decode/capture/raw_reader.h"

void operator_memory_read(struct decoder *decoder)
{
    struct host_reader reader = {
        .host = decoder->host, .name = "additional.task_memory_info", .layout = &additional_layout};
    for (const uint8_t *raw; (raw = host_record(&reader));) {
        int64_t time_ns = host_record_time(decoder->host, raw);
        emit(decoder,
             &(struct record){RECORD_MEMORY, .memory = {.start_ns = time_ns,
                                                        .device = u32_at(raw, 64),
                                                        .early = time_ns < decoder->host->start_ns,
                                                        .name = hashed_name(decoder, u64_at(raw, 40)),
                                                        .thread = u32_at(raw, 8),
                                                        .address = u64_at(raw, 24),
                                                        .bytes = (int64_t)u64_at(raw, 32),
                                                        .total_allocated = u64_at(raw, 48),
                                                        .total_reserved = u64_at(raw, 56)}});
    }
}
