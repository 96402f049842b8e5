#include "tools/prof-decode/host/worker_threads.h"

#include "tools/prof-decode/capture/raw_reader.h"

/* additional.Multi_Thread. The thread in its head is the caller. */
enum { WORKER_COUNT_AT = 24, WORKER_IDS_AT = 28, WORKERS_PER_RECORD = 25 };

/* Returns false if the worker has no room for another caller. */
static bool add_caller(struct callers *callers, uint32_t thread)
{
    for (size_t i = 0; i < callers->count; i++)
        if (callers->threads[i] == thread)
            return true;
    if (callers->count == CALLER_LIMIT)
        return false;
    callers->threads[callers->count++] = thread;
    return true;
}

struct map worker_threads_read(struct directory *host)
{
    struct map workers = MAP_OF(struct callers);
    struct host_reader reader = {
        .host = host, .name = "additional.Multi_Thread", .layout = &additional_layout};
    for (const uint8_t *record; (record = host_record(&reader));) {
        uint32_t count = u32_at(record, WORKER_COUNT_AT);
        bool usable = count <= WORKERS_PER_RECORD;
        for (size_t i = 0; usable && i < count; i++)
            usable =
                add_caller(map_insert(&workers, u32_at(record, WORKER_IDS_AT + i * sizeof count), 0, NULL),
                           u32_at(record, HOST_HEAD_THREAD_AT));
        if (!usable)
            raw_reject(reader.raw);
    }
    return workers;
}
