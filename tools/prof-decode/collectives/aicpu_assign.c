/* Finds the window in which each AI CPU kernel's tasks ended, and gives them their planes. */
#include "tools/prof-decode/collectives/aicpu_assign.h"

#include <stdlib.h>

enum { LOOKAHEAD_LIMIT = 1 << 14 }; /* tasks; far more than a collective has */

/* The tasks that have been taken from the sorter and are not yet assigned, oldest first. */
struct queue {
    struct kfc *kfc;
    struct runs *runs;
    ARRAY(union run_buffer) items;
    size_t first;
    bool surveying;          /* the first of two passes only finds the side streams */
    struct map side_streams; /* by device and stream */
};

/* A group numbers the streams beside its main ones in order of their first use, across all its engines. */
struct side_stream {
    uint32_t device;
    uint64_t group;
    int64_t first_end_ns;
    uint32_t number; /* from 1; 0 until it is needed */
};

/* Returns the task `places` ahead, or NULL if it is a later engine's. The next call invalidates it. */
static const struct run_item *look_ahead(struct queue *queue, uint64_t engine, size_t places)
{
    struct sorter *tasks = queue->runs->engine_tasks;
    const struct run_item *item;
    while (queue->first + places >= queue->items.count) {
        if (places >= LOOKAHEAD_LIMIT || !(item = sorter_peek(tasks)))
            return NULL;
        if (queue->first >= MAX(queue->items.count / 2, 1)) {
            queue->items.count -= queue->first;
            memmove(queue->items.items, queue->items.items + queue->first,
                    queue->items.count * sizeof(union run_buffer));
            queue->first = 0;
        }
        memcpy(ARRAY_PUSH(queue->items), item, item->run.size);
        sorter_drop(tasks);
    }
    item = &queue->items.items[queue->first + places].item;
    return item->key.major <= engine ? item : NULL;
}

static void release_before(struct queue *queue, uint64_t engine, int64_t end_ns)
{
    for (const struct run_item *item;
         (item = look_ahead(queue, engine, 0)) && (item->key.major < engine || run_end(item) < end_ns);
         queue->first++)
        if (!queue->surveying)
            runs_add_copy(queue->runs, item, 0);
}

/* A kernel, with the reports that fall inside it. */
struct aicpu_kernel {
    struct kfc_event run;
    bool has_operator, has_bounds[2];
    struct task_address bounds[2]; /* the first and the last task that it issued */

    int64_t start_ns, end_ns;
    uint32_t main_stream;
    int64_t masters_from_ns; /* the main stream's tasks are masters if they start from here on */
};

static struct aicpu_kernel take_kernel(struct kfc *kfc)
{
    struct aicpu_kernel kernel = {.run = *(const struct kfc_event *)sorter_peek(kfc->events)};
    struct kfc_event *run = &kernel.run;
    sorter_drop(kfc->events);
    for (const struct kfc_event *event;
         (event = sorter_peek(kfc->events)) && event->key.major == run->key.major &&
         event->kind != KFC_KERNEL && (int64_t)event->key.minor <= run->end_ns;
         sorter_drop(kfc->events)) {
        if (event->kind == KFC_OPERATOR) {
            kernel.has_operator = true;
            run->collective.info = event->collective.info;
            run->collective.rank_count = event->collective.rank_count;
        } else {
            kernel.has_bounds[event->kind == KFC_LAST_TASK] = true;
            kernel.bounds[event->kind == KFC_LAST_TASK] = event->task;
        }
    }
    return kernel;
}

static const struct run_item *find_task(struct queue *queue, uint64_t engine, struct task_address address)
{
    const struct run_item *item;
    for (size_t i = 0; (item = look_ahead(queue, engine, i)); i++)
        if (run_launch(item)->key.major == address_key(queue->runs->host->files, address))
            break;
    return item;
}

/* The first task of an AI CPU collective starts waiting early, so it is no master. */
static bool find_collective_window(struct queue *queue, struct aicpu_kernel *kernel)
{
    uint64_t engine = kernel->run.key.major;
    const struct run_item *item;
    if (!kernel->has_bounds[0] || !kernel->has_bounds[1] ||
        !(item = find_task(queue, engine, kernel->bounds[0])))
        return false;
    kernel->start_ns = item->run.start_ns;
    kernel->main_stream = run_launch(item)->stream;
    kernel->masters_from_ns = item->run.start_ns + 1;
    if (!(item = find_task(queue, engine, kernel->bounds[1])))
        return false;
    kernel->end_ns = run_end(item);
    return true;
}

/* An MC2 operator begins with the task that polls for its matrix kernel. */
static bool find_fused_window(struct queue *queue, struct aicpu_kernel *kernel)
{
    const struct run_item *item;
    kernel->start_ns = (int64_t)kernel->run.key.minor;
    kernel->end_ns = kernel->run.end_ns;
    for (size_t i = 0;
         (item = look_ahead(queue, kernel->run.key.major, i)) && run_end(item) <= kernel->end_ns; i++) {
        const struct text *type = device_type_name(queue->runs, item->run.device_type);
        if (text_is(type, "C_CORE_SQE") || text_is(type, "CONDITION_SQE")) {
            kernel->main_stream = run_launch(item)->stream;
            kernel->masters_from_ns = item->run.start_ns;
            return true;
        }
    }
    return false;
}

static void survey_side_task(struct queue *queue, const struct run_item *item, uint64_t group)
{
    bool added;
    struct side_stream *stream =
        map_insert(&queue->side_streams, run_device(item), run_launch(item)->stream, &added);
    if (added)
        *stream = (struct side_stream){run_device(item), group, run_end(item), 0};
}

static uint32_t side_plane(struct queue *queue, const struct run_item *item)
{
    struct side_stream *own =
        map_insert(&queue->side_streams, run_device(item), run_launch(item)->stream, NULL);
    if (own->number)
        return own->number;
    for (size_t i = 0; i < queue->side_streams.count; i++) {
        const struct side_stream *other = map_value_at(&queue->side_streams, i);
        own->number += other->device == own->device && other->group == own->group &&
                       other->first_end_ns < own->first_end_ns + (other <= own);
    }
    return own->number;
}

/* Makes a run that the AI CPU issued into a task of a collective. */
static void add_comm_task(struct runs *runs, const struct run_item *item, uint64_t collective,
                          uint64_t number, bool master, uint32_t plane)
{
    struct launch_item launch;
    launch_load(&launch, run_launch(item));
    if (!launch.is_comm_task)
        launch.comm_task = undescribed_comm_task;
    else
        launch.comm_task.plane = plane;
    launch.is_comm_task = true;
    launch.extent = EXTENT_COMM_TASK;
    launch.collective = collective;
    launch.master = master;
    struct run run = item->run;
    run.has_counters = false;
    run.counts[0] = run.counts[1] = 0;
    run_pack(runs_reserve_comm_task(runs, &launch, &run, (struct launch_run){0}, number, false), &run,
             &launch, NULL);
}

static void report_collective(struct host_reports *host, struct aicpu_kernel *kernel)
{
    struct collective *own = &kernel->run.collective;
    if (!kernel->run.enclosing)
        collective_launched(host, own);
    else if (kernel->has_operator)
        collective_set_flags(host, kernel->run.enclosing, own->info.relay, own->info.retry);
}

static void assign_kernel_tasks(struct queue *queue, struct aicpu_kernel *kernel)
{
    struct kfc_event *run = &kernel->run;
    struct collective *own = &run->collective;
    uint64_t engine = run->key.major;
    own->fused = !run->enclosing && !map_find(&queue->kfc->described, engine, 0);
    release_before(queue, engine, (int64_t)run->key.minor);
    if (!(own->fused ? find_fused_window(queue, kernel) : find_collective_window(queue, kernel)))
        return;
    if (!queue->surveying)
        report_collective(queue->kfc->host, kernel);

    release_before(queue, engine, kernel->start_ns);
    for (const struct run_item *item;
         (item = look_ahead(queue, engine, 0)) && run_end(item) <= kernel->end_ns; queue->first++) {
        bool is_main = run_launch(item)->stream == kernel->main_stream;
        if (!queue->surveying)
            add_comm_task(queue->runs, item, run->enclosing ? run->enclosing : own->key.major, run->number,
                          is_main && item->run.start_ns >= kernel->masters_from_ns,
                          (is_main ? 0 : side_plane(queue, item)) + !own->fused);
        else if (!is_main)
            survey_side_task(queue, item, own->info.group);
    }
}

static void assign_all_tasks(struct queue *queue)
{
    struct kfc *kfc = queue->kfc;
    sorter_rewind(kfc->events);
    sorter_rewind(queue->runs->engine_tasks);
    for (const struct kfc_event *event; (event = sorter_peek(kfc->events));) {
        if (event->kind == KFC_KERNEL) {
            struct aicpu_kernel kernel = take_kernel(kfc);
            assign_kernel_tasks(queue, &kernel);
        } else {
            sorter_drop(kfc->events);
        }
    }
    release_before(queue, UINT64_MAX, 0);
}

void kfc_assign_tasks(struct kfc *kfc, struct runs *runs)
{
    for (const struct engine_kernel *kernel; (kernel = sorter_next(runs->engine_kernels));)
        kfc_kernel_ran(kfc, &kernel->item, kernel->number);
    kfc_place_reports(kfc);

    struct queue queue = {
        .kfc = kfc, .runs = runs, .surveying = true, .side_streams = MAP_OF(struct side_stream)};
    sorter_retain(kfc->events);
    sorter_retain(runs->engine_tasks);
    assign_all_tasks(&queue);
    queue.surveying = false;
    assign_all_tasks(&queue);
    map_free(&queue.side_streams);
    free(queue.items.items);
}
