#include "tools/prof-decode/framework/capture_lookups.h"

#include "common/stream/record_sort.h"
#include "tools/prof-decode/host/calls.h"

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
