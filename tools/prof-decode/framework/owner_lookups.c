#include "tools/prof-decode/framework/owner_lookups.h"

#include "common/stream/record_sort.h"
#include "tools/prof-decode/framework/task_queue.h"
#include "tools/prof-decode/host/calls.h"

enum { KIND_BITS = 3, QUEUE_THREAD_LIMIT = 1 << 14 };

struct owner_lookup *owner_lookup_add(struct sorter *lookups, enum lookup_kind kind, uint32_t thread,
                                      int64_t time_ns, uint64_t connection)
{
    struct owner_lookup *lookup = sorter_add(lookups, (uint64_t)time_ns, connection << KIND_BITS | kind, 0);
    *lookup = (struct owner_lookup){.key = lookup->key, .thread = thread, .kind = (uint8_t)kind};
    return lookup;
}

static void add_node_calls(struct sorter *lookups, const struct calls *calls)
{
    uint64_t connection = 1;
    for (const struct call *call; (call = sorter_next(calls->sorted)); connection++) {
        const struct call_kind *kind = &calls->kinds.items[call->kind];
        if (kind->level != LEVEL_NODE || call_end(call) < calls->files->host->start_ns)
            continue;
        struct owner_lookup *lookup =
            owner_lookup_add(lookups, OWNER_OF_NODE_CALL, call->thread, call_begin(call), connection);
        lookup->start_ns = call_begin(call);
        lookup->end_ns = call_end(call);
        lookup->number = connection;
        lookup->is_launch_call = text_is(kind->name, "launch");
    }
    sorter_rewind(calls->sorted);
}

static void add_executions(struct sorter *lookups, const struct capture_files *capture,
                           struct sorter *executions)
{
    sorter_retain(executions);
    uint64_t place = 0;
    for (const struct execution *execution; (execution = sorter_next(executions)); place++) {
        const struct collective *collective = &execution->collective;
        if (!collective->connection)
            continue;
        struct owner_lookup *lookup = owner_lookup_add(lookups, OWNER_OF_EXECUTION, collective->thread,
                                                       collective->launch_ns, collective->connection);
        lookup->start_ns = (int64_t)execution->key.major;
        lookup->end_ns = execution->end_ns;
        lookup->number = place;
        lookup->is_kernel = lookup->start_ns >= capture_device(capture, collective->device)->start_ns;
    }
    sorter_rewind(executions);
}

static void add_runs(struct sorter *lookups, struct sorter *runs)
{
    sorter_retain(runs);
    uint64_t place = 0;
    for (const struct run_item *item; (item = sorter_next(runs)); place++) {
        const struct launch_item *launch = run_launch(item);
        if (!launch->connection)
            continue;
        struct owner_lookup *lookup =
            owner_lookup_add(lookups, OWNER_OF_RUN, launch->thread, launch->call_ns, launch->connection);
        lookup->start_ns = item->run.start_ns;
        lookup->end_ns = run_end(item);
        lookup->number = place;
        lookup->in_window = !item->run.early;
        lookup->is_kernel = launch->has_flow && !item->run.early && !item->run.has_contexts;
        lookup->on_ai_core = text_is(launch->op.core, "AI_CORE");
    }
    sorter_rewind(runs);
}

void owner_lookups_add_launches(struct sorter *lookups, struct runs *runs, struct sorter *executions)
{
    add_node_calls(lookups, runs->host->calls);
    add_executions(lookups, runs->host->files, executions);
    add_runs(lookups, runs->sorted);
}

void owner_lookups_add_marks(struct sorter *lookups, struct sorter *records)
{
    struct arena arena = {0};
    sorter_retain(records);
    for (const void *item; (item = sorter_next(records));) {
        struct record record;
        sorter_read_record(item, &record, &arena);
        if (record.type == RECORD_MARK && !record.mark.is_stamp)
            owner_lookup_add(lookups, OWNER_OF_MARK, record.mark.thread, record.mark.start_ns, 0)->number =
                record.mark.id;
        arena_clear(&arena);
    }
    sorter_rewind(records);
    arena_free(&arena);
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

struct sorter *owner_lookups_redirect(const struct framework_files *files, struct sorter *lookups,
                                      struct sorter *task_queue, struct sorter *call_spans)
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
        } else if (files->settings.has_queue && lookup.kind <= OWNER_OF_RUN) {
            continue;
        }
        *(struct owner_lookup *)sorter_add(redirected, lookup.key.major, lookup.key.minor, 0) = lookup;
    }
    finish_call(&call, call_spans);
    sorter_rewind(task_queue);
    map_free(&dequeues);
    return redirected;
}
