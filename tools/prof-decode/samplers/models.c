/* What the graph compiler reports about a model's operators. */
#include <stdlib.h>

#include "tools/prof-decode/samplers/internal.h"

/* The names behind the hashes, with semicolons between them, for the caller to free. */
static char *join_names(struct decoder *decoder, const uint8_t *hashes, size_t count)
{
    char *names = xstrdup("");
    for (size_t i = 0; i < count; i++) {
        char *longer =
            xasprintf("%s%s%s", names, i ? ";" : "", hashed_name(decoder, u64_at(hashes, 8 * i))->bytes);
        free(names);
        names = longer;
    }
    return names;
}

static void decode_fusions(struct sampling *sampling)
{
    enum { ORIGINAL_LIMIT = 8 };
    struct decoder *decoder = sampling->decoder;
    for (const uint8_t *record; (record = raw_record(sampling->reader));) {
        int64_t time_ns = sample_time(sampling, u64_at(record, 16));
        uint32_t model = model_at(decoder, u32_at(record, 8), time_ns);
        const struct text *name = model_name(decoder, model);
        if (!name)
            continue;
        char *originals = join_names(decoder, record + 76, MIN(u32_at(record, 32), ORIGINAL_LIMIT));
        PUT_SAMPLE(sampling, "fusion_op", time_ns, string(name->bytes), natural(model),
                   string(hashed_name(decoder, u64_at(record, 24))->bytes), string(originals),
                   natural(u64_at(record, 36)), natural(u64_at(record, 44)), natural(u64_at(record, 52)),
                   natural(u64_at(record, 60)), natural(u64_at(record, 68)));
        free(originals);
    }
}

static void decode_static_memory(struct sampling *sampling)
{
    const uint64_t graph_end = UINT32_MAX - 1;
    struct decoder *decoder = sampling->decoder;
    for (const uint8_t *record; (record = raw_record(sampling->reader));) {
        uint64_t name = u64_at(record, 32), last_node = u64_at(record, 48), dynamic_op = u64_at(record, 64);
        PUT_SAMPLE(sampling, "static_op_mem", sample_time(sampling, u64_at(record, 16)),
                   string(name ? hashed_name(decoder, name)->bytes : "TOTAL"),
                   string(dynamic_op ? hashed_name(decoder, dynamic_op)->bytes : NULL),
                   natural(u32_at(record, 72)), natural(u64_at(record, 40)),
                   natural(last_node == graph_end ? UINT32_MAX : last_node),
                   integer((int64_t)u64_at(record, 24)));
    }
}

const struct sampler model_samplers[] = {
    {.file = "additional.fusion_op_info",
     .place = HOST_RECORDS,
     .clock = CLOCK_STAMP,
     .decode = decode_fusions},
    {.file = "additional.static_op_mem",
     .place = HOST_RECORDS,
     .clock = CLOCK_STAMP,
     .decode = decode_static_memory},
    {0},
};
