#include "tools/prof-comm/job/digest_writer.h"

#include <stdlib.h>

#include "common/job/path_records.h"

static void write_sample(void *context, const struct digest_record *record)
{
    struct digest_writer *writer = context;
    if (writer->texts.arena.total > TEXT_LIMIT) /* a long stream keeps bringing new groups */
        text_pool_free(&writer->texts);
    digest_record_write(writer->stream, record, writer->now_ns, &writer->texts);
}

void digest_writer_start_capture(struct digest_writer *writer, const struct prologue *prologue)
{
    struct prologue kept = {
        .capture = prologue->capture, .devices = prologue->devices, .groups = prologue->groups};
    for (size_t i = 0; i < prologue->sources.count; i++)
        if (prologue->sources.items[i].lost_records || source_shifts_numbers(&prologue->sources.items[i]))
            *ARRAY_PUSH(kept.sources) = prologue->sources.items[i];
    stream_write_prologue(writer->stream, &kept);
    free(kept.sources.items);
    writer->now_ns = prologue->capture.start_ns;
    writer->digest = digest_new(write_sample, writer);
}

/* Numbers that differ from task to task, such as ids and counters, would be most of the digest. */
static void write_task(struct stream_writer *stream, const struct record *record)
{
    const struct task *task = &record->task;
    struct record brief;
    record_init(&brief, RECORD_TASK);
    brief.timed = record->timed;
    brief.task.name = task->name;
    brief.task.type = task->type;
    brief.task.op_type = task->op_type;
    brief.task.core = task->core;
    brief.task.stream = task->stream;
    brief.task.comm_op = task->comm_op;
    brief.task.origin = task->origin;
    brief.task.origin.connection = 0;
    brief.task.origin.call_ns = 0;
    brief.task.owner.profiler_step = task->owner.profiler_step;
    brief.task.recorded_ns = has_launch_of_recording(task) ? task->recorded_ns : 0;
    brief.task.computing = task->computing;
    brief.task.spanning = task->spanning;
    brief.task.has_contexts = task->has_contexts;
    brief.task.schedules = task->schedules;
    brief.task.is_copy = task->is_copy;
    stream_write(stream, &brief);
}

/* A collective's first task may come just before its comm_op record, or after it. */
static bool may_begin_collective(struct digest_writer *writer, const struct task *task)
{
    bool may_begin = task->comm_op != writer->latest_op || task->start_ns == writer->op_start_ns;
    writer->latest_op = task->comm_op;
    return may_begin;
}

void digest_writer_add(struct digest_writer *writer, const struct record *record)
{
    if (record->type == RECORD_ITERATION || record->timed.early)
        return;
    writer->now_ns = record->timed.start_ns;
    digest_add(writer->digest, record);
    if (record->type == RECORD_COMM_OP)
        writer->op_start_ns = record->timed.start_ns;
    if (record->type == RECORD_TASK &&
        (!is_inside_collective(&record->task) || may_begin_collective(writer, &record->task)))
        write_task(writer->stream, record);
    else if (record->type == RECORD_COMM_OP ||
             (record->type == RECORD_API && is_synchronization(&record->api)))
        stream_write(writer->stream, record);
}

void digest_writer_end_capture(struct digest_writer *writer)
{
    digest_finish(writer->digest);
}

void digest_writer_finish(struct digest_writer *writer)
{
    stream_finish(writer->stream);
    text_pool_free(&writer->texts);
}
