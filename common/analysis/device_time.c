#include "common/analysis/device_time.h"

#include <stdlib.h>

#include "common/analysis/overlap.h"
#include "common/stream/device_clock.h"
#include "common/stream/device_states.h"

/*
 * How long a task may take to start before it is said to wait. On real devices nearly all start within 40 us
 * of their launch, or within 16 us of the task that they were queued behind.
 */
enum { LAUNCH_ALLOWANCE_NS = 100000, HANDOVER_ALLOWANCE_NS = 20000 };

/* More streams than this are not real, so their waits are forgotten. */
enum { WAIT_LIMIT = 1 << 17 };

const char *const use_names[] = {
    "Computing", "Exposed Communication", "Host Late", "Launch Latency", "Copies", "Device Wait"};

struct interval {
    int64_t start_ns, end_ns;
};

struct launched_span {
    int64_t start_ns, end_ns, launch_ns;
    uint32_t stream, thread;
};

typedef ARRAY(char) name_buffer;

struct work_names {
    const char *name, *kind, *torch_op;
};

struct sweep {
    uint32_t id;
    const struct device *device;
    int64_t explained_ns; /* all idle time before it has a cause */
    int64_t copying_until_ns;
    struct gap gap;                 /* what is known of the gap after the work so far */
    name_buffer latest;             /* the name of the work that ends last; empty before the first */
    struct launched_span outermost; /* of the tasks that only extend the span, the one that ends last */

    /* A collective's call begins long before it launches its first task, so it is held until that comes. */
    struct launched_span collective;
    name_buffer collective_name; /* empty if none is held */
    name_buffer collective_type, collective_operator;
    uint64_t collective_id;
};

struct device_time {
    const struct prologue *prologue;
    struct device_time_listener listener;
    struct overlap overlap;
    struct map sweeps; /* by device */
    struct map waits;  /* by device and stream, the wait that counts for the stream's next task */
};

int64_t on_device_clock(const struct device *device, int64_t host_ns)
{
    return host_ns ? MAX(1, MIN(host_ns - (host_time(device, host_ns) - host_ns), TIME_LIMIT - 1)) : 0;
}

static void pass_on_busy_time(void *context, const struct overlap_interval *interval)
{
    const struct device_time_listener *listener = context;
    if (listener->slice && (interval->kind == OVERLAP_COMPUTING || interval->kind == OVERLAP_EXPOSED)) {
        enum use use = interval->kind == OVERLAP_COMPUTING ? USE_COMPUTING : USE_COMMUNICATION;
        listener->slice(listener->context,
                        &(struct slice){interval->device, use, interval->start_ns, interval->end_ns});
    }
}

struct device_time *device_time_new(const struct prologue *prologue, struct device_time_listener listener)
{
    struct device_time *analysis = xmalloc(sizeof *analysis);
    *analysis = (struct device_time){.prologue = prologue,
                                     .listener = listener,
                                     .overlap = {.emit = pass_on_busy_time, .context = &analysis->listener},
                                     .sweeps = MAP_OF(struct sweep),
                                     .waits = MAP_OF(struct interval)};
    return analysis;
}

/* Gives a cause to the unexplained time before `until_ns`, if there is any. */
static void blame(const struct device_time *analysis, struct sweep *sweep, enum use use, int64_t until_ns)
{
    if (until_ns <= sweep->explained_ns)
        return;
    if (analysis->listener.slice)
        analysis->listener.slice(analysis->listener.context,
                                 &(struct slice){sweep->id, use, sweep->explained_ns, until_ns});
    sweep->gap.use_ns[use] += until_ns - sweep->explained_ns;
    sweep->explained_ns = until_ns;
}

static void blame_the_device(const struct device_time *analysis, struct sweep *sweep,
                             const struct launched_span *next, int64_t until_ns)
{
    int64_t due_ns = MAX(next->launch_ns + LAUNCH_ALLOWANCE_NS, sweep->explained_ns + HANDOVER_ALLOWANCE_NS);
    blame(analysis, sweep, USE_LAUNCH_LATENCY, MIN(due_ns, until_ns));
    blame(analysis, sweep, USE_DEVICE_WAIT, until_ns);
}

static void explain_time_before(const struct device_time *analysis, struct sweep *sweep,
                                const struct launched_span *next)
{
    if (next->start_ns <= sweep->explained_ns)
        return;
    blame(analysis, sweep, USE_COPIES, MIN(sweep->copying_until_ns, next->start_ns));
    blame(analysis, sweep, USE_HOST_LATE, MIN(next->launch_ns, next->start_ns));
    const struct interval *wait = map_find(&analysis->waits, sweep->id, next->stream);
    if (wait && wait->end_ns > sweep->explained_ns) {
        blame_the_device(analysis, sweep, next, wait->start_ns);
        blame(analysis, sweep, USE_DEVICE_WAIT, MIN(wait->end_ns, next->start_ns));
    }
    blame_the_device(analysis, sweep, next, next->start_ns);
}

static void set_name(name_buffer *buffer, const char *name)
{
    buffer->count = strlen(name) + 1;
    ARRAY_RESERVE(*buffer, buffer->count);
    memcpy(buffer->items, name, buffer->count);
}

static void add_work(const struct device_time *analysis, struct sweep *sweep,
                     const struct launched_span *work, struct work_names names)
{
    struct gap *gap = &sweep->gap;
    explain_time_before(analysis, sweep, work);
    if (analysis->listener.gap && sweep->latest.count && work->start_ns > gap->start_ns) {
        gap->end_ns = work->start_ns;
        gap->launch_ns = work->launch_ns;
        gap->thread = work->thread;
        gap->previous_name = sweep->latest.items;
        gap->next_name = names.name;
        gap->next_kind = names.kind;
        gap->next_operator = names.torch_op;
        analysis->listener.gap(analysis->listener.context, gap);
    }
    if (work->end_ns > gap->start_ns) {
        *gap = (struct gap){.device = sweep->id, .start_ns = work->end_ns};
        sweep->explained_ns = work->end_ns;
        set_name(&sweep->latest, names.name);
    }
}

static void release_collective(const struct device_time *analysis, struct sweep *sweep)
{
    if (sweep->collective_name.count)
        add_work(analysis, sweep, &sweep->collective,
                 (struct work_names){sweep->collective_name.items, sweep->collective_type.items,
                                     sweep->collective_operator.items});
    sweep->collective_name.count = 0;
}

/* Of a stream's waits, the one that takes most of the unexplained time is kept. */
static void add_wait(struct device_time *analysis, const struct sweep *sweep,
                     const struct launched_span *wait)
{
    if (analysis->waits.count == WAIT_LIMIT)
        map_free(&analysis->waits);
    struct interval *kept = map_insert(&analysis->waits, sweep->id, wait->stream, NULL);
    if (wait->end_ns - wait->start_ns >= kept->end_ns - MAX(kept->start_ns, sweep->explained_ns))
        *kept = (struct interval){wait->start_ns, wait->end_ns};
}

static void add_other_task(struct device_time *analysis, struct sweep *sweep, const struct task *task,
                           const struct launched_span *run)
{
    if (task->is_copy) {
        explain_time_before(analysis, sweep, run);
        sweep->copying_until_ns = MAX(sweep->copying_until_ns, run->end_ns);
    } else if (strcasestr(task->type->bytes, "WAIT")) {
        add_wait(analysis, sweep, run);
    }
    if (run->end_ns >= sweep->outermost.end_ns)
        sweep->outermost = *run;
}

static struct sweep *sweep_of(struct device_time *analysis, const struct timed *first)
{
    struct sweep *sweep = map_find(&analysis->sweeps, first->device, 0);
    if (!sweep) {
        sweep = state_of_device(&analysis->sweeps, first->device);
        *sweep = (struct sweep){.id = first->device,
                                .device = prologue_device(analysis->prologue, first->device),
                                .explained_ns = first->start_ns};
    }
    return sweep;
}

static struct launched_span span_of(const struct sweep *sweep, const struct record *record)
{
    bool is_task = record->type == RECORD_TASK;
    const struct origin *origin = is_task ? &record->task.origin : &record->comm_op.origin;
    return (struct launched_span){.start_ns = record->timed.start_ns,
                                  .end_ns = record->timed.start_ns + record->timed.duration_ns,
                                  .launch_ns = on_device_clock(sweep->device, origin->launch_ns),
                                  .stream = is_task ? record->task.stream : NONE,
                                  .thread = origin->thread};
}

static void note_collective_task(struct device_time *analysis, const struct record *record)
{
    struct sweep *sweep = map_find(&analysis->sweeps, record->timed.device, 0);
    if (!sweep || !sweep->collective_name.count || sweep->collective_id != record->task.comm_op ||
        sweep->collective.start_ns != record->timed.start_ns)
        return;
    struct launched_span first = span_of(sweep, record);
    sweep->collective.launch_ns = MAX(sweep->collective.launch_ns, first.launch_ns);
    sweep->collective.stream = first.stream;
    release_collective(analysis, sweep);
}

/* A stream from an older decoder has no correction of the clocks. */
static void check_clock(const struct sweep *sweep, const struct task *task)
{
    static bool has_warned;
    const struct device *device = sweep->device;
    if (has_warned || !device || device->clock_launches ||
        task->origin.call_ns <= host_time(device, task->start_ns))
        return;
    has_warned = true;
    warning("kernels start before their calls, and the stream has no correction of the clocks, so the host "
            "gets too much blame; decode the capture again");
}

void device_time_add(struct device_time *analysis, const struct record *record)
{
    if (record->type == RECORD_TASK && record->task.comm_op)
        note_collective_task(analysis, record);
    enum overlap_role role = overlap_role(record);
    if (role == ROLE_NONE)
        return;
    overlap_add(&analysis->overlap, record);
    struct sweep *sweep = sweep_of(analysis, &record->timed);
    release_collective(analysis, sweep);
    struct launched_span run = span_of(sweep, record);
    if (record->type == RECORD_COMM_OP) {
        sweep->collective = run;
        sweep->collective_id = record->comm_op.id;
        set_name(&sweep->collective_name, record->comm_op.name->bytes);
        set_name(&sweep->collective_type, record->comm_op.op_type->bytes);
        set_name(&sweep->collective_operator, record->comm_op.owner.torch_op->bytes);
    } else if (role == ROLE_BUSY) {
        const struct task *task = &record->task;
        check_clock(sweep, task);
        add_work(analysis, sweep, &run,
                 (struct work_names){task->name->bytes, task->name->bytes, task->owner.torch_op->bytes});
    } else {
        add_other_task(analysis, sweep, &record->task, &run);
    }
}

/* The span may end with a task that is no work. If nobody launched it, the device had nothing queued. */
static void explain_the_rest(const struct device_time *analysis, struct sweep *sweep)
{
    struct launched_span last = sweep->outermost;
    if (!last.launch_ns)
        last.launch_ns = last.start_ns;
    explain_time_before(analysis, sweep, &last);
    blame(analysis, sweep, USE_COPIES, sweep->copying_until_ns);
    blame(analysis, sweep, USE_DEVICE_WAIT, last.end_ns);
}

void device_time_finish(struct device_time *analysis)
{
    overlap_finish(&analysis->overlap);
    for (size_t i = 0; i < analysis->sweeps.count; i++) {
        struct sweep *sweep = map_value_at(&analysis->sweeps, i);
        release_collective(analysis, sweep);
        explain_the_rest(analysis, sweep);
        free(sweep->latest.items);
        free(sweep->collective_name.items);
        free(sweep->collective_type.items);
        free(sweep->collective_operator.items);
    }
    map_free(&analysis->sweeps);
    map_free(&analysis->waits);
    free(analysis);
}
