/* Finds the window in which each AI CPU kernel's steps ended, and gives them their planes. */
#include <stdlib.h>

#include "tools/prof-decode/comm/kfc_state.h"

enum { LOOKAHEAD_LIMIT = 1 << 14 }; /* tasks; far more than a collective has */

/* The tasks that have been taken from the sorter and are not yet assigned, oldest first. */
struct queue {
    struct decoder *decoder;
    ARRAY(union run_buffer) items;
    size_t first;
};

/* The task so many places ahead, or NULL if it is not the engine's. It holds until the next call. */
static const struct run_item *look_ahead(struct queue *queue, uint64_t engine, size_t places)
{
    struct sorter *tasks = queue->decoder->kfc->tasks;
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
        run_release(queue->decoder, item, 0);
}

/* A kernel, with the reports that fall inside it. */
struct service {
    struct kfc_event kernel;
    bool has_operator, has_edges[2];
    struct task_address edges[2];

    int64_t start_ns, end_ns;
    uint32_t main_stream;
    int64_t masters_from_ns; /* the main stream's tasks that start from here on */
};

static struct service take_service(struct kfc *kfc)
{
    struct service service = {.kernel = *(const struct kfc_event *)sorter_peek(kfc->events)};
    struct kfc_event *kernel = &service.kernel;
    sorter_drop(kfc->events);
    for (const struct kfc_event *event;
         (event = sorter_peek(kfc->events)) && event->key.major == kernel->key.major &&
         event->kind != KFC_KERNEL && (int64_t)event->key.minor <= kernel->end_ns;
         sorter_drop(kfc->events)) {
        if (event->kind == KFC_OPERATOR) {
            service.has_operator = true;
            kernel->collective.info = event->collective.info;
            kernel->collective.rank_count = event->collective.rank_count;
        } else {
            service.has_edges[event->kind == KFC_LAST_TASK] = true;
            service.edges[event->kind == KFC_LAST_TASK] = event->task;
        }
    }
    return service;
}

static const struct run_item *find_task(struct queue *queue, uint64_t engine, struct task_address address)
{
    const struct run_item *item;
    for (size_t i = 0; (item = look_ahead(queue, engine, i)); i++)
        if (run_launch(item)->key.major == address_key(queue->decoder, address))
            break;
    return item;
}

/* The first task of an AI CPU collective starts waiting early, so it is no master. */
static bool frame_collective(struct queue *queue, struct service *service)
{
    uint64_t engine = service->kernel.key.major;
    const struct run_item *item;
    if (!service->has_edges[0] || !service->has_edges[1] ||
        !(item = find_task(queue, engine, service->edges[0])))
        return false;
    service->start_ns = item->run.start_ns;
    service->main_stream = run_launch(item)->stream;
    service->masters_from_ns = item->run.start_ns + 1;
    if (!(item = find_task(queue, engine, service->edges[1])))
        return false;
    service->end_ns = run_end(item);
    return true;
}

/* An MC2 operator begins with the task that polls for its matrix kernel. */
static bool frame_fused(struct queue *queue, struct service *service)
{
    const struct run_item *item;
    service->start_ns = (int64_t)service->kernel.key.minor;
    service->end_ns = service->kernel.end_ns;
    for (size_t i = 0;
         (item = look_ahead(queue, service->kernel.key.major, i)) && run_end(item) <= service->end_ns; i++) {
        const struct text *type = device_type_name(queue->decoder, item->run.device_type);
        if (text_is(type, "C_CORE_SQE") || text_is(type, "CONDITION_SQE")) {
            service->main_stream = run_launch(item)->stream;
            service->masters_from_ns = item->run.start_ns;
            return true;
        }
    }
    return false;
}

static uint32_t side_plane(struct kfc *kfc, uint64_t engine, uint32_t stream)
{
    const uint32_t *known = map_find(&kfc->planes, engine, stream);
    if (known)
        return *known;
    uint32_t number = ++*(uint32_t *)map_insert(&kfc->planes, engine, NONE, NULL);
    return *(uint32_t *)map_insert(&kfc->planes, engine, stream, NULL) = number;
}

static void serve(struct queue *queue, struct service *service)
{
    struct decoder *decoder = queue->decoder;
    struct kfc_event *kernel = &service->kernel;
    struct collective *own = &kernel->collective;
    uint64_t engine = kernel->key.major;
    own->fused = !kernel->enclosing && !map_find(&decoder->kfc->described, engine, 0);
    release_before(queue, engine, (int64_t)kernel->key.minor);
    if (!(own->fused ? frame_fused(queue, service) : frame_collective(queue, service)))
        return;
    if (!kernel->enclosing)
        collective_launched(decoder, own);
    else if (service->has_operator)
        collective_set_flags(decoder, kernel->enclosing, own->info.relay, own->info.retry);

    release_before(queue, engine, service->start_ns);
    for (const struct run_item *item;
         (item = look_ahead(queue, engine, 0)) && run_end(item) <= service->end_ns; queue->first++) {
        uint32_t stream = run_launch(item)->stream;
        bool is_main = stream == service->main_stream;
        uint32_t plane = (is_main ? 0 : side_plane(decoder->kfc, engine, stream)) + !own->fused;
        collective_add_device_step(decoder, item, kernel->enclosing ? kernel->enclosing : own->key.major,
                                   kernel->number, is_main && item->run.start_ns >= service->masters_from_ns,
                                   plane);
    }
}

void kfc_assign_tasks(struct decoder *decoder)
{
    struct kfc *kfc = decoder->kfc;
    struct queue queue = {.decoder = decoder};
    for (const struct kfc_event *event; (event = sorter_peek(kfc->events));) {
        if (event->kind == KFC_KERNEL) {
            struct service service = take_service(kfc);
            serve(&queue, &service);
        } else {
            sorter_drop(kfc->events);
        }
    }
    release_before(&queue, UINT64_MAX, 0);
    free(queue.items.items);
}
