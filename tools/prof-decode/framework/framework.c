#include "tools/prof-decode/framework/framework.h"

#include <stdlib.h>

#include "tools/prof-decode/capture/raw_reader.h"
#include "tools/prof-decode/framework/capture_lookups.h"
#include "tools/prof-decode/framework/missing_files.h"
#include "tools/prof-decode/framework/operators.h"
#include "tools/prof-decode/framework/python.h"
#include "tools/prof-decode/framework/task_queue.h"
#include "tools/prof-decode/framework/torch_blocks.h"
#include "tools/prof-decode/host/calls.h"

struct framework_data *framework_open(const char *path, const struct capture_files *capture)
{
    struct framework_data *framework = xcalloc(1, sizeof *framework);
    if (framework_files_open(&framework->files, path, capture))
        return framework;
    framework_free(framework);
    return NULL;
}

void framework_read(void *argument)
{
    struct framework_data *framework = argument;
    struct framework_files *files = &framework->files;
    struct torch_profile *profile = &framework->profile;
    profile->texts = files->texts;
    profile->owner_lookups = sorter_new(sizeof(struct owner_lookup));
    struct operators operators = operators_read(files);
    profile->operators = operators.sorted;
    framework->has_mstx = operators.has_mstx;
    framework->has_scopes = operators.has_scopes;
    profile->task_queue = task_queue_read(files);
    profile->python = python_read(files, &framework->calls_modules);
    profile->memory = torch_blocks_read(files, profile->owner_lookups);
}

void framework_take_capture(struct framework_data *framework, struct runs *runs, struct sorter *executions,
                            struct sorter *records)
{
    const struct calls *calls = runs->host->calls;
    for (size_t i = 0; i < calls->kinds.count; i++)
        framework->has_node_calls |= calls->kinds.items[i].level == LEVEL_NODE;
    if (sorter_count(framework->profile.operators))
        owner_lookups_add_launches(framework->profile.owner_lookups, runs, executions);
    if (framework->has_mstx)
        owner_lookups_add_marks(framework->profile.owner_lookups, records);
}

void framework_join(struct framework_data *framework)
{
    torch_profile_join(&framework->profile, framework->files.pid, &framework->files.settings);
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
    char *loss = torch_profile_describe(&framework->profile, to);
    if (loss)
        raw_damage(framework_file(&framework->files, "torch.op_range"), "%s", loss);
    free(loss);
    framework_find_missing_files(framework);
    return framework_files_describe(&framework->files, to);
}

void framework_free(struct framework_data *framework)
{
    if (!framework)
        return;
    torch_profile_free(&framework->profile);
    framework_files_close(&framework->files);
    free(framework);
}
