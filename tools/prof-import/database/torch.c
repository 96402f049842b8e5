#include "tools/prof-import/database/torch.h"

#include <stdlib.h>

#include "common/torch/owner_lookups.h"
#include "tools/prof-import/database/frames.h"
#include "tools/prof-import/database/runs.h"

enum { API_QUEUE = 50002, API_TRACE = 50003 };
enum { REF_CACHE_LIMIT = 1 << 16, STACK_LIMIT = TEXT_LIMIT / 2 };

/* An operator that waits for its stack. The major key is the id of that. */
struct stacked_operator {
    struct sort_key key;
    struct raw_operator op;
};

/* A row of PYTORCH_CALLCHAINS, by chain and depth. */
struct chain_frame {
    struct sort_key key;
    string_id text;
};

struct torch_reader {
    struct database_file *file;
    struct strings *strings;
    struct torch_profile profile;
    struct map refs; /* text_ref, by string id and the length of the prefix that is cut off */
    struct sorter *stacked, *chains, *frames;
    struct sorter *queue_calls; /* struct queue_item, by their id in CONNECTION_IDS */
    struct sorter *links;       /* struct sort_key: such an id, and its connection */
    uint64_t
        ordinal; /* falls with each operator: of two with the same span, prof-db writes the outer one first */
    ARRAY(char) buffer;
};

/* Appends a text without the line ends that torch_npu puts after each ";" of a list. */
static void append_list(struct torch_reader *reader, const char *list)
{
    for (; *list; list++) {
        *ARRAY_PUSH(reader->buffer) = *list;
        if (strncmp(list, ";\r\n", 3) == 0)
            list += 2;
    }
}

static text_ref store_buffer(struct torch_reader *reader)
{
    text_ref ref = text_store_add(reader->profile.texts, reader->buffer.items, reader->buffer.count);
    reader->buffer.count = 0;
    return ref;
}

static text_ref ref_of(struct torch_reader *reader, union value id, size_t skipped)
{
    if (reader->refs.count == REF_CACHE_LIMIT)
        map_free(&reader->refs);
    bool added;
    text_ref *ref = map_insert(&reader->refs, optional(id), skipped, &added);
    if (added) {
        append_list(reader, string_of(reader->strings, optional(id))->bytes + skipped);
        *ref = store_buffer(reader);
    }
    return *ref;
}

enum { START, END, THREAD, LINK, NAME, SEQUENCE, FORWARD_THREAD, TYPES, SHAPES, CHAIN, KIND };

static void add_operator(struct torch_reader *reader, const struct raw_operator *op)
{
    struct raw_operator *added =
        operator_add(reader->profile.operators, operator_start(op), op->end_ns, op->key.minor);
    struct sort_key key = added->key;
    *added = *op;
    added->key = key;
}

static void take_operator(struct torch_reader *reader, const union value *row)
{
    struct raw_operator op = {.key = {(uint64_t)row[START].number, --reader->ordinal},
                              .end_ns = row[END].number,
                              .sequence = MAX(row[SEQUENCE].number, -1),
                              .forward_thread = natural(row[FORWARD_THREAD]),
                              .pid = process_of(row[THREAD]),
                              .thread = thread_of(row[THREAD]),
                              .scope = NONE};
    op.texts[OP_NAME] = ref_of(reader, row[NAME], 0);
    op.texts[OP_TYPES] = ref_of(reader, row[TYPES], 0);
    op.texts[OP_SHAPES] = ref_of(reader, row[SHAPES], 0);
    for (unsigned i = 0; i < OP_TEXT_COUNT; i++)
        op.recorded |= (uint8_t)(op.texts[i] ? 1U << i : 0);
    if (row[CHAIN].number < 0)
        add_operator(reader, &op);
    else
        ((struct stacked_operator *)sorter_add(reader->stacked, natural(row[CHAIN]), 0, 0))->op = op;
}

/* The names are "Dequeue@aclnnAdd", and "Enqueue@aclnnAdd" or just "Enqueue". */
static void take_queue_call(struct torch_reader *reader, const union value *row, const struct text *name)
{
    const char *at = strchr(name->bytes, '@');
    bool is_dequeue = text_starts_with(name, "Dequeue");
    struct queue_item *call = sorter_add(reader->queue_calls, (uint64_t)row[LINK].number, 0, 0);
    *call = (struct queue_item){.key = call->key,
                                .start_ns = row[START].number,
                                .end_ns = row[END].number,
                                .name = at ? ref_of(reader, row[NAME], (size_t)(at + 1 - name->bytes)) : 0,
                                .enqueue_ns = is_dequeue ? 0 : row[START].number,
                                .pid = process_of(row[THREAD]),
                                .thread = thread_of(row[THREAD]),
                                .is_dequeue = is_dequeue};
}

/* Before release 6.0.rc3 a row has no type, but only an operator has a forward thread. */
static int64_t kind_of(const union value *row, const struct text *name)
{
    if (row[KIND].number != ABSENT || row[FORWARD_THREAD].number != ABSENT)
        return row[KIND].number;
    return text_starts_with(name, "Enqueue") || text_starts_with(name, "Dequeue") ? API_QUEUE : API_TRACE;
}

static void take_call(void *context, const union value *row)
{
    struct torch_reader *reader = context;
    struct import *import = reader->file->import;
    if (!check_span(reader->file, row[START].number, row[END].number))
        return;
    import_note_span(import, NONE, row[START].number, row[END].number);
    if (!import->prologue.capture.pid)
        import->prologue.capture.pid = process_of(row[THREAD]);
    strings_trim(reader->strings);
    const struct text *name = string_of(reader->strings, optional(row[NAME]));
    int64_t kind = kind_of(row, name);
    if (kind == API_QUEUE)
        take_queue_call(reader, row, name);
    else if (kind == API_TRACE)
        frames_add(reader->frames,
                   &(struct python_frame){.end_ns = row[END].number,
                                          .name = ref_of(reader, row[NAME], 0),
                                          .pid = process_of(row[THREAD]),
                                          .thread = thread_of(row[THREAD])},
                   row[START].number);
    else
        take_operator(reader, row);
}

static void take_chain_frame(void *context, const union value *row)
{
    enum { ID, TEXT, DEPTH };
    struct torch_reader *reader = context;
    struct chain_frame *frame = sorter_add(reader->chains, (uint64_t)row[ID].number, natural(row[DEPTH]), 0);
    frame->text = optional(row[TEXT]);
}

static text_ref read_stack(struct torch_reader *reader, uint64_t chain)
{
    bool is_first = true;
    for (const struct chain_frame *frame; (frame = seek(reader->chains, chain));
         sorter_drop(reader->chains)) {
        strings_trim(reader->strings);
        if (reader->buffer.count >= STACK_LIMIT)
            continue;
        append_list(reader, is_first ? "" : ";");
        append_list(reader, string_of(reader->strings, frame->text)->bytes);
        is_first = false;
    }
    return store_buffer(reader);
}

static void join_stacks(struct torch_reader *reader)
{
    file_scan(reader->file, "PYTORCH_CALLCHAINS", "!id !stack stackDepth", take_chain_frame, reader);
    uint64_t chain = UINT64_MAX;
    text_ref stack = 0;
    for (const struct stacked_operator *item; (item = sorter_next(reader->stacked));) {
        if (item->key.major != chain)
            stack = read_stack(reader, chain = item->key.major);
        struct raw_operator op = item->op;
        op.texts[OP_STACK] = stack;
        op.recorded |= (uint8_t)(stack ? 1U << OP_STACK : 0);
        add_operator(reader, &op);
    }
}

static void take_link(void *context, const union value *row)
{
    sorter_add(context, (uint64_t)row[0].number, natural(row[1]), 0);
}

/* An enqueue and its dequeue have the same connection. A call without one gets a number that no other has. */
static struct sorter *join_queue(struct torch_reader *reader)
{
    file_scan(reader->file, "CONNECTION_IDS", "!id !connectionId", take_link, reader->links);
    struct sorter *calls = sorter_new(sizeof(struct queue_item));
    for (const struct queue_item *call; (call = sorter_next(reader->queue_calls));) {
        const struct sort_key *link = seek(reader->links, call->key.major);
        uint64_t correlation = link ? link->minor : (uint64_t)INT64_MAX + 1 + sorter_count(calls);
        struct queue_item *copy = add_copy(calls, correlation, call->is_dequeue, call, sizeof *call);
        copy->correlation = correlation;
    }
    struct sorter *linked = link_enqueues(calls);
    sorter_free(calls);
    return linked;
}

static void take_collection(void *context, const union value *row)
{
    struct torch_reader *reader = context;
    if (!check_span(reader->file, row[START].number, row[END].number))
        return;
    struct garbage_collection *collection = sorter_add(
        reader->profile.python.collections, (uint64_t)row[START].number, (uint64_t)row[END].number, 0);
    collection->pid = process_of(row[THREAD]);
}

/* A step is an operator, so STEP_TIME says more only where those are missing. */
static void take_step(void *context, const union value *row)
{
    enum { ID = END + 1 };
    struct torch_reader *reader = context;
    if (!check_span(reader->file, row[START].number, row[END].number))
        return;
    append_list(reader, "ProfilerStep#");
    append_list(reader, row[ID].string);
    uint32_t pid = reader->file->import->prologue.capture.pid;
    add_operator(reader, &(struct raw_operator){.key.major = (uint64_t)row[START].number,
                                                .end_ns = row[END].number,
                                                .sequence = -1,
                                                .texts[OP_NAME] = store_buffer(reader),
                                                .pid = pid,
                                                .thread = pid,
                                                .scope = NONE});
}

struct torch_profile torch_read(struct database_file *file, struct strings *strings)
{
    struct torch_reader reader = {.file = file,
                                  .strings = strings,
                                  .profile = {.texts = text_store_new(),
                                              .operators = sorter_new(sizeof(struct raw_operator)),
                                              .owner_lookups = sorter_new(sizeof(struct owner_lookup)),
                                              .python = {sorter_new(sizeof(struct python_frame)),
                                                         sorter_new(sizeof(struct module_change)),
                                                         sorter_new(sizeof(struct garbage_collection))},
                                              .memory = {sorter_new(sizeof(struct memory_item)),
                                                         sorter_new(sizeof(struct block_item))}},
                                  .refs = MAP_OF(text_ref),
                                  .ordinal = UINT64_MAX,
                                  .stacked = sorter_new(sizeof(struct stacked_operator)),
                                  .chains = sorter_new(sizeof(struct chain_frame)),
                                  .frames = sorter_new(sizeof(struct python_frame)),
                                  .queue_calls = sorter_new(sizeof(struct queue_item)),
                                  .links = sorter_new(sizeof(struct sort_key))};
    if (!file_scan(file, "PYTORCH_API",
                   "!startNs !endNs !globalTid connectionId !name sequenceNumber fwdThreadId inputDtypes "
                   "inputShapes "
                   "callchainId type",
                   take_call, &reader))
        file_scan(file, "STEP_TIME", "!startNs !endNs !$id", take_step, &reader);
    file_scan(file, "GC_RECORD", "!startNs !endNs globalTid", take_collection, &reader);
    join_stacks(&reader);
    reader.profile.task_queue = join_queue(&reader);
    frames_nest(reader.frames, reader.profile.texts, &reader.profile.python);

    struct sorter *sorters[] = {reader.stacked, reader.chains, reader.frames, reader.queue_calls,
                                reader.links};
    for (size_t i = 0; i < COUNT_OF(sorters); i++)
        sorter_free(sorters[i]);
    map_free(&reader.refs);
    free(reader.buffer.items);
    return reader.profile;
}
