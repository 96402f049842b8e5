#include "tools/prof-decode/host/call_details.h"

#include "common/stream/hccl_names.h"
#include "tools/prof-decode/capture/dictionary.h"
#include "tools/prof-decode/capture/raw_reader.h"
#include "tools/prof-decode/host/queued_tasks.h"

enum { TENSORS_PER_RECORD = 5, CONTEXTS_PER_RECORD = 55, CONTEXT_ID_LIMIT = 0xFFFF };

/* The head is filled in place, because a copy would wait for the narrow stores that have just made it. */
static void *detail_add(struct sorter *details, const struct host_reader *reader, const uint8_t *record,
                        enum detail_kind kind, size_t size)
{
    struct call_detail *detail =
        sorter_add(details, (uint64_t)host_record_time(reader->host, record), 0, size);
    set_detail_head(detail, reader, record, kind);
    return detail;
}

struct detail_source {
    struct host_reports *reports;
    struct sorter *details;
    struct host_reader reader;
};

#define ADD_DETAIL(source, record, kind, type)                                                               \
    ((type *)detail_add((source)->details, &(source)->reader, record, kind, sizeof(type)))

/* compact.memcpy_info */
enum { COPY_BYTES_AT = 24, COPY_BYTES_PER_TASK_AT = 32, COPY_DIRECTION_AT = 40 };

static bool read_copy(struct detail_source *source, const uint8_t *record)
{
    if (raw_is_zeroed_from(source->reader.raw, COPY_BYTES_PER_TASK_AT))
        return false;
    struct copy_detail *detail = ADD_DETAIL(source, record, DETAIL_COPY, struct copy_detail);
    detail->bytes = u64_at(record, COPY_BYTES_AT);
    detail->bytes_per_task = u64_at(record, COPY_BYTES_PER_TASK_AT);
    detail->direction = u16_at(record, COPY_DIRECTION_AT);
    source->reports->has_copy_sizes = true;
    return true;
}

/* compact.node_basic_info */
enum {
    OPERATOR_NAME_AT = 24,
    OPERATOR_CORE_AT = 32,
    OPERATOR_TYPE_AT = 36,
    OPERATOR_BLOCKS_AT = 44,
    OPERATOR_MIX_RATIO_AT = 46,
    OPERATOR_HF32_AT = 48
};

static bool has_zeroed_end(const struct detail_source *source, const uint8_t *record)
{
    uint32_t core = u32_at(record, OPERATOR_CORE_AT);
    bool needs_blocks =
        core == CORE_AI_CORE || core == CORE_AI_VECTOR || core == CORE_MIX_AIC || core == CORE_MIX_AIV;
    return raw_is_zeroed_from(source->reader.raw, needs_blocks ? OPERATOR_BLOCKS_AT : OPERATOR_TYPE_AT);
}

static bool read_operator(struct detail_source *source, const uint8_t *record)
{
    if (has_zeroed_end(source, record))
        return false;
    if (raw_suspect(source->reader.raw) &&
        !(hash_is_known(source->reports->files, u64_at(record, OPERATOR_TYPE_AT)) &&
          u16_at(record, OPERATOR_BLOCKS_AT) && u32_at(record, OPERATOR_HF32_AT) <= 1))
        return false;
    struct operator_detail *detail = ADD_DETAIL(source, record, DETAIL_OPERATOR, struct operator_detail);
    detail->name = hashed_name(source->reports->files, u64_at(record, OPERATOR_NAME_AT));
    detail->core = u32_at(record, OPERATOR_CORE_AT);
    detail->type = hashed_name(source->reports->files, u64_at(record, OPERATOR_TYPE_AT));
    detail->blocks = u16_at(record, OPERATOR_BLOCKS_AT);
    detail->ratio = u16_at(record, OPERATOR_MIX_RATIO_AT);
    detail->hf32 = u32_at(record, OPERATOR_HF32_AT) != 0;
    return true;
}

/* additional.tensor_info; tensors.h has the layout of an entry. */
enum { TENSORS_NAME_AT = 24, TENSORS_COUNT_AT = 32, TENSORS_ENTRIES_AT = 36 };

/* Outputs come last, so a list that ends with one and leaves room in its record is complete. */
static bool may_continue(const uint8_t *record, uint32_t count)
{
    return count == 0 || count == TENSORS_PER_RECORD ||
           u32_at(record, TENSORS_ENTRIES_AT + (size_t)(count - 1) * TENSOR_ENTRY_SIZE +
                              TENSOR_DIRECTION_AT) != TENSOR_OUTPUTS;
}

static bool is_malformed_list(const struct raw_reader *raw, const uint8_t *record)
{
    uint32_t count = u32_at(record, TENSORS_COUNT_AT);
    return count > TENSORS_PER_RECORD ||
           raw_is_zeroed_from(raw, count ? last_format_at(TENSORS_ENTRIES_AT, count) : TENSORS_COUNT_AT);
}

/*
 * A list of tensors may take several records. A list that may have lost one is marked as doubtful,
 * because the rest would misdescribe the operator.
 */
static void read_tensor_file(struct detail_source *source, bool aging)
{
    struct raw_reader *raw = raw_open(
        host_file(source->reports->files->host, "additional.tensor_info", aging), &additional_layout);
    source->reader = (struct host_reader){.host = source->reports->files->host, .raw = raw, .aging = aging};
    struct tensor_detail *unfinished = NULL; /* the sorter's latest item */
    for (unsigned gaps = 0;;) {
        const uint8_t *record = raw_record(raw);
        if (record && is_malformed_list(raw, record)) {
            raw_reject(raw);
            continue;
        }
        bool after_gap = raw_gaps(raw) != gaps;
        if (unfinished && (after_gap || (!record && raw_is_cut_short(raw))))
            unfinished->is_doubtful = true;
        if (!record)
            break;
        uint32_t count = u32_at(record, TENSORS_COUNT_AT);
        struct tensor_detail *detail = ADD_DETAIL(source, record, DETAIL_TENSORS, struct tensor_detail);
        detail->name = hashed_name(source->reports->files, u64_at(record, TENSORS_NAME_AT));
        detail->tensors = tensors_add(source->reports->tensors, record + TENSORS_ENTRIES_AT, count);
        detail->is_doubtful = after_gap;
        int64_t *last_ns = &source->reports->last_tensors_ns[aging];
        *last_ns = MAX(*last_ns, (int64_t)detail->head.key.major);
        unfinished = may_continue(record, count) ? detail : NULL;
        gaps = raw_gaps(raw);
    }
    raw_close(raw);
}

/* compact.node_attr_info */
enum { ATTRIBUTES_TEXT_AT = 36 };

static bool read_attributes(struct detail_source *source, const uint8_t *record)
{
    uint64_t hash = u64_at(record, ATTRIBUTES_TEXT_AT);
    ADD_DETAIL(source, record, DETAIL_ATTRIBUTES, struct attribute_detail)->attributes =
        hash ? hashed_name(source->reports->files, hash) : NULL;
    return true;
}

/* additional.context_id_info */
enum { CONTEXTS_NAME_AT = 24, CONTEXTS_COUNT_AT = 32, CONTEXTS_IDS_AT = 36 };

static bool read_contexts(struct detail_source *source, const uint8_t *record)
{
    bool is_range = u16_at(record, HOST_HEAD_LEVEL_AT) == LEVEL_COMMUNICATION;
    uint32_t count = u32_at(record, CONTEXTS_COUNT_AT);
    if (count > CONTEXTS_PER_RECORD || (is_range && count != 2))
        return false;
    for (size_t i = 0; i < count; i++) {
        uint32_t id = u32_at(record, CONTEXTS_IDS_AT + i * sizeof id);
        if (id > CONTEXT_ID_LIMIT && (is_range || id != NONE))
            return false;
    }
    size_t size = count * sizeof(uint32_t);
    struct context_detail *detail =
        detail_add(source->details, &source->reader, record,
                   is_range ? DETAIL_CONTEXT_RANGE : DETAIL_CONTEXTS, sizeof *detail + size);
    uint64_t name = is_range ? 0 : u64_at(record, CONTEXTS_NAME_AT);
    detail->name = name ? hashed_name(source->reports->files, name) : NULL;
    detail->count = count;
    memcpy(detail->ids, record + CONTEXTS_IDS_AT, size);
    return true;
}

static bool read_collective(struct detail_source *source, const uint8_t *record)
{
    if (collective_info_is_zeroed(source->reader.raw))
        return false;
    ADD_DETAIL(source, record, DETAIL_COLLECTIVE, struct collective_detail)->info =
        parse_collective_info(source->reports->files, record);
    return true;
}

static uint16_t hccl_enum_at(const uint8_t *record, size_t offset)
{
    return (uint16_t)MIN(u32_at(record, offset), (uint32_t)HCCL_INVALID);
}

/* additional.hccl_info, which describes one comm task. */
enum {
    HCCL_INFO_NAME_AT = 24,
    HCCL_INFO_GROUP_AT = 40,
    HCCL_INFO_LOCAL_RANK_AT = 48,
    HCCL_INFO_REMOTE_RANK_AT = 52,
    HCCL_INFO_RANK_COUNT_AT = 56,
    HCCL_INFO_PLANE_AT = 64,
    HCCL_INFO_CONTEXT_AT = 68,
    HCCL_INFO_NOTIFY_ID_AT = 72,
    HCCL_INFO_ESTIMATE_AT = 88,
    HCCL_INFO_BYTES_AT = 112,
    HCCL_INFO_DATA_TYPE_AT = 124,
    HCCL_INFO_LINK_AT = 128,
    HCCL_INFO_TRANSPORT_AT = 132,
    HCCL_INFO_RDMA_TYPE_AT = 136
};

static bool read_comm_task(struct detail_source *source, const uint8_t *record)
{
    if (raw_is_zeroed_from(source->reader.raw, HCCL_INFO_RANK_COUNT_AT))
        return false;
    struct comm_task_detail *detail = ADD_DETAIL(source, record, DETAIL_COMM_TASK, struct comm_task_detail);
    detail->group = u64_at(record, HCCL_INFO_GROUP_AT);
    detail->rank_count = u32_at(record, HCCL_INFO_RANK_COUNT_AT);
    detail->context = u32_at(record, HCCL_INFO_CONTEXT_AT);
    detail->comm_task = (struct comm_task_description){
        .name = hashed_name(source->reports->files, u64_at(record, HCCL_INFO_NAME_AT)),
        .local_rank = u32_at(record, HCCL_INFO_LOCAL_RANK_AT),
        .remote_rank = u32_at(record, HCCL_INFO_REMOTE_RANK_AT),
        .plane = u32_at(record, HCCL_INFO_PLANE_AT),
        .notify_id = u64_at(record, HCCL_INFO_NOTIFY_ID_AT),
        .bytes = u64_at(record, HCCL_INFO_BYTES_AT),
        .data_type = hccl_enum_at(record, HCCL_INFO_DATA_TYPE_AT),
        .link = hccl_enum_at(record, HCCL_INFO_LINK_AT),
        .transport = hccl_enum_at(record, HCCL_INFO_TRANSPORT_AT),
        .rdma_type = hccl_enum_at(record, HCCL_INFO_RDMA_TYPE_AT),
    };
    memcpy(&detail->comm_task.estimate_us, record + HCCL_INFO_ESTIMATE_AT, sizeof(double));
    return true;
}

static const struct layout operator_layout = {
    .size = 64, .recognize = has_host_magic, .checks_suspects = true};

static const struct {
    const char *name;
    const struct layout *layout;
    bool (*read)(struct detail_source *source, const uint8_t *record); /* false if the record is malformed */
} detail_files[] = {
    {"compact.memcpy_info", &compact_layout, read_copy},
    {"compact.node_basic_info", &operator_layout, read_operator},
    {"compact.node_attr_info", &compact_layout, read_attributes},
    {"additional.context_id_info", &additional_layout, read_contexts},
    {"compact.hccl_op_info", &compact_layout, read_collective},
    {"additional.hccl_info", &additional_layout, read_comm_task},
};

struct sorter *call_details_read(struct host_reports *reports)
{
    struct detail_source source = {.reports = reports, .details = sorter_new(0)};
    tracks_read(reports, source.details);
    read_tensor_file(&source, false);
    read_tensor_file(&source, true);
    for (size_t i = 0; i < COUNT_OF(detail_files); i++) {
        source.reader = (struct host_reader){
            .host = reports->files->host, .name = detail_files[i].name, .layout = detail_files[i].layout};
        for (const uint8_t *record; (record = host_record(&source.reader));)
            if (!detail_files[i].read(&source, record))
                raw_reject(source.reader.raw);
    }
    return source.details;
}
