#include "tools/prof-decode/framework/framework.h"

#include <stdlib.h>

#include "tools/prof-decode/framework/backward.h"
#include "tools/prof-decode/framework/missing_files.h"
#include "tools/prof-decode/framework/owner_lookups.h"
#include "tools/prof-decode/framework/task_queue.h"
#include "tools/prof-decode/host/calls.h"

struct framework_data *framework_open(const char *path, const struct capture_files *capture)
{
    struct framework_data *framework = xcalloc(1, sizeof *framework);
    framework->steps.files = &framework->files;
    if (framework_files_open(&framework->files, path, capture))
        return framework;
    framework_free(framework);
    return NULL;
}

void framework_read(void *argument)
{
    struct framework_data *framework = argument;
    struct framework_files *files = &framework->files;
    framework->owner_lookups = sorter_new(sizeof(struct owner_lookup));
    framework->operators = operators_read(files);
    framework->task_queue = task_queue_read(files);
    framework->python = python_read(files);
    framework->memory = torch_blocks_read(files, framework->owner_lookups);
}

void framework_take_capture(struct framework_data *framework, struct runs *runs, struct sorter *executions,
                            struct sorter *records)
{
    const struct calls *calls = runs->host->calls;
    for (size_t i = 0; i < calls->kinds.count; i++)
        framework->has_node_calls |= calls->kinds.items[i].level == LEVEL_NODE;
    if (sorter_count(framework->operators.sorted))
        owner_lookups_add_launches(framework->owner_lookups, runs, executions);
    if (framework->operators.has_mstx)
        owner_lookups_add_marks(framework->owner_lookups, records);
}

void framework_join(struct framework_data *framework)
{
    struct sorter *call_spans = sorter_new(sizeof(struct call_span));
    struct sorter *redirected = owner_lookups_redirect(&framework->files, framework->owner_lookups,
                                                       framework->task_queue, call_spans);
    framework->tree = tree_build(&framework->files, framework->operators.sorted,
                                 framework->python.module_changes, redirected, &framework->steps);
    steps_finish(&framework->steps, call_spans);
    framework->backward_roles = backward_pair(framework->tree.sequences);
    sorter_free(redirected);
    sorter_free(call_spans);
}

static void stand_in_for_capture(const struct framework_files *files, struct prologue *to)
{
    struct record record;
    record_init(&record, RECORD_CAPTURE);
    record.capture.start_ns = files->last_ns ? files->first_ns : files->reference_ns;
    record.capture.end_ns = files->last_ns ? files->last_ns : files->reference_ns;
    record.capture.directory = files->settings.directory;
    record.capture.pid = files->pid;
    record.capture.rank = files->settings.rank;
    record.capture.recorded_rank = -1;
    prologue_add(to, &record);
}

bool framework_describe(struct framework_data *framework, struct prologue *to)
{
    if (!framework->files.settings.has_capture)
        stand_in_for_capture(&framework->files, to);
    for (size_t i = 0; i < framework->steps.all.count; i++)
        *ARRAY_PUSH(to->profiler_steps) = framework->steps.all.items[i];
    framework->host_steps = step_spans_new(to, SPAN_HOST);
    framework_find_missing_files(framework);
    return framework_files_describe(&framework->files, to);
}

void framework_free(struct framework_data *framework)
{
    if (!framework)
        return;
    struct sorter *sorters[] = {framework->operators.sorted,      framework->task_queue,
                                framework->owner_lookups,         framework->python.frames,
                                framework->python.module_changes, framework->python.collections,
                                framework->memory.changes,        framework->memory.blocks,
                                framework->backward_roles};
    for (size_t i = 0; i < COUNT_OF(sorters); i++)
        sorter_free(sorters[i]);
    tree_free(&framework->tree);
    free(framework->steps.all.items);
    step_spans_free(&framework->host_steps);
    framework_files_close(&framework->files);
    free(framework);
}
