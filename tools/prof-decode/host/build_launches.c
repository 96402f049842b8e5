/* Walks the calls and the details by time, and hands each detail to the call it lies in. */
#include "tools/prof-decode/host/build_launches.h"

#include <stdlib.h>

#include "tools/prof-decode/capture/raw_reader.h"
#include "tools/prof-decode/host/batches.h"
#include "tools/prof-decode/host/captured_graphs.h"
#include "tools/prof-decode/host/collective_tasks.h"
#include "tools/prof-decode/host/graphs.h"
#include "tools/prof-decode/host/operators.h"
#include "tools/prof-decode/host/task_kinds.h"
#include "tools/prof-decode/host/worker_threads.h"

/* Real captures stay far below these limits, which bound memory when a damaged call seems never to end. */
enum { DEPTH_LIMIT = 32, WAITING_LIMIT = 1 << 14 };

/* Idle threads are forgotten whenever the number of threads has grown by this many, and has doubled. */
enum { THREAD_SWEEP_STEP = 1024 };

struct thread {
    ARRAY(struct frame *) frames;                  /* outermost first */
    int64_t acl_end, model_end, communication_end; /* of the level's last call that opened a frame */
};

struct walk {
    struct host_reports *reports;
    struct map threads;
    struct map workers; /* struct callers, by the worker's thread */
    size_t threads_after_sweep;
    struct thread *last_thread;
    uint32_t last_thread_id;
    ARRAY(struct frame *) spare_frames;
    uint64_t connection;
    ARRAY(struct pending_launch) copies; /* the copies of one time stamp, waiting for a size */
    ARRAY(struct copy_detail) copy_sizes;
};

static struct thread *find_thread(struct walk *walk, uint32_t id)
{
    if (!walk->last_thread || walk->last_thread_id != id) {
        walk->last_thread = map_insert(&walk->threads, id, 0, NULL);
        walk->last_thread_id = id;
    }
    return walk->last_thread;
}

/* The innermost open call of a level among the first `depth`, or NULL. */
static struct frame *enclosing(const struct thread *thread, size_t depth, uint32_t level)
{
    while (depth--)
        if (thread->frames.items[depth]->kind->level == level)
            return thread->frames.items[depth];
    return NULL;
}

static void add_waiting_launches(struct walk *walk, const struct thread *thread, size_t index)
{
    struct frame *frame = thread->frames.items[index];
    if (!frame->launches.count)
        return;
    struct frame *node = enclosing(thread, index, LEVEL_NODE);
    if (frame->kind->level == LEVEL_NODE)
        node_add_launches(walk->reports, frame, node);
    else
        comm_tasks_add_launches(walk->reports, frame, node ? node : frame->served);
    frame->launches.count = frame->comm_tasks.count = frame->ranges.count = 0;
}

/* A worker's last call stays open until the worker's next record, which may come after its node has closed.
 */
static void dismiss_workers(struct walk *walk, struct frame *node)
{
    for (size_t i = 0; i < node->workers.count; i++) {
        const struct thread *worker = map_find(&walk->threads, node->workers.items[i], 0);
        for (size_t index = 0; worker && index < worker->frames.count; index++) {
            if (worker->frames.items[index]->served == node) {
                add_waiting_launches(walk, worker, index);
                worker->frames.items[index]->served = NULL;
            }
        }
    }
    node->workers.count = 0;
}

static void close_frame(struct walk *walk, struct thread *thread, size_t index)
{
    struct frame **frames = thread->frames.items;
    walk->reports->idle_operators += frames[index]->latest_operator && !frames[index]->has_tasks;
    if (frames[index]->workers.count)
        dismiss_workers(walk, frames[index]);
    /* An inner call that outlasts its node must still hand its comm tasks over to it. */
    for (size_t inner = thread->frames.count; inner-- > index;)
        if (inner == index ||
            (frames[index]->kind->level == LEVEL_NODE && frames[inner]->kind->level == LEVEL_COMMUNICATION))
            add_waiting_launches(walk, thread, inner);
    if (frames[index]->has_comm_tasks || frames[index]->has_collective_info)
        node_add_collective(walk->reports, frames[index]);
    *ARRAY_PUSH(walk->spare_frames) = frames[index];
    for (thread->frames.count--; index < thread->frames.count; index++)
        frames[index] = frames[index + 1];
}

static void close_before(struct walk *walk, struct thread *thread, int64_t time_ns)
{
    for (size_t index = thread->frames.count; index--;)
        if (thread->frames.items[index]->end_ns < time_ns)
            close_frame(walk, thread, index);
}

/* A thread that has ended would keep its last call open, with all that waits in it. */
static void forget_idle_threads(struct walk *walk, int64_t now_ns)
{
    if (walk->threads.count < 2 * walk->threads_after_sweep + THREAD_SWEEP_STEP)
        return;
    for (size_t i = 0; i < walk->threads.count; i++)
        close_before(walk, map_value_at(&walk->threads, i), now_ns);
    for (size_t i = walk->threads.count; i--;) {
        struct thread *thread = map_value_at(&walk->threads, i);
        if (thread->frames.count ||
            MAX(thread->acl_end, MAX(thread->model_end, thread->communication_end)) > now_ns)
            continue;
        free(thread->frames.items);
        map_remove(&walk->threads, map_key_at(&walk->threads, i)[0], 0);
    }
    walk->threads_after_sweep = walk->threads.count;
    walk->last_thread = NULL;
}

/*
 * Whether details can belong to this call. They can belong to every node call, and to the outermost call
 * at the ACL, model and communication levels.
 */
static bool opens_frame(struct thread *thread, const struct call *call, uint32_t level)
{
    int64_t *last_end = level == LEVEL_ACL             ? &thread->acl_end
                        : level == LEVEL_MODEL         ? &thread->model_end
                        : level == LEVEL_COMMUNICATION ? &thread->communication_end
                                                       : NULL;
    if (call_begin(call) == call_end(call) || (last_end ? call_begin(call) < *last_end : level != LEVEL_NODE))
        return false;
    if (last_end)
        *last_end = call_end(call);
    return true;
}

static struct frame *new_frame(struct walk *walk)
{
    if (!walk->spare_frames.count)
        return xcalloc(1, sizeof(struct frame));
    struct frame *frame = walk->spare_frames.items[--walk->spare_frames.count];
    frame->members.count = frame->contexts.count = frame->comm_tasks.count = frame->ranges.count = 0;
    frame->latest_operator = frame->latest_tensors = frame->latest_contexts = 0;
    frame->attributes = NULL;
    frame->served = NULL;
    frame->has_collective_info = frame->has_comm_tasks = frame->has_tasks = false;
    return frame;
}

static uint32_t take_request(struct calls *calls)
{
    const struct call_request *request = sorter_next(calls->requests);
    return (uint32_t)request->id;
}

/* The thread's innermost node call that lasts until `end_ns`, or NULL. */
static struct frame *node_until(const struct walk *walk, uint32_t thread_id, int64_t end_ns)
{
    const struct thread *thread = map_find(&walk->threads, thread_id, 0);
    for (size_t depth = thread ? thread->frames.count : 0; depth--;) {
        struct frame *frame = thread->frames.items[depth];
        if (frame->kind->level == LEVEL_NODE && frame->end_ns >= end_ns)
            return frame;
    }
    return NULL;
}

/* If several callers of a worker are in node calls, a collective's name decides, and then the later begin. */
static bool is_likelier(const struct frame *node, const struct frame *other)
{
    bool is_collective = text_starts_with(node->item, "hcom");
    return is_collective != text_starts_with(other->item, "hcom") ? is_collective
                                                                  : node->begin_ns > other->begin_ns;
}

/* Ties a communication call of a worker thread to the node call of its caller that contains it. */
static void serve_caller(struct walk *walk, struct frame *call)
{
    const struct callers *callers = map_find(&walk->workers, call->thread, 0);
    for (size_t i = 0; callers && i < callers->count; i++) {
        struct frame *node = node_until(walk, callers->threads[i], call->end_ns);
        if (node && (!call->served || is_likelier(node, call->served)))
            call->served = node;
    }
    if (!call->served)
        return;
    for (size_t i = 0; i < call->served->workers.count; i++)
        if (call->served->workers.items[i] == call->thread)
            return;
    *ARRAY_PUSH(call->served->workers) = call->thread;
}

static void open_call(struct walk *walk, const struct call *call, int64_t next_detail_ns)
{
    const struct call_kind *kind = &walk->reports->calls->kinds.items[call->kind];
    walk->connection++;
    if (kind->level == LEVEL_RUNTIME)
        return;
    uint32_t request = kind->level == LEVEL_MODEL ? take_request(walk->reports->calls) : 0;
    forget_idle_threads(walk, call_begin(call));
    struct thread *thread = find_thread(walk, call->thread);
    if (!opens_frame(thread, call, kind->level))
        return;
    uint32_t model = NONE;
    if (kind->level == LEVEL_MODEL) {
        model = call->item ? (uint32_t)strtoull(call->item->bytes, NULL, 10) : 0;
        graphs_add_model_call(walk->reports->graphs, model, call->thread, call_begin(call), call_end(call),
                              kind->is_model_load);
    }
    if (call_end(call) < next_detail_ns)
        return;
    close_before(walk, thread, call_begin(call) + 1);
    if (thread->frames.count == DEPTH_LIMIT)
        close_frame(walk, thread, 0);
    struct frame *frame = *ARRAY_PUSH(thread->frames) = new_frame(walk);
    frame->kind = kind;
    frame->item = call->item;
    frame->connection = walk->connection;
    frame->begin_ns = call_begin(call);
    frame->end_ns = call_end(call);
    frame->thread = call->thread;
    frame->model = model;
    frame->request = request;
    if (walk->workers.count && kind->level == LEVEL_COMMUNICATION &&
        !enclosing(thread, thread->frames.count, LEVEL_NODE))
        serve_caller(walk, frame);
}

/* Indexes into track_detail.launch. A SIMT kernel has its grid and block dimensions there instead. */
enum { LAUNCH_BLOCKS = 0, LAUNCH_FLAGS = 2, LAUNCH_MIX_RATIO_MASK = 7 };

static void read_launch_sizes(struct host_reports *reports, const struct track_detail *track,
                              struct pending_launch *pending)
{
    struct launch_item *launch = &pending->launch;
    const uint16_t *sizes = track->launch;
    if (launch->kind->is_simt) {
        struct arena scratch = {0};
        launch->grid_dim =
            text_keep(reports->files->texts, text_format(&scratch, "%u,%u,%u", sizes[0], sizes[1], sizes[2]));
        launch->block_dim =
            text_keep(reports->files->texts, text_format(&scratch, "%u,%u,%u", sizes[3], sizes[4], sizes[5]));
        arena_free(&scratch);
    } else if (launch->kind->reports_blocks) {
        pending->has_blocks = true;
        launch->op.blocks = sizes[LAUNCH_BLOCKS];
        launch->op.mix_blocks = launch->op.blocks * (sizes[LAUNCH_FLAGS] & LAUNCH_MIX_RATIO_MASK);
    }
}

/* A worker's launch belongs to the model of its caller. */
static const struct frame *find_model_call(const struct walk *walk, const struct thread *thread)
{
    const struct frame *call =
        walk->workers.count ? enclosing(thread, thread->frames.count, LEVEL_COMMUNICATION) : NULL;
    if (call && call->served)
        thread = map_find(&walk->threads, call->served->thread, 0);
    return enclosing(thread, thread->frames.count, LEVEL_MODEL);
}

static void start_launch(struct walk *walk, const struct thread *thread, const struct track_detail *track,
                         uint32_t batch, struct pending_launch *pending)
{
    struct host_reports *reports = walk->reports;
    struct task_address address = {track->device, track->stream, host_task_id(reports->files, track->id)};
    const struct frame *model_call = find_model_call(walk, thread);
    uint32_t model = model_call ? model_call->model
                                : captured_model(reports->captured, address, (int64_t)track->head.key.major);
    *pending =
        (struct pending_launch){.launch = {
                                    .key = {address_key(reports->files, address), track->head.key.major},
                                    .kind = task_kind(reports->task_kinds, track->type),
                                    .kernel = track->kernel,
                                    .thread = track->head.thread,
                                    .model = model,
                                    .in_model_call = model_call != NULL,
                                    .request = model_call ? model_call->request : 0,
                                    .batch = batch,
                                    .context = NONE,
                                    .stream = track->stream,
                                    .replayed = model_call ? model_call->kind->is_model_load : model != NONE,
                                }};
    if (track->has_launch)
        read_launch_sizes(reports, track, pending);
}

static size_t depth_of(const struct thread *thread, const struct frame *frame)
{
    size_t depth = 0;
    while (thread->frames.items[depth] != frame)
        depth++;
    return depth;
}

static void place_launch(struct walk *walk, const struct thread *thread, struct pending_launch *pending)
{
    struct launch_item *launch = &pending->launch;
    size_t depth = thread->frames.count;
    struct frame *node = enclosing(thread, depth, LEVEL_NODE);
    struct frame *communication = enclosing(thread, depth, LEVEL_COMMUNICATION);
    struct frame *owner = NULL;
    bool by_worker = !node && communication && communication->served;
    if (by_worker) {
        node = communication->served;
        launch->thread = node->thread; /* a launch has the thread, as it has the time, of its call */
    }
    if (node)
        node->has_tasks = true;
    if (by_worker || (node && communication && depth_of(thread, node) < depth_of(thread, communication)))
        owner = communication;
    else if (node && launch->kind->computes && !node->kind->is_step_info &&
             !text_starts_with(node->item, "Lccl"))
        owner = node;

    const struct frame *call = owner ? node : depth ? thread->frames.items[depth - 1] : NULL;
    if (call) {
        launch->connection = call->connection;
        launch->call_ns = call->begin_ns;
        launch->has_flow = launch->kind->is_copy || call->kind->orders_streams;
    }
    if (!owner) {
        add_lone_launch(walk->reports, pending);
        return;
    }
    if (owner->launches.count >= WAITING_LIMIT)
        add_waiting_launches(walk, thread, depth_of(thread, owner));
    *ARRAY_PUSH(owner->launches) = *pending;
}

static void take_track(struct walk *walk, const struct thread *thread, const struct track_detail *track)
{
    uint32_t batch = host_batch(walk->reports->batches, track);
    if (track->type == TRACK_FLIP)
        return;
    struct pending_launch pending;
    start_launch(walk, thread, track, batch, &pending);
    if (pending.launch.kind->is_copy && walk->reports->has_copy_sizes)
        *ARRAY_PUSH(walk->copies) = pending;
    else
        place_launch(walk, thread, &pending);
}

static int compare_copies(const void *a, const void *b)
{
    const struct launch_item *left = a;
    const struct launch_item *right = b;
    if (left->thread != right->thread)
        return left->thread < right->thread ? -1 : 1;
    if (left->batch != right->batch)
        return left->batch < right->batch ? -1 : 1;
    return (left->key.major > right->key.major) - (left->key.major < right->key.major);
}

static void size_copy(struct host_reports *reports, struct launch_item *copy, struct copy_detail *size,
                      bool is_last)
{
    const char *const *direction = copy_direction_names;
    for (uint32_t i = 0; *direction && i < size->direction; i++)
        direction++;
    copy->copy_direction = text_intern_string(reports->files->texts, *direction ? *direction : "other");
    copy->copy_bytes = is_last ? size->bytes : MIN(size->bytes, size->bytes_per_task);
    size->bytes -= copy->copy_bytes;
}

/*
 * A large copy is split into several tasks, which have the same time as its one size record. Each task
 * takes the most bytes that a task may have, and the last takes the rest.
 */
static void place_copies(struct walk *walk)
{
    struct pending_launch *copies = walk->copies.items;
    size_t count = walk->copies.count;
    if (count > 1)
        qsort(copies, count, sizeof *copies, compare_copies);
    for (size_t i = 0; i < count; i++) {
        uint32_t thread = copies[i].launch.thread;
        for (size_t k = walk->copy_sizes.count; k-- && !copies[i].launch.copy_direction;)
            if (walk->copy_sizes.items[k].head.thread == thread)
                size_copy(walk->reports, &copies[i].launch, &walk->copy_sizes.items[k],
                          i + 1 == count || copies[i + 1].launch.thread != thread);
        place_launch(walk, find_thread(walk, thread), &copies[i]);
    }
    walk->copies.count = walk->copy_sizes.count = 0;
}

static void take_detail(struct walk *walk, const struct call_detail *detail)
{
    forget_idle_threads(walk, (int64_t)detail->key.major);
    struct thread *thread = find_thread(walk, detail->thread);
    close_before(walk, thread, (int64_t)detail->key.major);
    bool of_comm_tasks = detail->kind == DETAIL_COMM_TASK || detail->kind == DETAIL_CONTEXT_RANGE;
    struct frame *frame;
    if (detail->kind == DETAIL_TRACK) {
        take_track(walk, thread, (const struct track_detail *)detail);
    } else if (detail->kind == DETAIL_COPY) {
        *ARRAY_PUSH(walk->copy_sizes) = *(const struct copy_detail *)detail;
    } else if ((frame = enclosing(thread, thread->frames.count,
                                  of_comm_tasks ? LEVEL_COMMUNICATION : LEVEL_NODE))) {
        if (of_comm_tasks)
            comm_tasks_take_detail(frame, detail);
        else
            node_take_detail(walk->reports, frame, detail);
    } else if (detail->kind == DETAIL_OPERATOR) {
        walk->reports->stray_operators++;
    } else if (detail->kind == DETAIL_COLLECTIVE) {
        /* The collective's node call is lost. It is counted, so that later ones keep their numbers. */
        collective_launched(walk->reports,
                            &(struct collective){.key = {walk->connection, COLLECTIVE_WITHOUT_CALL},
                                                 .thread = detail->thread,
                                                 .launch_ns = (int64_t)detail->key.major,
                                                 .device = NONE,
                                                 .model = NONE,
                                                 .info = ((const struct collective_detail *)detail)->info});
    }
}

static void finish_walk(struct walk *walk)
{
    place_copies(walk);
    for (size_t i = 0; i < walk->threads.count; i++) {
        struct thread *thread = map_value_at(&walk->threads, i);
        close_before(walk, thread, INT64_MAX);
        free(thread->frames.items);
    }
    for (size_t i = 0; i < walk->spare_frames.count; i++) {
        struct frame *frame = walk->spare_frames.items[i];
        free(frame->launches.items);
        free(frame->members.items);
        free(frame->contexts.items);
        free(frame->workers.items);
        free(frame->comm_tasks.items);
        free(frame->ranges.items);
        free(frame);
    }
    free(walk->spare_frames.items);
    free(walk->copies.items);
    free(walk->copy_sizes.items);
    map_free(&walk->workers);
    map_free(&walk->threads);
}

void build_launches(struct host_reports *reports, struct sorter *details)
{
    struct walk walk = {.reports = reports,
                        .threads = MAP_OF(struct thread),
                        .workers = worker_threads_read(reports->files->host)};
    struct sorter *calls = reports->calls->sorted;
    reports->launches_lost = host_file_is_damaged(reports->files->host, "compact.task_track") ||
                             host_file_is_damaged(reports->files->host, "api_event.data");
    reports->contexts_lost = host_file_is_damaged(reports->files->host, "additional.context_id_info");
    int64_t now_ns = 0;
    for (;;) {
        const struct call_detail *detail = sorter_next(details);
        int64_t time_ns = detail ? (int64_t)detail->key.major : INT64_MAX;
        if (time_ns != now_ns && (walk.copies.count || walk.copy_sizes.count))
            place_copies(&walk);
        now_ns = time_ns;
        for (const struct call *call; (call = sorter_peek(calls)) && call_begin(call) < now_ns;
             sorter_drop(calls))
            open_call(&walk, call, now_ns);
        if (!detail)
            break;
        take_detail(&walk, detail);
    }
    finish_walk(&walk);
    sorter_free(details);
    sorter_rewind(calls);
}
