#include "tools/prof-decode/host/engines.h"

#include <stdlib.h>

#include "tools/prof-decode/capture/raw_reader.h"

/* The host's mc2_comm_info record, which describes an engine. */
enum {
    ENGINE_GROUP_AT = 24,
    ENGINE_RANK_COUNT_AT = 32,
    ENGINE_LOCAL_RANK_AT = 36,
    ENGINE_GLOBAL_RANK_AT = 40,
    ENGINE_KFC_STREAM_AT = 44,
    ENGINE_STREAM_COUNT_AT = 48,
    ENGINE_STREAMS_AT = 52
};

enum { ENGINE_STREAM_LIMIT = 8 };

/* compact.stream_sq_info. The status is 0 when a stream gets its queue, and 1 when it is destroyed. */
enum { QUEUE_STATUS_AT = 24, QUEUE_STREAM_AT = 28, QUEUE_AT = 32 };

static void read_queues(struct engines *engines, const struct capture_files *files)
{
    struct host_reader reader = {
        .host = files->host, .name = "compact.stream_sq_info", .layout = &compact_layout};
    for (const uint8_t *record; (record = host_record(&reader));) {
        if (u16_at(record, QUEUE_STATUS_AT) > 1)
            raw_reject(reader.raw);
        else if (has_wide_ids(files) && engine_on_stream(engines, u16_at(record, QUEUE_AT)))
            map_insert(&engines->queues, u16_at(record, QUEUE_AT), u16_at(record, QUEUE_STREAM_AT), NULL);
    }
}

struct engines *engines_read(const struct capture_files *files)
{
    struct engines *engines = xmalloc(sizeof *engines);
    *engines =
        (struct engines){.by_stream = MAP_OF(struct engine), .owners = MAP_OF(uint32_t), .global_rank = NONE};
    struct host_reader reader = {
        .host = files->host, .name = "additional.mc2_comm_info", .layout = &additional_layout};
    for (const uint8_t *record; (record = host_record(&reader));) {
        uint32_t stream = u32_at(record, ENGINE_KFC_STREAM_AT) & 0xFFFF;
        uint32_t count = u32_at(record, ENGINE_STREAM_COUNT_AT);
        *(struct engine *)map_insert(&engines->by_stream, stream, 0, NULL) =
            (struct engine){u64_at(record, ENGINE_GROUP_AT), u32_at(record, ENGINE_RANK_COUNT_AT),
                            u32_at(record, ENGINE_LOCAL_RANK_AT)};
        engines->global_rank = MIN(engines->global_rank, u32_at(record, ENGINE_GLOBAL_RANK_AT));
        for (size_t i = 0; i < count && count <= ENGINE_STREAM_LIMIT; i++) {
            uint32_t owned = u32_at(record, ENGINE_STREAMS_AT + i * sizeof(uint32_t)) & 0xFFFF;
            *(uint32_t *)map_insert(&engines->owners, owned, 0, NULL) = stream;
        }
    }
    read_queues(engines, files);
    return engines;
}

void engines_note_kernel(struct engines *engines, uint32_t stream)
{
    map_insert(&engines->kernel_streams, stream, 0, NULL);
}

static uint32_t kfc_stream(const struct engines *engines, uint32_t number)
{
    if (map_find(&engines->kernel_streams, number, 0))
        return number;
    for (size_t i = 0; i < engines->queues.count; i++) {
        const uint64_t *key = map_key_at(&engines->queues, i);
        if (key[0] == number && map_find(&engines->kernel_streams, key[1], 0))
            return (uint32_t)key[1];
    }
    return number;
}

void engines_resolve_queues(struct engines *engines)
{
    struct map listed = engines->by_stream;
    engines->by_stream = MAP_OF(struct engine);
    for (size_t i = 0; i < listed.count; i++)
        *(struct engine *)map_insert(&engines->by_stream,
                                     kfc_stream(engines, (uint32_t)map_key_at(&listed, i)[0]), 0, NULL) =
            *(const struct engine *)map_value_at(&listed, i);
    map_free(&listed);
    for (size_t i = 0; i < engines->owners.count; i++) {
        uint32_t *owner = map_value_at(&engines->owners, i);
        *owner = kfc_stream(engines, *owner);
    }
}

const struct engine *engine_on_stream(const struct engines *engines, uint32_t stream)
{
    return map_find(&engines->by_stream, stream, 0);
}

uint32_t owning_stream(const struct engines *engines, uint32_t stream)
{
    const uint32_t *owner = map_find(&engines->owners, stream, 0);
    return owner ? *owner : NONE;
}

void engines_complete_group(const struct engines *engines, struct group *group)
{
    for (size_t i = 0; i < engines->by_stream.count && group->size == NONE; i++) {
        const struct engine *engine = map_value_at(&engines->by_stream, i);
        if (engine->group == group->id) {
            group->size = engine->rank_count;
            group->local_rank = engine->local_rank;
        }
    }
}

void engines_free(struct engines *engines)
{
    map_free(&engines->by_stream);
    map_free(&engines->owners);
    map_free(&engines->queues);
    map_free(&engines->kernel_streams);
    free(engines);
}
