/* task_time: a row for each run of any task. */
#include "tools/prof-summary/reports/registry.h"

static void add(void *sheet, const struct record *record)
{
    const struct task *task = &record->task;
    /* Context 0 stands for a task that has contexts. */
    if (task->has_contexts || (task->context != NONE && task->context != 0))
        return;
    struct table *table = sheet_row(sheet);
    table_device(table, task->device);
    table_optional_text(table, task->kernel);
    table_optional_text(table, task->core->length ? task->core : task->type);
    table_u64(table, task->stream);
    table_u64(table, task->id);
    table_duration(table, task->duration_ns);
    table_time(table, task->start_ns);
    table_time(table, task->start_ns + task->duration_ns);
    table_end_row(table);
}

const struct report task_time_report = {
    .name = "task_time",
    .about = "each run of any device task",
    .reads = READS(RECORD_TASK),
    .detail =
        "Device_id,kernel_name,kernel_type,stream_id,task_id,task_time(us),task_start(us),task_stop(us)",
    .begin = begin_plain_report,
    .add = add,
    .end = end_plain_report,
};
