#include "common/torch/owner_lookups.h"

#include "common/torch/recorded.h"

enum { KIND_BITS = 3, QUEUE_THREAD_LIMIT = 1 << 14 };

struct owner_lookup *owner_lookup_add(struct sorter *lookups, enum lookup_kind kind, uint32_t thread,
                                      int64_t time_ns, uint64_t connection)
{
    struct owner_lookup *lookup = sorter_add(lookups, (uint64_t)time_ns, connection << KIND_BITS | kind, 0);
    *lookup = (struct owner_lookup){.key = lookup->key, .thread = thread, .kind = (uint8_t)kind};
    return lookup;
}

/* The host call whose lookups are being read. All lookups of one call are adjacent in the sorter. */
struct current_call {
    uint64_t connection;
    bool has_kernel;       /* an earlier lookup of the call has `is_kernel` */
    struct call_span span; /* its key is 0 unless the call is a node call */
};

static void finish_call(const struct current_call *call, struct sorter *call_spans)
{
    if (call->span.key.major && call->span.end_ns)
        *(struct call_span *)sorter_add(call_spans, call->span.key.major, call->span.key.minor, 0) =
            call->span;
}

/*
 * Adds a lookup to its call's span, and lets only one lookup of each call keep `is_kernel`: the first that
 * has it. For example, an all-reduce counts toward its owner's device time once, and not again for each of
 * its tasks.
 */
static void add_to_call(struct current_call *call, struct owner_lookup *lookup, struct sorter *call_spans)
{
    uint64_t connection = lookup->key.minor >> KIND_BITS;
    if (connection != call->connection) {
        finish_call(call, call_spans);
        *call = (struct current_call){.connection = connection, .span.start_ns = TIME_LIMIT};
    }
    if (lookup->kind == OWNER_OF_NODE_CALL)
        call->span.key = (struct sort_key){(uint64_t)lookup->start_ns, (uint64_t)lookup->end_ns};
    if (lookup->kind == OWNER_OF_RUN && lookup->in_window) {
        call->span.start_ns = MIN(call->span.start_ns, lookup->start_ns);
        call->span.end_ns = MAX(call->span.end_ns, lookup->end_ns);
    }
    lookup->is_kernel &= !call->has_kernel;
    call->has_kernel |= lookup->is_kernel;
}

/* Reads the task queue up to `time_ns`, and keeps each thread's latest dequeue in `dequeues`. */
static void read_dequeues_until(struct map *dequeues, struct sorter *task_queue, uint64_t time_ns)
{
    for (const struct queue_item *item; (item = sorter_peek(task_queue)) && item->key.major <= time_ns;
         sorter_drop(task_queue)) {
        if (dequeues->count == QUEUE_THREAD_LIMIT)
            map_free(dequeues);
        if (item->is_dequeue)
            *(struct queue_item *)map_insert(dequeues, item->thread, 0, NULL) = *item;
    }
}

struct sorter *owner_lookups_redirect(struct sorter *lookups, struct sorter *task_queue, bool has_queue,
                                      struct sorter *call_spans)
{
    struct sorter *redirected = sorter_new(sizeof(struct owner_lookup));
    struct map dequeues = MAP_OF(struct queue_item);
    struct current_call call = {0};
    for (const struct owner_lookup *original; (original = sorter_next(lookups));) {
        struct owner_lookup lookup = *original;
        if (lookup.kind <= OWNER_OF_RUN)
            add_to_call(&call, &lookup, call_spans);
        read_dequeues_until(&dequeues, task_queue, lookup.key.major);
        const struct queue_item *dequeue = map_find(&dequeues, lookup.thread, 0);
        if (dequeue && (int64_t)lookup.key.major <= dequeue->end_ns) {
            if (!dequeue->paired)
                continue;
            lookup.key.major = (uint64_t)dequeue->enqueue_ns;
            lookup.thread = dequeue->enqueue_thread;
            lookup.through_queue = true;
        } else if (has_queue && lookup.kind <= OWNER_OF_RUN) {
            continue;
        }
        *(struct owner_lookup *)sorter_add(redirected, lookup.key.major, lookup.key.minor, 0) = lookup;
    }
    finish_call(&call, call_spans);
    sorter_rewind(task_queue);
    map_free(&dequeues);
    return redirected;
}
