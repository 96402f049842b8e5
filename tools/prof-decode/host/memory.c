#include "tools/prof-decode/host/memory.h"

#include "tools/prof-decode/capture/raw_reader.h"

/* additional.task_memory_info. The bytes are negative for a release. */
enum {
    MEMORY_ADDRESS_AT = 24,
    MEMORY_BYTES_AT = 32,
    MEMORY_OPERATOR_AT = 40,
    MEMORY_TOTAL_ALLOCATED_AT = 48,
    MEMORY_TOTAL_RESERVED_AT = 56,
    MEMORY_DEVICE_AT = 64
};

void operator_memory_read(struct decoder *decoder)
{
    struct host_reader reader = {
        .host = decoder->host, .name = "additional.task_memory_info", .layout = &additional_layout};
    for (const uint8_t *raw; (raw = host_record(&reader));) {
        int64_t time_ns = host_record_time(decoder->host, raw);
        emit(decoder,
             &(struct record){RECORD_MEMORY,
                              .memory = {.start_ns = time_ns,
                                         .device = u32_at(raw, MEMORY_DEVICE_AT),
                                         .early = time_ns < decoder->host->start_ns,
                                         .name = hashed_name(decoder, u64_at(raw, MEMORY_OPERATOR_AT)),
                                         .thread = u32_at(raw, HOST_HEAD_THREAD_AT),
                                         .address = u64_at(raw, MEMORY_ADDRESS_AT),
                                         .bytes = (int64_t)u64_at(raw, MEMORY_BYTES_AT),
                                         .total_allocated = u64_at(raw, MEMORY_TOTAL_ALLOCATED_AT),
                                         .total_reserved = u64_at(raw, MEMORY_TOTAL_RESERVED_AT)}});
    }
}
