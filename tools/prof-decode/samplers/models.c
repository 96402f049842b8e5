/* What the graph compiler reports about a model's operators. */
#include <stdlib.h>

#include "tools/prof-decode/capture/dictionary.h"
#include "tools/prof-decode/samplers/internal.h"

/* Returns the names behind the hashes, with semicolons between them. The caller frees the result. */
static char *join_names(struct samplers *samplers, const uint8_t *hashes, size_t count)
{
    char *names = xstrdup("");
    for (size_t i = 0; i < count; i++) {
        char *longer = xasprintf("%s%s%s", names, i ? ";" : "",
                                 hashed_name(samplers->files, u64_at(hashes, sizeof(uint64_t) * i))->bytes);
        free(names);
        names = longer;
    }
    return names;
}

/* A record names a fused operator, the memory that it needs, and the operators that it replaces. */
enum {
    FUSION_THREAD_AT = 8,
    FUSION_NAME_AT = 24,
    FUSION_ORIGINAL_COUNT_AT = 32,
    FUSION_INPUT_BYTES_AT = 36,
    FUSION_OUTPUT_BYTES_AT = 44,
    FUSION_WEIGHT_BYTES_AT = 52,
    FUSION_WORKSPACE_BYTES_AT = 60,
    FUSION_TOTAL_BYTES_AT = 68,
    FUSION_ORIGINALS_AT = 76
};

static void decode_fusions(struct sampling *sampling)
{
    enum { ORIGINAL_LIMIT = 8 };
    struct samplers *samplers = sampling->samplers;
    for (const uint8_t *record; (record = raw_record(sampling->reader));) {
        int64_t time_ns = host_record_time(sampling->directory, record);
        uint32_t model = model_at(samplers->graphs, u32_at(record, FUSION_THREAD_AT), time_ns);
        const struct text *name = model_name(samplers->graphs, model);
        if (!name)
            continue;
        char *originals = join_names(samplers, record + FUSION_ORIGINALS_AT,
                                     MIN(u32_at(record, FUSION_ORIGINAL_COUNT_AT), ORIGINAL_LIMIT));
        PUT_SAMPLE(sampling, "fusion_op", time_ns, string(name->bytes), natural(model),
                   string(hashed_name(samplers->files, u64_at(record, FUSION_NAME_AT))->bytes),
                   string(originals), natural(u64_at(record, FUSION_INPUT_BYTES_AT)),
                   natural(u64_at(record, FUSION_OUTPUT_BYTES_AT)),
                   natural(u64_at(record, FUSION_WEIGHT_BYTES_AT)),
                   natural(u64_at(record, FUSION_WORKSPACE_BYTES_AT)),
                   natural(u64_at(record, FUSION_TOTAL_BYTES_AT)));
        free(originals);
    }
}

/* A record tells how much memory an operator of a static graph holds, and from which node to which. */
enum {
    STATIC_BYTES_AT = 24,
    STATIC_NAME_AT = 32,
    STATIC_FIRST_NODE_AT = 40,
    STATIC_LAST_NODE_AT = 48,
    STATIC_DYNAMIC_OP_AT = 64,
    STATIC_GRAPH_AT = 72
};

static void decode_static_memory(struct sampling *sampling)
{
    const uint64_t graph_end = UINT32_MAX - 1;
    struct samplers *samplers = sampling->samplers;
    for (const uint8_t *record; (record = raw_record(sampling->reader));) {
        uint64_t name = u64_at(record, STATIC_NAME_AT), last_node = u64_at(record, STATIC_LAST_NODE_AT),
                 dynamic_op = u64_at(record, STATIC_DYNAMIC_OP_AT);
        PUT_SAMPLE(sampling, "static_op_mem", host_record_time(sampling->directory, record),
                   string(name ? hashed_name(samplers->files, name)->bytes : "TOTAL"),
                   string(dynamic_op ? hashed_name(samplers->files, dynamic_op)->bytes : NULL),
                   natural(u32_at(record, STATIC_GRAPH_AT)), natural(u64_at(record, STATIC_FIRST_NODE_AT)),
                   natural(last_node == graph_end ? UINT32_MAX : last_node),
                   integer((int64_t)u64_at(record, STATIC_BYTES_AT)));
    }
}

const struct sampler model_samplers[] = {
    {.file = "additional.fusion_op_info", .place = HOST_RECORDS, .decode = decode_fusions},
    {.file = "additional.static_op_mem", .place = HOST_RECORDS, .decode = decode_static_memory},
    {0},
};
