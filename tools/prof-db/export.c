#include "tools/prof-db/export.h"

#include <stdlib.h>

#include "tools/prof-db/torch/calls.h"
#include "tools/prof-db/torch/memory.h"
#include "tools/prof-db/vendor/collectives.h"
#include "tools/prof-db/vendor/description.h"
#include "tools/prof-db/vendor/host.h"
#include "tools/prof-db/vendor/tasks.h"

static void write_overlap(void *context, const struct overlap_interval *interval)
{
    struct db_export *export = context;
    struct db_table *table = export->tables[TABLE_OVERLAP];
    db_key(table, export->overlap_count++);
    db_integer(table, interval->device);
    db_integer(table, interval->start_ns);
    db_integer(table, interval->end_ns);
    db_integer(table, interval->kind);
    db_end_row(table);
}

struct db_export *db_export_new(const char *path, const struct prologue *prologue)
{
    struct db_export *export = xmalloc(sizeof *export);
    *export = (struct db_export){
        .prologue = prologue,
        .database = database_create(path),
        .overlap = {.emit = write_overlap, .context = export},
    };
    export->strings = strings_new(export->database);
    export->unknown_id = string_id(export->strings, "N/A");
    declare_tables(export);
    write_description(export->database, prologue);
    begin_tasks(export);
    export->samples = samples_begin(export->database, export->strings);
    export->torch_calls = torch_calls_new(export);
    export->torch_memory = torch_memory_new(export);
    return export;
}

void db_export_add(struct db_export *export, const struct record *record, const double *counters)
{
    if (record->type == RECORD_SAMPLE)
        samples_add(export->samples, &record->sample);
    if (record->timed.early)
        return;
    overlap_add(&export->overlap, record);
    switch (record->type) {
    case RECORD_API:
        write_call(export, &record->api);
        break;
    case RECORD_TASK:
        write_task(export, &record->task, counters);
        break;
    case RECORD_MARK:
        write_mark(export, &record->mark);
        break;
    case RECORD_DEVICE_MARK:
        write_device_mark(export, &record->mark);
        break;
    case RECORD_MEMORY:
        write_memory(export, &record->memory);
        if (export->prologue->frameworks.count > 0)
            torch_memory_add(export->torch_memory, record);
        break;
    case RECORD_COMM_OP:
        write_comm_op(export, &record->comm_op);
        break;
    case RECORD_COMM_TASK:
        write_comm_task(export, &record->comm_task);
        break;
    case RECORD_TORCH_OP:
        write_torch_op(export->torch_calls, &record->torch_op);
        break;
    case RECORD_ENQUEUE:
    case RECORD_DEQUEUE:
        write_queue_call(export->torch_calls, &record->enqueue, record->type == RECORD_DEQUEUE);
        break;
    case RECORD_PYTHON_CALL:
        write_python_call(export->torch_calls, &record->python_call);
        break;
    case RECORD_PYTHON_GC:
        write_python_gc(export->torch_calls, &record->python_gc);
        break;
    case RECORD_TORCH_MEMORY:
    case RECORD_TORCH_BLOCK:
        torch_memory_add(export->torch_memory, record);
        break;
    default:
        break;
    }
}

void db_export_finish(struct db_export *export)
{
    overlap_finish(&export->overlap);
    finish_tasks(export);
    torch_calls_free(export->torch_calls);
    torch_memory_finish(export->torch_memory);
    samples_finish(export->samples);
    strings_free(export->strings);
    database_close(export->database);
    free(export);
}
