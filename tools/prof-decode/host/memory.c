#include "tools/prof-decode/host/memory.h"

#include "tools/prof-decode/capture/dictionary.h"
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

void operator_memory_read(const struct capture_files *files, struct record_queue *queue)
{
    struct host_reader reader = {
        .host = files->host, .name = "additional.task_memory_info", .layout = &additional_layout};
    for (const uint8_t *raw; (raw = host_record(&reader));) {
        int64_t time_ns = host_record_time(files->host, raw);
        struct record record;
        record_init(&record, RECORD_MEMORY);
        struct memory *memory = &record.memory;
        memory->start_ns = time_ns;
        memory->device = u32_at(raw, MEMORY_DEVICE_AT);
        memory->early = time_ns < files->host->start_ns;
        memory->name = hashed_name(files, u64_at(raw, MEMORY_OPERATOR_AT));
        memory->thread = u32_at(raw, HOST_HEAD_THREAD_AT);
        memory->address = u64_at(raw, MEMORY_ADDRESS_AT);
        memory->bytes = (int64_t)u64_at(raw, MEMORY_BYTES_AT);
        memory->total_allocated = u64_at(raw, MEMORY_TOTAL_ALLOCATED_AT);
        memory->total_reserved = u64_at(raw, MEMORY_TOTAL_RESERVED_AT);
        record_queue_add(queue, &record);
    }
}
