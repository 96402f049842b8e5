#include <inttypes.h>
#include <stdarg.h>

#include "tools/prof-generate/counters.h"
#include "tools/prof-generate/metadata.h"
#include "tools/prof-generate/runtime.h"

enum { TASK_ID_COUNT = 1 << 16 };

/* SplitMix64. */
uint64_t random_below(struct capture *capture, uint64_t limit)
{
    uint64_t z = capture->random += UINT64_C(0x9E3779B97F4A7C15);
    z = (z ^ z >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    z = (z ^ z >> 27) * UINT64_C(0x94D049BB133111EB);
    return (z ^ z >> 31) % limit;
}

int64_t advance_host_time(struct capture *capture, int64_t time)
{
    int64_t before = capture->now;
    capture->now += (time + 9) / 10 * 10;
    return before;
}

void write_truth(const struct capture *capture, const char *format, ...)
{
    FILE *truth = capture->options->truth;
    if (!truth)
        return;
    va_list arguments;
    va_start(arguments, format);
    fputc('{', truth);
    vfprintf(truth, format, arguments);
    fprintf(truth, ",\"rank\":%u}\n", capture->rank);
    va_end(arguments);
}

struct task new_task(struct capture *capture, struct stream *stream, enum task_type type)
{
    struct task task = {.stream = stream, .type = type, .model = NONE};
    if (capture->platform->log == LOG_STARS_WIDE) {
        /* The ids start just below 2^16, so that every capture has some on either side of it. */
        task.id = TASK_ID_COUNT - 16 + stream->device->next_wide_task++;
        return task;
    }
    task.id = stream->next_task++;
    task.batch = stream->batch;
    if (stream->next_task == TASK_ID_COUNT) {
        stream->next_task = 0;
        stream->batch++;
        stream->flip_due = true;
    }
    return task;
}

static void flip_if_due(struct capture *capture, struct stream *stream)
{
    if (!stream->flip_due || stream->next_task != stream->flip_id)
        return;
    stream->flip_due = false;
    stream->wraps++;
    struct task flip = new_task(capture, stream, FLIP_TASK);
    host_task(capture, &flip);
    advance_host_time(capture, 100);

    int64_t start = next_start(capture, stream);
    stream->free_at = round_up_to_unit(capture, start + SHORT_TASK);
    log_run(capture, &flip, (struct span){start, stream->free_at});
    log_flip(capture, stream, &flip, round_up_to_unit(capture, start + SHORT_TASK / 2));
    write_truth(capture, "\"type\":\"flip\",\"device\":%u,\"stream\":%u,\"id\":%u,\"start_ns\":%" PRId64,
                stream->device->id, stream->id, flip.id, start);
}

struct task submit(struct capture *capture, struct stream *stream, enum task_type type, const struct op *op,
                   uint32_t model, int64_t call)
{
    advance_host_time(capture, 1 * US);
    flush_device(capture, stream->device, call);
    flip_if_due(capture, stream);
    struct task task = new_task(capture, stream, type);
    task.op = op;
    task.model = model;
    task.call = call;
    host_task(capture, &task);
    return task;
}

static enum task_type kernel_type(const struct capture *capture, enum core core)
{
    if (core == AI_CPU || core == COMMUNICATION)
        return KERNEL_AICPU;
    if (core == CUBE || capture->platform->vector_cores <= 1)
        return KERNEL_AICORE;
    return core == VECTOR ? KERNEL_AIVEC : core == MIX_CUBE ? KERNEL_MIX_AIC : KERNEL_MIX_AIV;
}

struct task submit_kernel(struct capture *capture, struct stream *stream, const struct op *op, uint32_t model)
{
    int64_t begin = advance_host_time(capture, 1 * US);
    struct task task = submit(capture, stream, kernel_type(capture, op->core), op, model, begin);
    advance_host_time(capture, 1 * US + 10 * (int64_t)random_below(capture, 200));
    host_describe(capture, &task);
    host_call(capture, NODE, "launch", op->name, begin);
    advance_host_time(capture, 500);
    return task;
}

struct task submit_captured(struct capture *capture, struct stream *stream, const struct op *op,
                            uint32_t model)
{
    int64_t begin = advance_host_time(capture, 1 * US);
    struct task task = submit(capture, stream, kernel_type(capture, op->core), op, model, begin);
    host_describe_captured(capture, &task);
    advance_host_time(capture, 1 * US);
    host_call(capture, ACL, "aclrtLaunchKernel", NULL, begin);
    advance_host_time(capture, 500);
    return task;
}

/* A call that does nothing but launch one task. */
static struct task call_for_task(struct capture *capture, enum level level, const char *api,
                                 struct stream *stream, enum task_type type, uint32_t model)
{
    int64_t begin = advance_host_time(capture, 500);
    struct task task = submit(capture, stream, type, NULL, model, begin);
    advance_host_time(capture, 1 * US);
    host_call(capture, level, api, NULL, begin);
    advance_host_time(capture, 500);
    return task;
}

struct task submit_mark(struct capture *capture, struct stream *stream, uint32_t model, enum mark_tag tag)
{
    struct task task = tag == MSTX_MARK || tag == MSTX_RANGE
                           ? call_for_task(capture, ACL, "aclrtProfTrace", stream, PROFILER_TRACE_EX, model)
                           : call_for_task(capture, NODE, "step_info", stream, PROFILER_TRACE_EX, model);
    task.mark_tag = tag;
    return task;
}

int64_t next_start(const struct capture *capture, const struct stream *stream)
{
    return round_up_to_unit(capture, MAX(stream->free_at + TASK_GAP, capture->now + LAUNCH_LATENCY));
}

static void tell_run(const struct capture *capture, const struct task *task, struct span run)
{
    const char *type = task->type == FFTS_PLUS ? "AI_CORE" : task_type_name(task->type); /* the device's */
    write_truth(capture,
                "\"type\":\"task\",\"name\":\"%s\",\"device\":%u,\"stream\":%u,\"id\":%u,\"batch\":%u,"
                "\"model\":%u,\"call_ns\":%" PRId64 ",\"start_ns\":%" PRId64 ",\"duration_ns\":%" PRId64,
                task->op ? task->op->name : type, task->stream->device->id, task->stream->id, task->id,
                task->batch, task->model, task->call, run.start, run.end - run.start);
}

void run_at(struct capture *capture, const struct task *task, struct span run)
{
    struct span whole = run;
    if (is_mixed(task) && capture->platform->log == LOG_STARS) {
        /* What users see of a mixed kernel is its context, which the task encloses. */
        whole = (struct span){run.start - 100, run.end + 100};
        log_context(capture, task, 0, task->type, run);
    }
    log_run(capture, task, whole);
    if (task->op)
        log_counters(capture, task, run);
    task->stream->free_at = MAX(task->stream->free_at, whole.end);
    tell_run(capture, task, run);
}

struct span run_for(struct capture *capture, const struct task *task, int64_t duration)
{
    int64_t start = next_start(capture, task->stream);
    struct span run = {start, round_up_to_unit(capture, start + duration)};
    run_at(capture, task, run);
    return run;
}

struct span run_kernel(struct capture *capture, const struct task *task)
{
    int64_t duration = task->op->duration + (int64_t)random_below(capture, (uint64_t)task->op->duration / 10);
    bool slow = capture->options->ranks > 1 && capture->rank == capture->options->slow_rank;
    return run_for(capture, task, slow ? duration + duration / 4 : duration);
}

int64_t run_mark(struct capture *capture, struct task *task, uint64_t index)
{
    int64_t time = round_up_to_unit(capture, run_for(capture, task, SHORT_TASK).start + SHORT_TASK / 2);
    task->mark_index = index;
    log_mark(capture, task, time);
    return time;
}

struct task call_operator(struct capture *capture, struct stream *stream, const struct op *op)
{
    char api[128];
    snprintf(api, sizeof api, "aclnn%sGetWorkspaceSize", op->type);
    host_call(capture, ACL, api, NULL,
              advance_host_time(capture, 2 * US + 10 * (int64_t)random_below(capture, 100)));
    advance_host_time(capture, 500);

    snprintf(api, sizeof api, "aclnn%s", op->type);
    int64_t begin = advance_host_time(capture, 1 * US);
    struct task task = submit_kernel(capture, stream, op, NONE);
    host_call(capture, ACL, api, NULL, begin);
    advance_host_time(capture, 1 * US);
    return task;
}

void launch(struct capture *capture, struct stream *stream, const struct op *op)
{
    struct task task = call_operator(capture, stream, op);
    run_kernel(capture, &task);
}

void copy(struct capture *capture, struct stream *stream, uint64_t bytes, bool to_device)
{
    int64_t begin = advance_host_time(capture, 1 * US);
    struct task task = submit(capture, stream, MEMCPY_ASYNC, NULL, NONE, begin);
    uint8_t record[COMPACT_SIZE] = {0};
    put(record, 24, 8, bytes);
    put(record, 32, 8, 64 << 20);
    put(record, 40, 2, to_device ? 1 : 2);
    if (capture->options->level > 0)
        host_record(capture, MEMCPY_INFO, record);
    advance_host_time(capture, 2 * US);
    host_call(capture, ACL, "aclrtMemcpyAsync", NULL, begin);
    advance_host_time(capture, 500);
    run_for(capture, &task, MAX((int64_t)bytes / 20, SHORT_TASK));
}

void wait_for(struct capture *capture, struct stream *waiter, struct stream *source)
{
    struct task record = call_for_task(capture, ACL, "aclrtRecordEvent", source, EVENT_RECORD, NONE);
    int64_t recorded = run_for(capture, &record, SHORT_TASK).end;
    struct task wait = call_for_task(capture, ACL, "aclrtStreamWaitEvent", waiter, EVENT_WAIT, NONE);
    run_for(capture, &wait, MAX(recorded - next_start(capture, waiter), SHORT_TASK));
}

void synchronize(struct capture *capture, const struct stream *stream)
{
    int64_t begin = advance_host_time(capture, MAX(stream->free_at - capture->now, 0) + 3 * US);
    host_call(capture, ACL, "aclrtSynchronizeStream", NULL, begin);
    advance_host_time(capture, 1 * US);
}

void destroy_stream(struct capture *capture, struct stream *stream)
{
    synchronize(capture, stream);
    if (capture->platform->log == LOG_STARS_WIDE)
        return;
    host_stream_end(capture, stream);
    log_flip(capture, stream, NULL, round_up_to_unit(capture, capture->now + 1 * US));
    advance_host_time(capture, 5 * US);
    *stream = (struct stream){.device = stream->device, .id = stream->id, .batch = stream->batch + 1};
}

void annotate(struct capture *capture, const char *message, int64_t begin)
{
    host_annotation(capture, ++capture->marks, message, begin);
    write_truth(capture,
                "\"type\":\"mark\",\"message\":\"%s\",\"start_ns\":%" PRId64 ",\"duration_ns\":%" PRId64,
                message, begin, capture->now - begin);
    advance_host_time(capture, 500);
}
