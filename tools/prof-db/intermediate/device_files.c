#include "tools/prof-db/intermediate/device_files.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/metrics/metrics.h"
#include "common/stream/record_sort.h"
#include "tools/prof-db/intermediate/raw_clocks.h"
#include "tools/prof-db/key_set.h"

/* The start and duration of a task that never ran, and the connection of one that the host did not report. */
enum { MISSING = -1 };

void device_files_init(struct device_files *files, const char *directory, const struct prologue *prologue,
                       const struct device *device)
{
    *files = (struct device_files){
        .prologue = prologue, .device = device, .folder.parent = directory, .described = EMPTY_KEY_SET};
    snprintf(files->folder.part, sizeof files->folder.part, "device_%" PRIu32, device->id);
}

static void open_task_files(struct device_files *files)
{
    files->tasks =
        database_table(folder_add(&files->folder, "ascend_task.db"), "AscendTask",
                       "model_id INTEGER, index_id INTEGER, stream_id INTEGER, task_id INTEGER, "
                       "context_id INTEGER, batch_id INTEGER, start_time NUMERIC, duration NUMERIC, "
                       "host_task_type TEXT, device_task_type TEXT, connection_id INTEGER");
    files->summary = folder_add(&files->folder, "ai_core_op_summary.db");
    /* The vendor declares task_type as INTEGER, although it is mostly a text. */
    files->task_times =
        database_table(files->summary, "task_time",
                       "task_id INTEGER, stream_id INTEGER, start_time INTEGER, duration_time INTEGER, "
                       "wait_time INTEGER, task_type INTEGER, index_id INTEGER, model_id INTEGER, "
                       "batch_id INTEGER, subtask_id INTEGER");
    /* The last two columns repeat block_num and mix_block_num under the names of older releases. */
    files->operators = database_table(
        files->summary, "ge_summary",
        "model_id INTEGER, task_id INTEGER, stream_id INTEGER, op_name TEXT, op_type TEXT, op_state TEXT, "
        "block_num INTEGER, mix_block_num INTEGER, task_type TEXT, tensor_num INTEGER, input_formats TEXT, "
        "input_data_types TEXT, input_shapes TEXT, output_formats TEXT, output_data_types TEXT, "
        "output_shapes TEXT, index_id INTEGER, timestamp TEXT, batch_id INTEGER, context_id INTEGER, "
        "op_flag TEXT, block_dim INTEGER, mix_block_dim INTEGER");
    db_require(files->operators);
}

static int64_t index_id(const struct task *task)
{
    return task->request == NONE ? MISSING : (int64_t)task->request;
}

static void write_host_type(struct db_table *table, const struct task *task)
{
    if (!task->launched)
        db_string(table, "UNKNOWN");
    else if (task->device_type->length > 0 && text_is(task->type, task->device_type->bytes))
        db_string(table, "FFTS_PLUS"); /* the only host type that the stream replaces with the device's */
    else
        db_text_or(table, task->type, "UNKNOWN");
}

static void write_device_type(struct db_table *table, const struct task *task)
{
    if (task->device_kind != NONE)
        db_integer(table, task->device_kind);
    else
        db_text_or(table, task->device_type, "UNKNOWN");
}

/* AscendTask and task_time have the same rows. */
static void write_times(struct device_files *files, const struct task *task, int64_t start, int64_t duration)
{
    struct db_table *table = files->tasks;
    db_integer(table, task->origin.model);
    db_integer(table, index_id(task));
    db_integer(table, task->stream);
    db_integer(table, task->id);
    db_integer(table, task->context);
    db_integer(table, task->batch);
    db_integer(table, start);
    db_integer(table, duration);
    write_host_type(table, task);
    write_device_type(table, task);
    db_integer(table, task->origin.connection ? (int64_t)task->origin.connection : MISSING);
    db_end_row(table);

    table = files->task_times;
    db_integer(table, task->id);
    db_integer(table, task->stream);
    db_integer(table, start);
    db_integer(table, duration);
    db_integer(table, 0); /* the vendor never fills wait_time */
    write_device_type(table, task);
    db_integer(table, index_id(task));
    db_integer(table, task->origin.model);
    db_integer(table, task->batch);
    db_integer(table, task->context);
    db_end_row(table);
}

static int64_t tensor_count(const struct tensors *tensors)
{
    int64_t count = tensors->types->length > 0;
    for (const char *c = tensors->types->bytes; *c; c++)
        count += *c == ';';
    return count;
}

static void write_tensors(struct device_files *files, const struct tensors *tensors)
{
    struct db_table *table = files->operators;
    db_text_or(table, tensors->formats, "N/A");
    db_text_or(table, tensors->types, "N/A");
    if (!has_shapes(tensors)) {
        db_string(table, "N/A");
        return;
    }
    size_t size = tensors->shapes->length + 2;
    char *quoted = arena_alloc(&files->scratch, size);
    quoted[0] = quoted[size - 1] = '"';
    memcpy(quoted + 1, tensors->shapes->bytes, size - 2);
    db_bytes(table, quoted, size);
    arena_clear(&files->scratch);
}

static void write_operator(struct device_files *files, const struct task *task)
{
    struct db_table *table = files->operators;
    const struct tensors *inputs = &task->tensors[TENSOR_INPUTS], *outputs = &task->tensors[TENSOR_OUTPUTS];
    int64_t recorded_ns = task->recorded_ns ? task->recorded_ns : task->origin.launch_ns;
    db_integer(table, task->origin.model);
    db_integer(table, task->id);
    db_integer(table, task->stream);
    db_text(table, task->name);
    db_text_or(table, task->op_type, "N/A");
    db_string(table, text_is(task->state, "dynamic") ? "1" : text_is(task->state, "static") ? "0" : "N/A");
    db_integer(table, task->blocks);
    db_integer(table, task->mix_blocks);
    db_text_or(table, task->core, "N/A");
    db_integer(table, tensor_count(inputs) + tensor_count(outputs));
    write_tensors(files, inputs);
    write_tensors(files, outputs);
    db_integer(table, index_id(task));
    db_integer(table, recorded_ns ? host_stamp(&files->prologue->capture, recorded_ns) : 0);
    db_integer(table, task->batch);
    db_integer(table, task->context);
    db_text_or(table, task->hf32, "N/A");
    db_integer(table, task->blocks);
    db_integer(table, task->mix_blocks);
    db_end_row(table);
}

static void write_launch(struct device_files *files, const struct launch *launch)
{
    const struct task task = {
        .name = launch->name,
        .type = launch->type,
        .stream = launch->stream,
        .id = launch->id,
        .batch = launch->batch,
        .context = launch->context,
        .origin = launch->origin,
        .request = launch->request,
        .launched = true,
        .device_type = &empty_text,
        .device_kind = NONE,
        .core = launch->core,
        .op_type = launch->op_type,
        .state = launch->state,
        .hf32 = launch->hf32,
        .blocks = launch->blocks,
        .mix_blocks = launch->mix_blocks,
        .tensors = {launch->tensors[TENSOR_INPUTS], launch->tensors[TENSOR_OUTPUTS]},
    };
    write_times(files, &task, MISSING, MISSING);
    if (launch->is_operator && (!launch->key || key_set_add(&files->described, launch->key)))
        write_operator(files, &task);
}

/* A device that logged no run gets no task files, so the launches before the first run have to wait. */
void device_files_add_launch(struct device_files *files, const struct record *record)
{
    if (files->tasks) {
        write_launch(files, &record->launch);
        return;
    }
    if (!files->waiting)
        files->waiting = sorter_new(0);
    sorter_add_record(files->waiting, 0, 0, record);
}

static void write_waiting_launches(struct device_files *files)
{
    struct arena arena = {0};
    for (const void *item; files->waiting && (item = sorter_next(files->waiting));) {
        struct record record;
        sorter_read_record(item, &record, &arena);
        write_launch(files, &record.launch);
        arena_clear(&arena);
    }
    arena_free(&arena);
}

void device_files_add_task(struct device_files *files, const struct task *task, const double *counters)
{
    if (!files->tasks) {
        open_task_files(files);
        write_waiting_launches(files);
    }
    write_times(files, task, monotonic_ns(files->device, task->start_ns), task->duration_ns);
    /* A filter may have removed any of a task's runs, so `run` cannot tell which is the first. */
    if (task->is_operator && key_set_add(&files->described, task->key))
        write_operator(files, task);
    if (counters) {
        if (!files->metrics)
            files->metrics = core_metrics_new(files->summary, files->prologue, files->device);
        core_metrics_add(files->metrics, task, counters);
    }
}

static void write_value(struct db_table *table, const struct sample *sample, const char *name)
{
    const struct cell *cell = sample_value(sample, name);
    if (!cell)
        db_null(table);
    else if (cell->kind == CELL_TEXT)
        db_text(table, cell->text);
    else if (cell->kind == CELL_REAL)
        db_real(table, cell->real);
    else
        db_integer(table, cell->integer);
}

void device_files_add_hbm(struct device_files *files, const struct sample *sample)
{
    if (!files->hbm_counts) {
        struct database *database = folder_add(&files->folder, "hbm.db");
        files->hbm_counts = database_table(
            database, "HBMOriginalData",
            "device_id INT, replayid INT, timestamp REAL, counts INT, event_type TEXT, hbmid INT");
        files->hbm_rates =
            database_table(database, "HBMbwData",
                           "device_id INT, timestamp REAL, bandwidth REAL, hbmid INT, event_type TEXT");
    }
    struct db_table *table = files->hbm_counts;
    db_integer(table, sample->device);
    db_integer(table, 0);
    db_real(table, (double)sample->start_ns);
    write_value(table, sample, "transfers");
    write_value(table, sample, "direction");
    write_value(table, sample, "stack");
    db_end_row(table);

    table = files->hbm_rates;
    db_integer(table, sample->device);
    db_real(table, (double)sample->start_ns);
    write_value(table, sample, "bandwidth");
    write_value(table, sample, "stack");
    write_value(table, sample, "direction");
    db_end_row(table);
}

void device_files_close(struct device_files *files)
{
    free(files->metrics);
    folder_close(&files->folder);
    sorter_free(files->waiting);
    map_free(&files->described);
    arena_free(&files->scratch);
}
