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

struct engines *engines_read(struct directory *host)
{
    struct engines *engines = xmalloc(sizeof *engines);
    *engines = (struct engines){MAP_OF(struct engine), MAP_OF(uint32_t), NONE};
    struct host_reader reader = {
        .host = host, .name = "additional.mc2_comm_info", .layout = &additional_layout};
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
    return engines;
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
    free(engines);
}
