#include "common/torch/profile.h"

#include <inttypes.h>
#include <stdlib.h>

#include "common/torch/backward.h"
#include "common/torch/owner_lookups.h"

void torch_profile_join(struct torch_profile *profile, uint32_t pid, struct framework *settings)
{
    struct sorter *call_spans = sorter_new(sizeof(struct call_span));
    struct sorter *redirected =
        owner_lookups_redirect(profile->owner_lookups, profile->task_queue, settings->has_queue, call_spans);
    profile->tree = tree_build(profile->texts, pid, profile->operators, profile->python.module_changes,
                               redirected, &profile->steps);
    settings->first_operator_ns = profile->tree.first_operator_ns;
    steps_finish(&profile->steps, call_spans);
    profile->backward_roles = backward_pair(profile->tree.sequences);
    sorter_free(redirected);
    sorter_free(call_spans);
}

char *torch_profile_describe(struct torch_profile *profile, struct prologue *to)
{
    for (size_t i = 0; i < profile->steps.all.count; i++)
        *ARRAY_PUSH(to->profiler_steps) = profile->steps.all.items[i];
    profile->host_steps = step_spans_new(to, SPAN_HOST);
    if (profile->tree.unnested)
        return xasprintf("more than %d operators are open at once, so %" PRIu64 " of them own nothing",
                         OPEN_OPERATOR_LIMIT, profile->tree.unnested);
    if (profile->tree.unlisted)
        return xasprintf("an operator has more than %d launches, so %" PRIu64 " are not in its list",
                         LAUNCH_LIST_LIMIT, profile->tree.unlisted);
    if (profile->steps.left_out)
        return xasprintf("the %" PRIu64 " steps after the first %d are in no table of steps",
                         profile->steps.left_out, STEP_LIMIT);
    return NULL;
}

void torch_profile_free(struct torch_profile *profile)
{
    struct sorter *sorters[] = {profile->operators,
                                profile->task_queue,
                                profile->owner_lookups,
                                profile->python.frames,
                                profile->python.module_changes,
                                profile->python.collections,
                                profile->memory.changes,
                                profile->memory.blocks,
                                profile->backward_roles};
    for (size_t i = 0; i < COUNT_OF(sorters); i++)
        sorter_free(sorters[i]);
    tree_free(&profile->tree);
    free(profile->steps.all.items);
    arena_free(&profile->steps.ids);
    step_spans_free(&profile->host_steps);
}
