#include "tools/prof-import/database/survey.h"

#include <stdlib.h>

#include "common/clocks/causality.h"
#include "common/torch/owner_lookups.h"
#include "tools/prof-import/database/records.h"

enum { UNEXPLAINED_PERCENT_LIMIT = 10 };

static size_t device_place(const struct import *import, const struct run *run)
{
    return *(const size_t *)map_find(&import->device_index, run->device, 0);
}

static struct owner_lookup *look_for_owner(struct sorter *lookups, enum lookup_kind kind,
                                           const struct caller *call, int64_t start_ns, int64_t end_ns,
                                           uint64_t number)
{
    struct owner_lookup *lookup =
        owner_lookup_add(lookups, kind, call->thread, call->start_ns, call->connection);
    lookup->start_ns = start_ns;
    lookup->end_ns = end_ns;
    lookup->number = number;
    return lookup;
}

static void survey_runs(struct import *import, struct strings *strings, struct sorter *runs,
                        struct causality *causality, struct sorter *lookups)
{
    uint64_t place = 0;
    for (const struct described_run *whole; (whole = sorter_next(runs)); place++) {
        const struct run *run = &whole->run;
        if (!run->call.connection)
            continue;
        strings_trim(strings);
        if (run->number == 1 && (run->model == NONE || is_model_execution(strings, run)))
            causality_add_run(causality, &(struct clocked_run){.device = (uint16_t)device_place(import, run),
                                                               .stream = (uint16_t)run->stream,
                                                               .thread = run->call.thread,
                                                               .type = string_of(strings, run->type),
                                                               .call_ns = run->call.start_ns,
                                                               .launch_ns = run->call.start_ns,
                                                               .start_ns = run->start_ns,
                                                               .end_ns = run->end_ns});
        if (!lookups)
            continue;
        struct record record;
        run_to_task(strings, whole, &record);
        struct owner_lookup *lookup =
            look_for_owner(lookups, OWNER_OF_RUN, &run->call, run->start_ns, run->end_ns, place);
        lookup->in_window = true;
        lookup->is_kernel = record.task.has_flow && !run->has_contexts;
        lookup->on_ai_core = text_is(record.task.core, "AI_CORE");
    }
    sorter_rewind(runs);
}

/*
 * A kernel that is launched directly, outside any call of CANN's, has no time of launch in the database.
 * Returns whether so much of the idle time ends with one that its causes cannot be told.
 */
static bool hides_launches(const struct import *import, struct sorter *runs)
{
    int64_t *busy_until_ns = xcalloc(import->prologue.devices.count + 1, sizeof *busy_until_ns);
    double idle_ns = 0, unexplained_ns = 0;
    for (const struct described_run *whole; (whole = sorter_next(runs));) {
        const struct run *run = &whole->run;
        if (!whole->description.is_operator && !whole->is_member)
            continue;
        int64_t *until_ns = busy_until_ns + device_place(import, run);
        double gap_ns = *until_ns ? (double)MAX(run->start_ns - *until_ns, 0) : 0;
        idle_ns += gap_ns;
        if (!run->call.connection && run->model == NONE && !whole->is_member)
            unexplained_ns += gap_ns;
        *until_ns = MAX(*until_ns, run->end_ns);
    }
    free(busy_until_ns);
    sorter_rewind(runs);
    return 100 * unexplained_ns > UNEXPLAINED_PERCENT_LIMIT * idle_ns;
}

static void survey_calls(struct strings *strings, struct sorter *calls, struct causality *causality,
                         struct sorter *lookups)
{
    uint64_t connection = 1;
    for (const struct call *call; (call = sorter_next(calls)); connection++) {
        strings_trim(strings);
        const struct text *name = string_of(strings, call->name);
        enum call_wait wait = call->level == LEVEL_ACL ? wait_of_call(name) : WAITS_NOT;
        if (wait != WAITS_NOT)
            causality_add_wait(causality, wait, call->thread, call->start_ns, call->end_ns);
        struct caller caller = {connection, call->start_ns, call->end_ns, call->thread, call->name};
        if (lookups && call->level == LEVEL_NODE)
            look_for_owner(lookups, OWNER_OF_NODE_CALL, &caller, call->start_ns, call->end_ns, connection)
                ->is_launch_call = text_is(name, "launch");
    }
    sorter_rewind(calls);
}

static void survey_collectives(struct sorter *collectives, struct sorter *lookups)
{
    uint64_t place = 0;
    for (const struct collective *op; (op = sorter_next(collectives)); place++)
        if (op->call.connection)
            look_for_owner(lookups, OWNER_OF_EXECUTION, &op->call, op->start_ns, op->end_ns, place)
                ->is_kernel = true;
    sorter_rewind(collectives);
}

void survey(struct import *import, struct strings *strings, const struct calls *calls,
            const struct device_work *work, struct sorter *lookups)
{
    struct causality *causality = causality_new();
    for (size_t i = 0; i < import->prologue.devices.count; i++)
        causality_add_device(causality, import->prologue.devices.items[i].start_ns);
    survey_runs(import, strings, work->runs, causality, lookups);
    survey_calls(strings, calls->by_start, causality, lookups);
    causality_fit_clocks(causality, &import->prologue);
    causality_free(causality);
    /* The time of missing work looks idle, and would be blamed on the host. */
    import->prologue.capture.lacks_calls =
        !import->prologue.capture.has_host || import->lacks_work || hides_launches(import, work->runs);
    if (lookups)
        survey_collectives(work->collectives, lookups);
}
