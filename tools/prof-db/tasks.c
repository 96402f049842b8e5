/*
 * TASK has a row for each run, but the tables that describe a task have one row for all replays of it. A
 * filter may have removed any of the runs, so each run writes the description, and the table keeps only the
 * first.
 */
#include "tools/prof-db/tasks.h"

#include <stdlib.h>

#include "common/analysis/core_counters.h"
#include "common/sort/sorter.h"
#include "tools/prof-db/description.h"
#include "tools/prof-db/host.h"

/* The globalTaskIds of annotations on a device start here, above those of all tasks. */
#define FIRST_MARK_TASK_ID (INT64_C(1) << 40)

/* MEMCPY_INFO has no primary key that would drop repeated rows, so write_copies sorts them and skips repeats.
 */
struct copy {
    struct sort_key key;
    int64_t bytes, direction;
};

void begin_tasks(struct db_export *export)
{
    const struct prologue *prologue = export->prologue;
    db_keep_first(export->tables[TABLE_OPERATORS]);
    db_keep_first(export->tables[TABLE_SCHEDULERS]);
    export->copies = sorter_new(sizeof(struct copy));
    export->plan = counter_plan_new(prologue);
    export->counter_name_ids = xcalloc(prologue->columns.count + 1, sizeof *export->counter_name_ids);
    for (size_t i = 0; i < prologue->columns.count; i++) {
        struct text *name = prologue->columns.items[i].name;
        export->counter_name_ids[i] = name->length > 0 ? text_id(export->strings, name) : -1;
    }
}

static void write_run(struct db_export *export, const struct task *task, int64_t type_id)
{
    struct db_table *table = export->tables[TABLE_TASKS];
    db_integer(table, task->start_ns);
    db_integer(table, task->start_ns + task->duration_ns);
    db_integer(table, task->device);
    db_integer(table, connection_id(&task->origin));
    db_integer(table, (int64_t)task->key);
    db_integer(table, export->prologue->capture.pid);
    db_integer(table, type_id);
    db_integer(table, task->context);
    db_integer(table, task->stream);
    db_integer(table, task->id);
    db_integer(table, task->origin.model);
    db_end_row(table);
}

static void write_tensors(struct db_export *export, struct db_table *table, const struct tensors *tensors)
{
    db_integer(table, known_text_id(export, tensors->formats));
    db_integer(table, known_text_id(export, tensors->types));
    db_integer(table,
               has_shapes(tensors) ? quoted_text_id(export->strings, tensors->shapes) : export->unknown_id);
}

static void write_operator(struct db_export *export, const struct task *task)
{
    struct db_table *table = export->tables[TABLE_OPERATORS];
    db_integer(table, text_id(export->strings, task->name));
    db_integer(table, (int64_t)task->key);
    db_integer(table, task->blocks);
    db_integer(table, task->mix_blocks);
    db_integer(table, known_text_id(export, task->core));
    db_integer(table, known_text_id(export, task->op_type));
    write_tensors(export, table, &task->tensors[TENSOR_INPUTS]);
    write_tensors(export, table, &task->tensors[TENSOR_OUTPUTS]);
    db_integer(table, text_id(export->strings, task->attributes));
    db_integer(table, known_text_id(export, task->state));
    db_integer(table, known_text_id(export, task->hf32));
    db_integer(table, known_text_id(export, task->grid_dim));
    db_integer(table, known_text_id(export, task->block_dim));
    db_end_row(table);
}

static void write_scheduler(struct db_export *export, const struct task *task)
{
    struct db_table *table = export->tables[TABLE_SCHEDULERS];
    db_integer(table, text_id(export->strings, task->name));
    db_integer(table, (int64_t)task->key);
    db_integer(table, known_text_id(export, task->core));
    db_integer(table, known_text_id(export, task->op_type));
    db_end_row(table);
}

static void write_counters(struct db_export *export, const struct task *task)
{
    struct db_table *table = export->tables[TABLE_COUNTERS];
    const double *values = counter_plan_evaluate(export->plan, task);
    for (size_t i = 0; i < export->prologue->columns.count; i++) {
        if (export->counter_name_ids[i] < 0)
            continue;
        db_integer(table, (int64_t)task->key);
        db_integer(table, export->counter_name_ids[i]);
        db_real(table, values[i]);
        db_end_row(table);
    }
}

void write_task(struct db_export *export, const struct task *task)
{
    write_run(export, task, known_text_id(export, task->type));
    if (task->schedules)
        write_scheduler(export, task);
    else if (task->is_operator)
        write_operator(export, task);
    if (task->has_counters)
        write_counters(export, task);
    if (task->is_copy && task->copy_direction->length > 0) {
        struct copy *copy = sorter_add(export->copies, task->key, 0, sizeof *copy);
        copy->bytes = (int64_t)task->copy_bytes;
        copy->direction = copy_direction_id(task->copy_direction);
    }
}

void write_device_mark(struct db_export *export, const struct mark *mark)
{
    struct task task = {
        .start_ns = mark->start_ns,
        .duration_ns = mark->duration_ns,
        .device = mark->device,
        .stream = mark->stream,
        .id = mark->task,
        .context = NONE,
        .key = (uint64_t)(FIRST_MARK_TASK_ID + export->device_mark_count++),
        .origin = {.connection = (uint64_t)mark_connection_id(mark), .model = NONE},
    };
    write_run(export, &task, string_id(export->strings, "MsTx"));
}

static void write_copies(struct db_export *export)
{
    struct db_table *table = export->tables[TABLE_COPIES];
    for (const struct copy *copy = sorter_peek(export->copies); copy;) {
        uint64_t key = copy->key.major;
        db_integer(table, (int64_t)key);
        db_integer(table, copy->bytes);
        db_integer(table, copy->direction);
        db_end_row(table);
        do
            sorter_drop(export->copies);
        while ((copy = sorter_peek(export->copies)) && copy->key.major == key);
    }
}

void finish_tasks(struct db_export *export)
{
    write_copies(export);
    sorter_free(export->copies);
    counter_plan_free(export->plan);
    free(export->counter_name_ids);
}
