#include "tools/prof-decode/host/call_details.h"

#include "common/stream/hccl_names.h"
#include "tools/prof-decode/capture/raw_reader.h"
#include "tools/prof-decode/host/dictionary.h"

enum { TENSORS_PER_RECORD = 5, CONTEXTS_PER_RECORD = 55, CONTEXT_ID_LIMIT = 0xFFFF };

static void *note_add(struct sorter *notes, const struct host_reader *reader, const uint8_t *record,
                      enum detail_kind kind, size_t size)
{
    struct call_detail head = detail_head(reader, record, kind);
    return memcpy(sorter_add(notes, head.key.major, 0, size), &head, sizeof head);
}

struct note_source {
    struct decoder *decoder;
    struct sorter *notes;
    struct host_reader reader;
};

#define ADD_NOTE(source, record, kind, type)                                                                 \
    ((type *)note_add((source)->notes, &(source)->reader, record, kind, sizeof(type)))

static bool read_copy(struct note_source *source, const uint8_t *record)
{
    struct copy_detail *note = ADD_NOTE(source, record, DETAIL_COPY, struct copy_detail);
    note->bytes = u64_at(record, 24);
    note->bytes_per_task = u64_at(record, 32);
    note->direction = u16_at(record, 40);
    source->decoder->prologue.capture.has_copy_sizes = true;
    return true;
}

static bool read_operator(struct note_source *source, const uint8_t *record)
{
    if (raw_suspect(source->reader.raw) && !(hash_is_known(source->decoder, u64_at(record, 36)) &&
                                             u16_at(record, 44) && u32_at(record, 48) <= 1))
        return false;
    struct operator_detail *note = ADD_NOTE(source, record, DETAIL_OPERATOR, struct operator_detail);
    note->name = hashed_name(source->decoder, u64_at(record, 24));
    note->core = u32_at(record, 32);
    note->type = hashed_name(source->decoder, u64_at(record, 36));
    note->blocks = u16_at(record, 44);
    note->ratio = u16_at(record, 46);
    note->hf32 = u32_at(record, 48) != 0;
    return true;
}

/* Outputs come last, so a list that ends with one and leaves room in its record is complete. */
static bool may_continue(const uint8_t *record, uint32_t count)
{
    return count == 0 || count == TENSORS_PER_RECORD ||
           u32_at(record, 36 + (size_t)(count - 1) * TENSOR_ENTRY_SIZE) != TENSOR_OUTPUTS;
}

/* A list may take several records. With a part of it gone, the rest would describe another operator. */
static void read_tensor_file(struct note_source *source, bool aging)
{
    struct raw_reader *raw =
        raw_open(host_file(source->decoder->host, "additional.tensor_info", aging), &additional_layout);
    source->reader = (struct host_reader){.host = source->decoder->host, .raw = raw, .aging = aging};
    struct tensor_detail *unfinished = NULL; /* the sorter's latest item */
    for (unsigned gaps = 0;;) {
        const uint8_t *record = raw_record(raw);
        if (record && u32_at(record, 32) > TENSORS_PER_RECORD) {
            raw_reject(raw);
            continue;
        }
        bool after_gap = raw_gaps(raw) != gaps;
        if (unfinished && (after_gap || (!record && raw_is_cut_short(raw))))
            unfinished->is_doubtful = true;
        if (!record)
            break;
        uint32_t count = u32_at(record, 32);
        struct tensor_detail *note = ADD_NOTE(source, record, DETAIL_TENSORS, struct tensor_detail);
        note->name = hashed_name(source->decoder, u64_at(record, 24));
        note->tensors = tensors_add(source->decoder->tensors, record + 36, count);
        note->is_doubtful = after_gap;
        unfinished = may_continue(record, count) ? note : NULL;
        gaps = raw_gaps(raw);
    }
    raw_close(raw);
}

static bool read_attributes(struct note_source *source, const uint8_t *record)
{
    uint64_t hash = u64_at(record, 36);
    ADD_NOTE(source, record, DETAIL_ATTRIBUTES, struct attribute_detail)->attributes =
        hash ? hashed_name(source->decoder, hash) : NULL;
    return true;
}

static bool read_contexts(struct note_source *source, const uint8_t *record)
{
    bool is_range = u16_at(record, 2) == LEVEL_COMMUNICATION;
    uint32_t count = u32_at(record, 32);
    if (count > CONTEXTS_PER_RECORD || (is_range && count != 2))
        return false;
    for (size_t i = 0; i < count; i++)
        if (u32_at(record, 36 + 4 * i) > CONTEXT_ID_LIMIT && (is_range || u32_at(record, 36 + 4 * i) != NONE))
            return false;
    size_t size = count * sizeof(uint32_t);
    struct context_detail *note =
        note_add(source->notes, &source->reader, record, is_range ? DETAIL_CONTEXT_RANGE : DETAIL_CONTEXTS,
                 sizeof *note + size);
    uint64_t name = is_range ? 0 : u64_at(record, 24);
    note->name = name ? hashed_name(source->decoder, name) : NULL;
    note->count = count;
    memcpy(note->ids, record + 36, size);
    return true;
}

struct collective_info parse_collective_info(struct decoder *decoder, const uint8_t *record)
{
    return (struct collective_info){
        .relay = record[24] & 1,
        .retry = record[24] & 2,
        .data_type = record[25],
        .algorithm = hashed_name(decoder, u64_at(record, 26)),
        .count = u64_at(record, 34),
        .group = u64_at(record, 42),
    };
}

static bool read_collective(struct note_source *source, const uint8_t *record)
{
    ADD_NOTE(source, record, DETAIL_COLLECTIVE, struct collective_detail)->info =
        parse_collective_info(source->decoder, record);
    return true;
}

static uint16_t choice_at(const uint8_t *record, size_t offset)
{
    return (uint16_t)MIN(u32_at(record, offset), (uint32_t)HCCL_INVALID);
}

static bool read_step(struct note_source *source, const uint8_t *record)
{
    struct comm_task_detail *note = ADD_NOTE(source, record, DETAIL_COMM_TASK, struct comm_task_detail);
    note->group = u64_at(record, 40);
    note->rank_count = u32_at(record, 56);
    note->context = u32_at(record, 68);
    note->comm_task = (struct comm_task_description){
        .name = hashed_name(source->decoder, u64_at(record, 24)),
        .local_rank = u32_at(record, 48),
        .remote_rank = u32_at(record, 52),
        .plane = u32_at(record, 64),
        .notify_id = u64_at(record, 72),
        .bytes = u64_at(record, 112),
        .data_type = choice_at(record, 124),
        .link = choice_at(record, 128),
        .transport = choice_at(record, 132),
        .rdma_type = choice_at(record, 136),
    };
    memcpy(&note->comm_task.estimate_us, record + 88, sizeof(double));
    return true;
}

static const struct layout operator_layout = {
    .size = 64, .recognize = has_host_magic, .judges_suspects = true};

static const struct {
    const char *name;
    const struct layout *layout;
    bool (*read)(struct note_source *source, const uint8_t *record); /* false if the record is malformed */
} note_files[] = {
    {"compact.memcpy_info", &compact_layout, read_copy},
    {"compact.node_basic_info", &operator_layout, read_operator},
    {"compact.node_attr_info", &compact_layout, read_attributes},
    {"additional.context_id_info", &additional_layout, read_contexts},
    {"compact.hccl_op_info", &compact_layout, read_collective},
    {"additional.hccl_info", &additional_layout, read_step},
};

struct sorter *call_details_read(struct decoder *decoder)
{
    struct note_source source = {.decoder = decoder, .notes = sorter_new(0)};
    tracks_read(decoder, source.notes);
    read_tensor_file(&source, false);
    read_tensor_file(&source, true);
    for (size_t i = 0; i < COUNT_OF(note_files); i++) {
        source.reader = (struct host_reader){
            .host = decoder->host, .name = note_files[i].name, .layout = note_files[i].layout};
        for (const uint8_t *record; (record = host_record(&source.reader));)
            if (!note_files[i].read(&source, record))
                raw_reject(source.reader.raw);
    }
    return source.notes;
}
