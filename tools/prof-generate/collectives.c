#include <inttypes.h>
#include <string.h>

#include "tools/prof-generate/collectives.h"
#include "tools/prof-generate/metadata.h"

enum link { ON_CHIP = 0, HCCS = 1, ROCE = 3, NO_LINK = -1 };
enum transport { BY_SDMA = 0, BY_RDMA = 1, BY_LOCAL = 2 };
enum rdma_type { SEND_NOTIFY = 0, SEND_PAYLOAD = 1, NO_RDMA = -1 };
enum { FP16 = 3, LONE_GROUP_SIZE = 4 };
enum { OPERATOR_RECORD = 10, WRAP_RECORD = 11, FIRST_OR_LAST_RECORD = 12, COMM_TASK_RECORD = 13 };

/* What one task of a collective does. */
struct task_plan {
    const char *name;
    enum task_type type;
    enum transport transport;
    enum link link;
    enum rdma_type rdma;
    int64_t bytes_per_ns; /* 0: it takes SHORT_TASK */
    bool awaits_peers;
    bool on_side_plane;
};

static const struct task_plan sdma_tasks[] = {
    {"Notify_Record", NOTIFY_RECORD, BY_SDMA, NO_LINK, NO_RDMA, 0, false, false},
    {"Memcpy", MEMCPY_ASYNC, BY_SDMA, ON_CHIP, NO_RDMA, 200, false, true},
    {"Notify_Wait", NOTIFY_WAIT, BY_LOCAL, NO_LINK, NO_RDMA, 0, true, false},
    {"Reduce_Inline", MEMCPY_ASYNC, BY_SDMA, HCCS, NO_RDMA, 20, false, false},
    {"Notify_Wait", NOTIFY_WAIT, BY_LOCAL, NO_LINK, NO_RDMA, 0, false, false},
    {"Memcpy", MEMCPY_ASYNC, BY_SDMA, HCCS, NO_RDMA, 25, false, false},
    {0},
};

static const struct task_plan rdma_tasks[] = {
    {"Notify_Wait", NOTIFY_WAIT, BY_LOCAL, NO_LINK, NO_RDMA, 0, true, false},
    {"RDMASend", RDMA_SEND, BY_RDMA, ROCE, SEND_PAYLOAD, 0, false, false},
    {"RDMASend", RDMA_SEND, BY_RDMA, ROCE, SEND_NOTIFY, 0, false, false},
    {"Notify_Wait", NOTIFY_WAIT, BY_LOCAL, NO_LINK, NO_RDMA, 10, false, false},
    {"RDMASend", RDMA_SEND, BY_RDMA, ROCE, SEND_NOTIFY, 0, false, false},
    {"Notify_Wait", NOTIFY_WAIT, BY_LOCAL, NO_LINK, NO_RDMA, 0, false, false},
    {0},
};

static const struct task_plan kernel_tasks[] = {
    {"AllReduceAivKernel", KERNEL_AIVEC, BY_SDMA, HCCS, NO_RDMA, 20, false, false},
    {0},
};

/* What the caller's stream does while an AI CPU kernel works. */
static const struct task_plan handover_tasks[] = {
    {"Notify_Record", NOTIFY_RECORD, BY_SDMA, NO_LINK, NO_RDMA, 0, false, false},
    {"Notify_Wait", NOTIFY_WAIT, BY_LOCAL, NO_LINK, NO_RDMA, 0, false, false},
};

static const struct op server_kernel = {"allreduceAicpuKernel", "allreduceAicpuKernel", COMMUNICATION,
                                        .blocks = 1};
static const struct op fused_server_kernel = {"MatmulAllReduceAicpuKernel", "MatmulAllReduceAicpu", AI_CPU,
                                              .blocks = 1};
static const struct op fused_kernel = {"MatmulAllReduce", "MatmulAllReduce", MIX_CUBE, .blocks = 8};

static const struct task_plan *task_plans_of(const struct collective *collective)
{
    return collective->kind == RDMA            ? rdma_tasks
           : collective->kind == VECTOR_KERNEL ? kernel_tasks
                                               : sdma_tasks;
}

static uint32_t task_count(const struct collective *collective)
{
    uint32_t count = 0;
    while (task_plans_of(collective)[count].name)
        count++;
    return count;
}

static uint32_t group_size(const struct capture *capture)
{
    return capture->options->ranks > 1 ? capture->options->ranks : LONE_GROUP_SIZE;
}

/* Each rank reads from the next one. */
static uint32_t remote_rank(const struct capture *capture, const struct task_plan *plan)
{
    return plan->link == ON_CHIP ? capture->rank : (capture->rank + 1) % group_size(capture);
}

static uint64_t task_bytes(const struct collective *collective, const struct task_plan *plan)
{
    return plan->link == NO_LINK ? 0 : plan->rdma == SEND_NOTIFY ? 4 : collective->bytes;
}

struct group new_group(struct device *device, const char *name, uint32_t first_stream)
{
    return (struct group){.name = name,
                          .side = {.device = device, .id = first_stream},
                          .server = {.device = device, .id = first_stream + 1},
                          .issued = {.device = device, .id = first_stream + 2, .next_task = 65525}};
}

void announce_group(struct capture *capture, const struct group *group)
{
    uint8_t record[ADDITIONAL_SIZE] = {0};
    put(record, 24, 8, name_hash(capture, group->name));
    put(record, 32, 4, group_size(capture));
    put(record, 36, 4, capture->rank);
    put(record, 40, 4, capture->rank);
    put(record, 44, 4, group->server.id);
    put(record, 48, 4, 1);
    put(record, 52, 4, group->issued.id);
    host_record(capture, MC2_COMM_INFO, record);
}

/* The first 36 bytes, which a task's description on the host and on the device share. */
static void put_comm_task(struct capture *capture, uint8_t *to, const struct collective *collective,
                          const struct task_plan *plan)
{
    put(to, 0, 8, name_hash(capture, plan->name));
    put(to, 16, 8, name_hash(capture, collective->group->name));
    put(to, 24, 4, capture->rank);
    put(to, 28, 4, remote_rank(capture, plan));
    put(to, 32, 4, group_size(capture));
}

static void put_operator(struct capture *capture, uint8_t *record, const struct collective *collective)
{
    put(record, 25, 1, FP16);
    put(record, 26, 8, name_hash(capture, "MESH-RING"));
    put(record, 34, 8, collective->bytes / 2);
    put(record, 42, 8, name_hash(capture, collective->group->name));
}

static void describe_comm_task(struct capture *capture, const struct collective *collective,
                               const struct task_plan *plan, uint32_t plane, uint32_t context)
{
    if (capture->options->level == 0)
        return;
    uint8_t record[ADDITIONAL_SIZE] = {0};
    put_comm_task(capture, record + HEAD_SIZE, collective, plan);
    put(record, 64, 4, plane);
    put(record, 68, 4, context);
    put(record, 72, 8, plan->link == NO_LINK ? 7 : UINT64_MAX);
    put(record, 112, 8, task_bytes(collective, plan));
    put(record, 124, 4, strcmp(plan->name, "Reduce_Inline") ? NONE : FP16);
    put(record, 128, 4, (uint32_t)plan->link);
    put(record, 132, 4, plan->transport);
    put(record, 136, 4, (uint32_t)plan->rdma);
    host_record(capture, HCCL_INFO, record);
}

static struct task submit_comm_task(struct capture *capture, const struct collective *collective,
                                    const struct task_plan *plan, const struct task *caller)
{
    int64_t begin = advance_host_time(capture, 200);
    struct stream *stream = plan->on_side_plane ? &collective->group->side : caller->stream;
    uint32_t caller_thread = capture->thread;
    if (plan->on_side_plane && collective->worker)
        capture->thread = collective->worker;
    struct task task = submit(capture, stream, plan->type, NULL, caller->model, caller->call);
    describe_comm_task(capture, collective, plan, plan->on_side_plane, NONE);
    advance_host_time(capture, 200);
    host_call(capture, HCCL, plan->on_side_plane ? "slave" : "master", plan->name, begin);
    capture->thread = caller_thread;
    advance_host_time(capture, 200);
    return task;
}

static struct task submit_sub_tasks(struct capture *capture, const struct collective *collective,
                                    const struct task *caller)
{
    int64_t begin = advance_host_time(capture, 200);
    struct task task = submit(capture, caller->stream, FFTS_PLUS, NULL, caller->model, caller->call);
    uint8_t range[ADDITIONAL_SIZE] = {0};
    put(range, 32, 4, 2);
    put(range, 40, 4, task_count(collective) - 1);
    host_record(capture, CONTEXT_RANGE, range);

    bool unaging = capture->unaging;
    capture->unaging = true;
    for (uint32_t i = 0; i < task_count(collective); i++)
        describe_comm_task(capture, collective, &sdma_tasks[i], !sdma_tasks[i].on_side_plane, i);
    capture->unaging = unaging;

    advance_host_time(capture, 2 * US);
    host_call(capture, HCCL, "master", "Launch_Ffts", begin);
    return task;
}

static void name_worker(struct capture *capture, uint32_t worker)
{
    uint8_t record[ADDITIONAL_SIZE] = {0};
    put(record, 24, 4, 1);
    put(record, 28, 4, worker);
    host_record(capture, MULTI_THREAD, record);
}

static void end_launch(struct capture *capture, const struct collective *collective, int64_t begin)
{
    const struct op op = {collective->name, collective->name, COMMUNICATION, .blocks = 0};
    uint8_t record[COMPACT_SIZE] = {0};
    advance_host_time(capture, 1 * US);
    host_describe(capture, &(struct task){.type = FFTS_PLUS, .op = &op});
    put_operator(capture, record, collective);
    host_record(capture, HCCL_OP_INFO, record);
    host_call(capture, NODE, "launch", collective->name, begin);
}

void submit_collective(struct capture *capture, struct collective *collective, struct stream *stream,
                       uint32_t model)
{
    struct group *group = collective->group;
    struct task *tasks = collective->tasks;
    if (collective->kind == SUB_TASKS && capture->platform->number != 5)
        collective->kind = PLAIN;
    if (collective->kind == FUSED) {
        collective->index = group->fused++;
        tasks[0] = submit_kernel(capture, stream, &fused_kernel, model);
        tasks[1] = submit_kernel(capture, &group->server, &fused_server_kernel, model);
        return;
    }

    const struct task caller = {.stream = stream, .model = model, .call = advance_host_time(capture, 1 * US)};
    collective->index = group->launched++;
    if (collective->kind == SUB_TASKS) {
        tasks[0] = submit_sub_tasks(capture, collective, &caller);
    } else if (collective->kind == AI_CPU_ISSUED) {
        tasks[0] = submit_comm_task(capture, collective, &handover_tasks[0], &caller);
        tasks[1] = submit_kernel(capture, &group->server, &server_kernel, model);
        tasks[2] = submit_comm_task(capture, collective, &handover_tasks[1], &caller);
    } else {
        for (uint32_t i = 0; i < task_count(collective); i++)
            tasks[i] = submit_comm_task(capture, collective, &task_plans_of(collective)[i], &caller);
    }
    if (collective->worker)
        name_worker(capture, collective->worker);
    end_launch(capture, collective, caller.call);
}

/* The time at which every rank has reached the wait that this one reaches at `time`. */
static int64_t all_arrived(struct capture *capture, int64_t time)
{
    if (capture->rank == capture->options->slow_rank)
        *ARRAY_PUSH(capture->job->slow_arrivals) = time;
    int64_t last = capture->job->slow_arrivals.items[capture->arrivals++];
    return MAX(time, last);
}

static struct span comm_task_span(struct capture *capture, const struct collective *collective,
                                  const struct task_plan *plan, int64_t start)
{
    int64_t end =
        start + MAX(SHORT_TASK, plan->bytes_per_ns ? (int64_t)collective->bytes / plan->bytes_per_ns : 0);
    return (struct span){
        start, round_up_to_unit(capture, plan->awaits_peers ? all_arrived(capture, start) + PEER_WAIT : end)};
}

static void report_from_device(struct capture *capture, struct device *device, uint32_t type, int64_t time,
                               uint8_t *record)
{
    put_head(record, AI_CPU_LEVEL, type, ADDITIONAL_SIZE - HEAD_SIZE, device_tick(capture, time));
    queue_record(device, "aicpu.data", time, record, ADDITIONAL_SIZE, NO_SEQUENCE);
}

static void report_first_or_last(struct capture *capture, const struct task *server, const struct task *task,
                                 bool last, int64_t time)
{
    uint8_t record[ADDITIONAL_SIZE] = {0};
    put(record, 24, 2, server->stream->id);
    put(record, 26, 2, server->id);
    put(record, 28, 2, task->stream->id);
    put(record, 30, 2, task->id);
    put(record, 32, 2, last);
    report_from_device(capture, task->stream->device, FIRST_OR_LAST_RECORD, time, record);
}

static void report_wrap_if_due(struct capture *capture, struct stream *stream, int64_t time)
{
    if (!stream->flip_due)
        return;
    stream->flip_due = false;
    uint8_t record[ADDITIONAL_SIZE] = {0};
    put(record, 24, 2, stream->id);
    put(record, 28, 4, ++stream->wraps);
    report_from_device(capture, stream->device, WRAP_RECORD, time, record);
}

static struct task issue_comm_task(struct capture *capture, const struct collective *collective,
                                   const struct task_plan *plan, enum task_type type, struct span run)
{
    report_wrap_if_due(capture, &collective->group->issued, run.start);
    struct task task = new_task(capture, &collective->group->issued, type);
    uint8_t record[ADDITIONAL_SIZE] = {0}, *slot = record + HEAD_SIZE;
    put_comm_task(capture, slot, collective, plan);
    put(slot, 48, 8, device_tick(capture, run.start));
    put(slot, 80, 8, task_bytes(collective, plan));
    put(slot, 88, 4, task.id);
    put(slot, 96, 2, task.stream->id);
    put(slot, 100, 2, 0xFFFF);
    put(slot, 102, 1, (uint8_t)plan->link);
    put(slot, 103, 1, plan->transport);
    put(slot, 104, 1, (uint8_t)plan->rdma);
    if (capture->options->level > 0)
        report_from_device(capture, task.stream->device, COMM_TASK_RECORD, run.start, record);
    log_run(capture, &task, run);
    return task;
}

/* Runs the AI CPU kernel from `start` until SHORT_TASK after its last task, and returns its end. */
static int64_t run_server(struct capture *capture, const struct collective *collective, int64_t start)
{
    const struct task *server = &collective->tasks[1];
    bool fused = collective->kind == FUSED;
    struct span run = {round_up_to_unit(capture, start + SHORT_TASK),
                       round_up_to_unit(capture, start + 2 * SHORT_TASK)};
    struct task task =
        issue_comm_task(capture, collective, &handover_tasks[1], fused ? FUSED_SERVER : NOTIFY_WAIT, run);
    if (!fused) {
        uint8_t record[ADDITIONAL_SIZE] = {0};
        put_operator(capture, record, collective);
        put(record, 50, 4, group_size(capture));
        put(record, 54, 2, server->stream->id);
        put(record, 56, 4, server->id);
        report_from_device(capture, server->stream->device, OPERATOR_RECORD, run.start, record);
        report_first_or_last(capture, server, &task, false, run.start);
    }
    for (const struct task_plan *plan = sdma_tasks; plan->name; plan++) {
        run = comm_task_span(capture, collective, plan, run.end);
        task = issue_comm_task(capture, collective, plan, plan->type, run);
    }
    if (!fused)
        report_first_or_last(capture, server, &task, true, run.start);
    int64_t end = round_up_to_unit(capture, run.end + SHORT_TASK);
    run_at(capture, server, (struct span){start, end});
    return end;
}

static int64_t run_comm_tasks(struct capture *capture, const struct collective *collective, int64_t start)
{
    struct span run = {.end = start};
    for (uint32_t i = 0; i < task_count(collective); i++) {
        const struct task_plan *plan = &task_plans_of(collective)[i];
        run = comm_task_span(capture, collective, plan, run.end);
        if (collective->kind == SUB_TASKS)
            log_context(capture, &collective->tasks[0], i, plan->type, run);
        else
            run_at(capture, &collective->tasks[i], run);
    }
    return run.end;
}

void run_collective(struct capture *capture, struct collective *collective)
{
    const struct task *tasks = collective->tasks;
    int64_t start = next_start(capture, tasks[0].stream), end;
    if (collective->kind == FUSED) {
        end = run_server(capture, collective, start);
        run_at(capture, &tasks[0], (struct span){start, end});
        /* The operator spans the tasks, not the kernel that issues them. */
        start = round_up_to_unit(capture, start + SHORT_TASK);
        end -= SHORT_TASK;
    } else if (collective->kind == AI_CPU_ISSUED) {
        int64_t handed_over = run_for(capture, &tasks[0], SHORT_TASK).end;
        end = round_up_to_unit(capture, run_server(capture, collective, handed_over) + SHORT_TASK);
        run_at(capture, &tasks[2], (struct span){handed_over, end});
    } else {
        end = run_comm_tasks(capture, collective, start);
        if (collective->kind == SUB_TASKS)
            run_at(capture, &tasks[0], (struct span){start - 100, end + 100});
    }
    write_truth(capture,
                "\"type\":\"comm_op\",\"name\":\"%s_%03u_%u_%u\",\"start_ns\":%" PRId64
                ",\"duration_ns\":%" PRId64,
                collective->kind == FUSED ? fused_server_kernel.name : collective->name,
                (unsigned)(name_hash(capture, collective->group->name) % 1000), collective->index,
                ++collective->runs, start, end - start);
}

void launch_collective(struct capture *capture, struct collective collective, struct stream *stream)
{
    /*
     * A flip task runs as soon as it is submitted, so in the middle of a collective it would overtake the
     * collective's tasks.
     */
    while (stream->flip_due || (uint16_t)stream->next_task > UINT16_MAX - 32) {
        struct task filler = submit(capture, stream, EVENT_RECORD, NULL, NONE, capture->now);
        run_for(capture, &filler, SHORT_TASK);
    }
    int64_t begin = capture->now;
    submit_collective(capture, &collective, stream, NONE);
    host_call(capture, ACL, collective.name, collective.name, begin);
    advance_host_time(capture, 1 * US);
    run_collective(capture, &collective);
}
