#include "tools/prof-import/database/tasks.h"

#include "tools/prof-import/database/collectives.h"

/* A real call has contexts in a few tasks at most. */
enum { OPEN_TASK_LIMIT = 1 << 16 };

struct description_item {
    struct sort_key key; /* the globalTaskId */
    struct description description;
};

struct task_reader {
    struct database_file *file;
    struct strings *strings;
    struct sorter *runs, *marks, *descriptions;
    uint64_t operators; /* the rows of COMPUTE_TASK_INFO */
    bool has_types;     /* some operator has its type */
};

/* The runs of a call come last first, so that contexts come before the task that encloses them. */
static void take_run(void *context, const union value *row)
{
    enum { START, END, DEVICE, CONNECTION, TASK, PROCESS, TYPE, CONTEXT, STREAM, ID, MODEL };
    struct task_reader *reader = context;
    struct import *import = reader->file->import;
    if (!check_span(reader->file, row[START].number, row[END].number))
        return;
    uint32_t device = optional(row[DEVICE]) == NONE ? 0 : optional(row[DEVICE]);
    import->prologue.capture.lacks_device_ids |= optional(row[DEVICE]) == NONE;
    import->prologue.capture.lacks_streams |= row[STREAM].number == ABSENT;
    import_note_span(import, device, row[START].number, row[END].number);
    if (!import->prologue.capture.pid && optional(row[PROCESS]) != NONE)
        import->prologue.capture.pid = optional(row[PROCESS]);
    strings_trim(reader->strings);
    bool is_mark = text_is(string_of(reader->strings, optional(row[TYPE])), "MsTx");
    uint64_t latest_first = ~((uint64_t)row[START].number << 1 | (optional(row[CONTEXT]) != NONE));
    struct run *run =
        sorter_add(is_mark ? reader->marks : reader->runs, connection_key(row[CONNECTION]), latest_first, 0);
    *run = (struct run){.key = run->key,
                        .start_ns = row[START].number,
                        .end_ns = row[END].number,
                        .task = (uint64_t)row[TASK].number,
                        .type = optional(row[TYPE]),
                        .device = device,
                        .stream = optional(row[STREAM]),
                        .id = optional(row[ID]),
                        .context = optional(row[CONTEXT]),
                        .model = optional(row[MODEL]),
                        .has_connection = run->key.major != 0};
}

/* Returns the runs by globalTaskId and start. */
static struct sorter *join_calls(struct sorter *runs, const struct calls *calls)
{
    struct sorter *by_task = sorter_new(sizeof(struct run));
    struct map contexts =
        MAP_OF(int64_t); /* by device, stream and task: the start of the context seen last */
    for (const struct run *next; (next = sorter_next(runs));) {
        struct run *run = add_copy(by_task, next->task, (uint64_t)next->start_ns, next, sizeof *next);
        run->call = calls_find(calls, next->key.major);
        uint64_t address = (uint64_t)run->stream << 32 | run->id;
        const int64_t *context_ns;
        if (run->context != NONE) {
            if (contexts.count == OPEN_TASK_LIMIT)
                map_free(&contexts);
            *(int64_t *)map_insert(&contexts, run->device, address, NULL) = run->start_ns;
        } else if (contexts.count && (context_ns = map_find(&contexts, run->device, address))) {
            run->has_contexts = *context_ns >= run->start_ns && *context_ns <= run->end_ns;
            map_remove(&contexts, run->device, address);
        }
    }
    map_free(&contexts);
    sorter_free(runs);
    return by_task;
}

static struct description *add_description(struct task_reader *reader, union value task)
{
    struct description_item *item = sorter_add(reader->descriptions, (uint64_t)task.number, 0, 0);
    item->description = (struct description){0};
    return &item->description;
}

/*
 * The texts are in the order of enum operator_text_column. blockDim was the number of blocks until that was
 * renamed blockNum, and later came back as the shape of a block, together with gridDim.
 */
static const char operator_columns[] =
    "!name taskType opType opState hf32Eligible attrInfo gridDim blockDim inputShapes inputDataTypes "
    "inputFormats outputShapes outputDataTypes outputFormats !globalTaskId blockNum|blockDim "
    "mixBlockNum|mixBlockDim";

static struct description *add_operator(struct task_reader *reader, const union value *row)
{
    enum { TASK = OPERATOR_TEXT_COUNT, BLOCKS, MIX_BLOCKS };
    struct description *description = add_description(reader, row[TASK]);
    for (size_t i = 0; i < OPERATOR_TEXT_COUNT; i++)
        description->texts[i] = optional(row[i]);
    if (row[OPERATOR_GRID].number == ABSENT)
        description->texts[OPERATOR_BLOCK] = NONE;
    description->blocks = (uint32_t)natural(row[BLOCKS]);
    description->mix_blocks = (uint32_t)natural(row[MIX_BLOCKS]);
    description->is_operator = true;
    return description;
}

static void take_operator(void *context, const union value *row)
{
    struct task_reader *reader = context;
    string_id type = add_operator(reader, row)->texts[OPERATOR_TYPE];
    reader->has_types = reader->has_types || known_string_of(reader->strings, type)->length;
    strings_trim(reader->strings);
}

static void take_scheduler(void *context, const union value *row)
{
    add_operator(context, row)->schedules = true;
}

static void take_copy(void *context, const union value *row)
{
    enum { TASK, SIZE, DIRECTION };
    struct description *description = add_description(context, row[TASK]);
    description->has_copy_size = row[SIZE].number >= 0;
    description->copy_bytes = natural(row[SIZE]);
    description->copy_direction = optional(row[DIRECTION]);
}

static bool runs_kernels(struct task_reader *reader, struct sorter *runs)
{
    bool has_any = false;
    for (const struct described_run *whole; !has_any && (whole = sorter_next(runs));) {
        strings_trim(reader->strings);
        has_any = !whole->is_member && !whole->description.is_operator &&
                  text_starts_with(string_of(reader->strings, whole->run.type), "KERNEL");
    }
    sorter_rewind(runs);
    return has_any;
}

/* A kernel needs a row in each of two tables, so the loss of either would show as a device that is idle. */
static void check_kernels(struct task_reader *reader, struct sorter *runs)
{
    struct import *import = reader->file->import;
    if (reader->operators && !sorter_count(runs))
        import_note_missing(import, "TASK", "it has no run of the kernels that COMPUTE_TASK_INFO describes");
    else if (!reader->operators && runs_kernels(reader, runs))
        import_note_missing(import, "COMPUTE_TASK_INFO",
                            "it describes none of the kernels that ran, so they do not count as computing");
}

static void read_descriptions(struct task_reader *reader)
{
    struct database_file *file = reader->file;
    struct capture *capture = &file->import->prologue.capture;
    reader->operators = file_scan(file, "COMPUTE_TASK_INFO", operator_columns, take_operator, reader);
    if (reader->operators && !reader->has_types)
        capture->level = 0;
    file_scan(file, "COMMUNICATION_SCHEDULE_TASK_INFO", operator_columns, take_scheduler, reader);
    capture->has_copy_sizes =
        file_scan(file, "MEMCPY_INFO", "!globalTaskId size memcpyOperation", take_copy, reader) > 0;
}

static void describe_runs(struct task_reader *reader, struct sorter *counters,
                          struct collectives *collectives, struct sorter *by_start)
{
    size_t column_count = reader->file->import->prologue.columns.count;
    uint64_t key = 0, number = 0;
    for (const struct run *next = sorter_next(reader->runs); next;) {
        struct described_run whole = {.run = *next};
        struct run *run = &whole.run;
        next = sorter_next(reader->runs);
        bool runs_again = next && next->task == run->task;
        key += !number;
        run->number = ++number;
        number *= runs_again;

        const struct description_item *item = seek(reader->descriptions, run->task);
        if (item)
            whole.description = item->description;
        struct membership membership;
        int64_t given[COLUMN_LIMIT];
        whole.is_member = collectives_claim(collectives, run, runs_again || run->number > 1, &membership);
        whole.has_counters = counters_take(counters, run->task, run->number, column_count, given);
        size_t membership_size = whole.is_member ? sizeof membership : 0;
        size_t counters_size = whole.has_counters ? column_count * sizeof *given : 0;
        whole.size = (uint32_t)(sizeof whole + membership_size + counters_size);
        run->task = key;

        struct described_run *stored = whole.is_member
                                           ? collectives_hold(collectives, run, &membership, whole.size)
                                           : sorter_add(by_start, (uint64_t)run->start_ns, key, whole.size);
        run->key = stored->run.key;
        *stored = whole;
        memcpy(mempcpy(stored + 1, &membership, membership_size), given, counters_size);
    }
}

struct device_work tasks_read(struct database_file *file, struct strings *strings, const struct calls *calls,
                              struct counter_reader *counter_reader)
{
    struct task_reader reader = {.file = file,
                                 .strings = strings,
                                 .runs = sorter_new(sizeof(struct run)),
                                 .marks = sorter_new(sizeof(struct run)),
                                 .descriptions = sorter_new(sizeof(struct description_item))};
    struct collectives *collectives = collectives_read(file, strings, calls);
    file_scan(file, "TASK",
              "!startNs !endNs deviceId connectionId !globalTaskId globalPid !taskType contextId streamId "
              "taskId modelId",
              take_run, &reader);
    reader.runs = join_calls(reader.runs, calls);
    read_descriptions(&reader);
    struct sorter *counters = counters_finish(counter_reader, strings, file->import);

    struct device_work work = {.runs = sorter_new(0), .marks = reader.marks};
    sorter_retain(work.runs);
    describe_runs(&reader, counters, collectives, work.runs);
    sorter_free(reader.runs);
    sorter_free(reader.descriptions);
    sorter_free(counters);
    work.collectives = collectives_finish(collectives, work.runs);
    check_kernels(&reader, work.runs);
    return work;
}

void device_work_free(struct device_work *work)
{
    sorter_free(work->runs);
    sorter_free(work->collectives);
    sorter_free(work->marks);
}
