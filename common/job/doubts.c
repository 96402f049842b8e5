#include "common/job/doubts.h"

#include <inttypes.h>

/* A run that some member lacks shifts nothing if later runs agree, so only the last one tells. */
static void end_number(struct doubts *doubts)
{
    if (doubts->previous_members < doubts->most_members && !doubts->has_surplus) {
        doubts->has_surplus = true;
        doubts->surplus_member = doubts->previous.member;
    }
    doubts->most_members = 0;
}

void doubts_add(struct doubts *doubts, const struct arrival *arrival, int64_t members)
{
    const struct arrival *previous = &doubts->previous;
    if (!doubts->previous_members || previous->key.major != arrival->key.major) {
        end_number(doubts);
    } else if (previous->key.minor >> ARRIVAL_NAME_BITS == arrival->key.minor >> ARRIVAL_NAME_BITS &&
               previous->member != arrival->member && !doubts->has_clash) {
        doubts->has_clash = true;
        doubts->clashing[0] = MIN(previous->member, arrival->member);
        doubts->clashing[1] = MAX(previous->member, arrival->member);
    }
    doubts->previous = *arrival;
    doubts->previous_members = members;
    doubts->most_members = MAX(doubts->most_members, members);
}

static const char *label(struct arena *arena, const struct job *job, size_t number)
{
    const struct job_member *member = &job->members.items[number];
    return member->rank == NONE
               ? text_format(arena, "device %" PRIu32 " of %s", member->device, member->capture->bytes)->bytes
               : text_format(arena, "rank %" PRIu32, member->rank)->bytes;
}

static const struct text *find_sign(struct arena *arena, const struct doubts *doubts, const struct job *job)
{
    for (size_t i = 0; i < job->members.count && job->members.count > 1; i++)
        if (job->members.items[i].lost_launches)
            return text_format(arena, "%s lost records of its launches, as when old slices age out",
                               label(arena, job, i));
    for (size_t i = 0; i < job->instances.count; i++) {
        const struct group_instance *instance = &job->instances.items[i];
        if (instance->least.count < instance->most.count)
            return text_format(arena, "%s has fewer collectives of group %" PRIu64 " than %s",
                               label(arena, job, instance->least.member), instance->group,
                               label(arena, job, instance->most.member));
    }
    if (doubts->has_clash)
        return text_format(arena, "%s and %s have different collectives under one number",
                           label(arena, job, doubts->clashing[0]), label(arena, job, doubts->clashing[1]));
    if (doubts->has_surplus)
        return text_format(arena, "%s has more runs of a graph's collective than another rank",
                           label(arena, job, doubts->surplus_member));
    return NULL;
}

void doubts_report(struct doubts *doubts, const struct job *job)
{
    end_number(doubts);
    struct arena arena = {0};
    const struct text *sign = find_sign(&arena, doubts, job);
    if (sign)
        warning("%s, so the ranks' collectives may not match and the first row may blame the wrong rank; "
                "collect the same steps on all ranks",
                sign->bytes);
    arena_free(&arena);
}
