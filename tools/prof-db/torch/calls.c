#include "tools/prof-db/torch/calls.h"

#include <stdlib.h>

#include "tools/prof-db/vendor/description.h"
#include "tools/prof-db/vendor/host.h"

/*
 * Two rows of PYTORCH_API are tied by a value that both have in CONNECTION_IDS. Such values start above the
 * connections of calls. Those of the queue are even, and those of forward and backward operators odd.
 */
#define FIRST_SHARED_CONNECTION (UINT64_C(5) << 28)

enum { QUEUE_NAME_LIMIT = 1 << 16 };

struct torch_calls {
    struct strings *strings;
    struct db_table *api, *connections, *chains, *collections;
    int64_t link_count, chain_count;

    struct text_cache_owner chain_ids; /* it caches a stack's id plus 1 */
    struct map queue_names; /* the id of a name with its prefix, by that of the name and by direction */
};

static void write_steps(struct db_export *export)
{
    struct db_table *table =
        database_table(export->database, "STEP_TIME", "id INTEGER, startNs INTEGER, endNs INTEGER");
    for (size_t i = 0; i < export->prologue->profiler_steps.count; i++) {
        const struct profiler_step *step = &export->prologue->profiler_steps.items[i];
        db_text(table, step->id);
        db_integer(table, step->start_ns);
        db_integer(table, step->start_ns + step->duration_ns);
        db_end_row(table);
    }
}

struct torch_calls *torch_calls_new(struct db_export *export)
{
    struct database *database = export->database;
    struct torch_calls *calls = xmalloc(sizeof *calls);
    *calls = (struct torch_calls){.strings = export->strings, .queue_names = MAP_OF(int64_t)};
    /* The times are texts in torch_npu's files. */
    calls->api =
        database_table(database, "PYTORCH_API",
                       "startNs TEXT, endNs TEXT, globalTid INTEGER, connectionId INTEGER, "
                       "name INTEGER, sequenceNumber INTEGER, fwdThreadId INTEGER, "
                       "inputDtypes INTEGER, inputShapes INTEGER, callchainId INTEGER, type INTEGER");
    calls->connections = database_table(database, "CONNECTION_IDS", "id INTEGER, connectionId INTEGER");
    calls->chains =
        database_table(database, "PYTORCH_CALLCHAINS", "id INTEGER, stack INTEGER, stackDepth INTEGER");
    calls->collections =
        database_table(database, "GC_RECORD", "startNs INTEGER, endNs INTEGER, globalTid INTEGER");
    write_steps(export);
    return calls;
}

static void write_span(struct db_table *table, int64_t start_ns, int64_t duration_ns, int64_t thread)
{
    db_integer(table, start_ns);
    db_integer(table, start_ns + duration_ns);
    db_integer(table, thread);
}

/* Adds a connection to the link of the row that is being written. */
static void connect_row(struct torch_calls *calls, uint64_t connection)
{
    db_integer(calls->connections, calls->link_count);
    db_integer(calls->connections, (int64_t)connection);
    db_end_row(calls->connections);
}

static void write_link(struct torch_calls *calls, const struct torch_op *op)
{
    if (op->is_linked)
        connect_row(calls, FIRST_SHARED_CONNECTION + 2 * (uint64_t)op->sequence + 1);
    for (size_t i = 0; i < op->launches.count; i++)
        connect_row(calls, (uint64_t)op->launches.values[i]);
    for (size_t i = 0; i < op->marks.count; i++)
        connect_row(calls, (uint64_t)mstx_connection_id((uint64_t)op->marks.values[i]));
    if (op->is_linked || op->launches.count > 0 || op->marks.count > 0)
        db_integer(calls->api, calls->link_count++);
    else
        db_null(calls->api);
}

static void write_list(struct torch_calls *calls, struct text *list)
{
    if (list->length > 0)
        db_integer(calls->api, torch_list_id(calls->strings, list));
    else
        db_null(calls->api);
}

static void write_frames(struct torch_calls *calls, int64_t chain, const char *frames)
{
    for (int64_t depth = 0;; depth++) {
        size_t length = strcspn(frames, ";");
        db_integer(calls->chains, chain);
        db_integer(calls->chains, length > 0 ? bytes_id(calls->strings, frames, length) : NONE);
        db_integer(calls->chains, depth);
        db_end_row(calls->chains);
        if (!frames[length])
            return;
        frames += length + 1;
    }
}

/* Operators with the same stack share its chain, which makes the table far shorter than torch_npu's. */
static void write_chain(struct torch_calls *calls, struct text *stack)
{
    if (stack->length == 0) {
        db_null(calls->api);
        return;
    }
    union text_cache *cache = text_cache(stack, &calls->chain_ids);
    if (!cache->number) {
        write_frames(calls, calls->chain_count, stack->bytes);
        cache->number = (uint64_t)++calls->chain_count;
    }
    db_integer(calls->api, (int64_t)cache->number - 1);
}

void write_torch_op(struct torch_calls *calls, const struct torch_op *op)
{
    struct db_table *table = calls->api;
    write_span(table, op->start_ns, op->duration_ns, global_tid(op->pid, op->thread));
    write_link(calls, op);
    db_integer(table, torch_name_id(calls->strings, op->name));
    db_integer(table, op->sequence);
    db_integer(table, (int64_t)op->forward_thread);
    write_list(calls, op->input_types);
    write_list(calls, op->input_shapes);
    write_chain(calls, op->stack);
    db_integer(table, TORCH_API_OPERATOR);
    db_end_row(table);
}

/* Ends a row that is no operator's, from its name on. */
static void end_plain_row(struct db_table *table, int64_t name_id, int64_t type)
{
    enum { OPERATOR_COLUMNS = 5 };
    db_integer(table, name_id);
    for (int i = 0; i < OPERATOR_COLUMNS; i++)
        db_null(table);
    db_integer(table, type);
    db_end_row(table);
}

/*
 * A queue call is stored under its operator's name with a prefix, such as "Enqueue@aclnnAdd". The text
 * "aclnnAdd" can cache only one id, which is that of the bare name, so a map holds those of the longer names.
 */
static int64_t queue_name_id(struct torch_calls *calls, struct text *name, bool is_dequeue)
{
    if (calls->queue_names.count == QUEUE_NAME_LIMIT)
        map_free(&calls->queue_names);
    bool is_new;
    int64_t *id =
        map_insert(&calls->queue_names, (uint64_t)text_id(calls->strings, name), is_dequeue, &is_new);
    if (is_new) {
        const char *prefix = is_dequeue ? "Dequeue@" : name->length > 0 ? "Enqueue@" : "Enqueue";
        char *whole = xasprintf("%s%s", prefix, name->bytes);
        *id = string_id(calls->strings, whole);
        free(whole);
    }
    return *id;
}

void write_queue_call(struct torch_calls *calls, const struct queue_call *call, bool is_dequeue)
{
    write_span(calls->api, call->start_ns, call->duration_ns, global_tid(call->pid, call->thread));
    connect_row(calls, FIRST_SHARED_CONNECTION + 2 * call->correlation);
    db_integer(calls->api, calls->link_count++);
    end_plain_row(calls->api, queue_name_id(calls, call->name, is_dequeue), TORCH_API_QUEUE);
}

void write_python_call(struct torch_calls *calls, const struct python_call *call)
{
    write_span(calls->api, call->start_ns, call->duration_ns, global_tid(call->pid, call->thread));
    db_null(calls->api);
    end_plain_row(calls->api, torch_name_id(calls->strings, call->name), TORCH_API_TRACE);
}

void write_python_gc(struct torch_calls *calls, const struct python_gc *collection)
{
    write_span(calls->collections, collection->start_ns, collection->duration_ns,
               global_tid(collection->pid, collection->pid));
    db_end_row(calls->collections);
}

void torch_calls_free(struct torch_calls *calls)
{
    map_free(&calls->queue_names);
    free(calls);
}
