#include "tools/prof-decode/host/graphs.h"

#include <stdlib.h>

#include "tools/prof-decode/capture/dictionary.h"
#include "tools/prof-decode/capture/raw_reader.h"

/*
 * Only the first executions of models are kept for model_at, because the records that it places are
 * written when a model is loaded or first run.
 */
enum { EXECUTIONS_KEPT = 1 << 12, STREAMS_PER_RECORD = 56 };

struct model_call {
    int64_t begin_ns, end_ns;
    uint32_t model, thread;
};

struct graphs {
    const struct capture_files *files;
    struct map names;           /* struct text *, by model */
    struct map with_operators;  /* by model */
    struct map logical_streams; /* uint32_t, by physical stream */
    ARRAY(struct model_call) calls;
};

/* additional.graph_id_map */
enum { GRAPH_ID_NAME_AT = 24, GRAPH_ID_MODEL_AT = 36 };

static bool read_name(struct graphs *graphs, const uint8_t *record)
{
    *(struct text **)map_insert(&graphs->names, u32_at(record, GRAPH_ID_MODEL_AT), 0, NULL) =
        hashed_name(graphs->files, u64_at(record, GRAPH_ID_NAME_AT));
    return true;
}

/* additional.logic_stream_info: a logical stream, and the physical streams that it was split into. */
enum { LOGICAL_STREAM_AT = 24, LOGICAL_COUNT_AT = 28, LOGICAL_PHYSICAL_STREAMS_AT = 32 };

static bool read_logical_stream(struct graphs *graphs, const uint8_t *record)
{
    uint32_t count = u32_at(record, LOGICAL_COUNT_AT);
    for (size_t i = 0; count <= STREAMS_PER_RECORD && i < count && streams_are_split(graphs->files); i++)
        *(uint32_t *)map_insert(&graphs->logical_streams,
                                u32_at(record, LOGICAL_PHYSICAL_STREAMS_AT + i * sizeof(uint32_t)), 0, NULL) =
            u32_at(record, LOGICAL_STREAM_AT);
    return count <= STREAMS_PER_RECORD;
}

/* `read` returns false if a record is malformed. */
static void read_file(struct graphs *graphs, const char *name, bool (*read)(struct graphs *, const uint8_t *))
{
    struct host_reader reader = {.host = graphs->files->host, .name = name, .layout = &additional_layout};
    for (const uint8_t *record; (record = host_record(&reader));)
        if (!read(graphs, record))
            raw_reject(reader.raw);
}

struct graphs *graphs_read(const struct capture_files *files)
{
    struct graphs *graphs = xmalloc(sizeof *graphs);
    *graphs =
        (struct graphs){.files = files, .names = MAP_OF(struct text *), .logical_streams = MAP_OF(uint32_t)};
    read_file(graphs, "additional.graph_id_map", read_name);
    read_file(graphs, "additional.logic_stream_info", read_logical_stream);
    return graphs;
}

uint32_t logical_stream(const struct graphs *graphs, uint32_t stream)
{
    const uint32_t *logical = map_find(&graphs->logical_streams, stream, 0);
    return logical ? *logical : NONE;
}

void graphs_add_model_call(struct graphs *graphs, uint32_t model, uint32_t thread, int64_t begin_ns,
                           int64_t end_ns, bool is_load)
{
    if (is_load || graphs->calls.count < EXECUTIONS_KEPT)
        *ARRAY_PUSH(graphs->calls) = (struct model_call){begin_ns, end_ns, model, thread};
}

uint32_t model_at(const struct graphs *graphs, uint32_t thread, int64_t time_ns)
{
    for (size_t i = 0; i < graphs->calls.count; i++) {
        const struct model_call *call = &graphs->calls.items[i];
        if (call->thread == thread && call->begin_ns < time_ns && time_ns <= call->end_ns)
            return call->model;
    }
    return NONE;
}

struct text *model_name(const struct graphs *graphs, uint32_t model)
{
    struct text **name = map_find(&graphs->names, model, 0);
    return name ? *name : NULL;
}

void graphs_add_operator(struct graphs *graphs, uint32_t model)
{
    if (model != NONE)
        map_insert(&graphs->with_operators, model, 0, NULL);
}

void describe_models(struct graphs *graphs, struct prologue *to)
{
    const struct map *models = &graphs->with_operators;
    for (size_t i = 0; i < models->count; i++) {
        uint32_t id = (uint32_t)map_key_at(models, i)[0];
        *ARRAY_PUSH(to->models) = (struct model){id, model_name(graphs, id)};
    }
}

void graphs_free(struct graphs *graphs)
{
    map_free(&graphs->names);
    map_free(&graphs->with_operators);
    map_free(&graphs->logical_streams);
    free(graphs->calls.items);
    free(graphs);
}
