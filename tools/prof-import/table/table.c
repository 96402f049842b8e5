#include "tools/prof-import/table/table.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>

#include "common/stream/find_results.h"
#include "common/stream/scratch_stream.h"
#include "common/torch/steps.h"
#include "tools/prof-import/result/kernels.h"
#include "tools/prof-import/result/surroundings.h"
#include "tools/prof-import/table/rows.h"

struct table_import {
    struct import import;
    struct map steps; /* struct profiler_step, by number */
    uint64_t kernels, collectives;
    bool has_types;
};

static uint32_t or_zero(uint32_t number)
{
    return number == NONE ? 0 : number;
}

static struct tensors read_tensors(struct rows *rows, enum heading shapes, enum heading types,
                                   enum heading formats)
{
    struct tensors tensors = {row_text(rows, shapes), row_text(rows, types), row_text(rows, formats)};
    if (tensors.types->length && !tensors.shapes->length)
        tensors.shapes = text_format(&rows->arena, "N/A");
    tensors.shapes = unquoted_shapes(&rows->arena, tensors.shapes);
    return tensors;
}

static void read_kernel(struct table_import *table, struct rows *rows, struct task *task,
                        int64_t given[COLUMN_LIMIT])
{
    task->stream = row_number(rows, STREAM);
    task->id = row_number(rows, TASK_ID);
    task->context = row_number(rows, CONTEXT);
    task->key = ++table->kernels;
    task->run = 1;
    task->op_type = row_text(rows, TYPE);
    task->state = row_text(rows, STATE);
    task->hf32 = row_text(rows, HF32);
    task->blocks = or_zero(row_number(rows, BLOCKS));
    task->mix_blocks = or_zero(row_number(rows, MIX_BLOCKS));
    task->tensors[TENSOR_INPUTS] = read_tensors(rows, INPUT_SHAPES, INPUT_TYPES, INPUT_FORMATS);
    task->tensors[TENSOR_OUTPUTS] = read_tensors(rows, OUTPUT_SHAPES, OUTPUT_TYPES, OUTPUT_FORMATS);
    classify_operator(task);
    task->listed = true;
    if (row_metrics(rows, given))
        set_counters(task, &table->import.prologue, given);
    table->has_types |= task->op_type->length > 0;
}

/*
 * A name such as hcom_allReduce__586_3_1 has the type, the last digits of the group's id, the collective's
 * number in the group, and its run. Older releases leave out the run.
 */
static void read_collective(struct table_import *table, struct rows *rows, struct comm_op *op)
{
    op->id = ++table->collectives;
    op->count = NONE;
    op->op_type = row_text(rows, TYPE);
    const char *name = op->name->bytes, *suffix = NULL;
    for (const char *next = name + op->name->length - MIN(op->name->length, 64); !suffix && *next; next++)
        if (fnmatch("_+([0-9])_+([0-9])?(_+([0-9]))", next, FNM_EXTMATCH) == 0)
            suffix = next;
    if (!suffix)
        return;
    if (!op->op_type->length && text_starts_with(op->name, "hcom_"))
        op->op_type = text_new(&rows->arena, name, (size_t)(suffix - name));
    op->group = strtoull(suffix + 1, NULL, 10);
    op->group_name = text_new(&rows->arena, suffix + 1, strcspn(suffix + 1, "_"));
    import_group(&table->import, op->device, op->group, op->group_name->bytes);
}

/* A table has no times of the host, so a step spans its kernels. */
static void add_to_step(struct table_import *table, uint32_t number, const struct timed *work)
{
    if (number == NONE)
        return;
    bool added;
    struct profiler_step *step = map_insert(&table->steps, number, 0, &added);
    if (table->steps.count > STEP_LIMIT)
        import_fail(&table->import, "it has more than %d steps, which is the limit", STEP_LIMIT);
    step->number = number;
    step->device_start_ns = added ? work->start_ns : MIN(step->device_start_ns, work->start_ns);
    step->device_end_ns = MAX(step->device_end_ns, work->start_ns + work->duration_ns);
}

static void read_row(struct table_import *table, struct rows *rows)
{
    struct text *name = row_text(rows, NAME), *core = row_text(rows, CORE);
    bool is_collective = rows->layout.places[CORE] == NO_COLUMN
                             ? text_starts_with(name, "hcom_")
                             : is_communication_core(core) && !serves_collective(name);
    struct record record;
    int64_t given[COLUMN_LIMIT];
    record_init(&record, is_collective ? RECORD_COMM_OP : RECORD_TASK);
    row_times(rows, &record.timed.start_ns, &record.timed.duration_ns);
    record.timed.device = or_zero(row_number(rows, DEVICE));
    struct origin *origin = is_collective ? &record.comm_op.origin : &record.task.origin;
    struct owner *owner = is_collective ? &record.comm_op.owner : &record.task.owner;
    origin->model = row_number(rows, MODEL);
    origin->iteration = row_number(rows, ITERATION);
    owner->profiler_step = row_number(rows, STEP);
    if (is_collective) {
        record.comm_op.name = name;
        read_collective(table, rows, &record.comm_op);
    } else {
        record.task.name = name;
        record.task.core = core;
        read_kernel(table, rows, &record.task, given);
    }
    if (table->import.failed)
        return;
    add_to_step(table, owner->profiler_step, &record.timed);
    import_add(&table->import, &record);
}

static void describe_layout(struct prologue *prologue, const struct layout *layout)
{
    struct capture *capture = &prologue->capture;
    capture->lacks_calls = capture->lacks_other_tasks = capture->lacks_comm_tasks = true;
    capture->lacks_streams = layout->places[STREAM] == NO_COLUMN;
    capture->lacks_device_ids = layout->places[DEVICE] == NO_COLUMN;
    if (!layout->is_torch)
        return;
    struct record record;
    record_init(&record, RECORD_FRAMEWORK);
    record.framework.has_capture = true;
    prologue_add(prologue, &record);
}

static void read_file(struct table_import *table, const char *path, bool is_first)
{
    struct import *import = &table->import;
    struct rows rows;
    import->path = path;
    if (rows_open(&rows, import, is_first)) {
        if (is_first)
            describe_layout(&import->prologue, &rows.layout);
        while (rows_next(&rows))
            read_row(table, &rows);
        if (!rows.count)
            import_fail(import, "it has headings but no rows");
    }
    struct source *source = import_source(import, basename(path));
    source->decoded = true;
    source->records = rows.count;
    rows_close(&rows);
}

/* Nothing shows whether the last slice is there. */
static void check_slices(struct import *import, const char *const *paths, size_t count)
{
    size_t present = 0;
    while (present < count && slice_number(paths[present]) == (long)present)
        present++;
    if (present == count || slice_number(paths[0]) < 0)
        return;
    import->path = paths[present];
    import_note_missing(import, text_format(&import->texts.arena, "op_summary_slice_%zu", present)->bytes,
                        "that slice is missing, and its kernels with it");
}

static int by_start(const void *a, const void *b)
{
    const struct profiler_step *left = a, *right = b;
    if (left->start_ns != right->start_ns)
        return left->start_ns < right->start_ns ? -1 : 1;
    return left->number < right->number ? -1 : 1;
}

static void describe_steps(struct table_import *table)
{
    struct prologue *prologue = &table->import.prologue;
    for (size_t i = 0; i < table->steps.count; i++) {
        struct profiler_step *step = map_value_at(&table->steps, i);
        step->id = text_format(&table->import.texts.arena, "%" PRIu32, step->number);
        step->start_ns = step->task_start_ns = step->device_start_ns;
        step->task_end_ns = step->device_end_ns;
        step->duration_ns = step->device_end_ns - step->start_ns;
        *ARRAY_PUSH(prologue->profiler_steps) = *step;
    }
    if (table->steps.count)
        qsort(prologue->profiler_steps.items, table->steps.count, sizeof(struct profiler_step), by_start);
}

bool import_table(const char *const *paths, size_t count, bool is_one_of_many, struct stream_writer *writer)
{
    struct table_import table = {.steps = MAP_OF(struct profiler_step)};
    struct import *import = &table.import;
    import_begin(import, paths[0], FROM_TABLE);
    for (size_t i = 0; i < count && !import->failed; i++)
        read_file(&table, paths[i], i == 0);
    bool is_read = !import->failed;
    if (is_read) {
        if (table.kernels && !table.has_types)
            import->prologue.capture.level = 0;
        check_slices(import, paths, count);
        describe_steps(&table);
        import_close_window(import);
        describe_surroundings(import, is_one_of_many);
        stream_write_prologue(writer, &import->prologue);
        write_sorted_records(import->records, writer);
        import->records = NULL;
    }
    map_free(&table.steps);
    import_free(import);
    return is_read;
}
