#include "common/job/mismatches.h"

#include <inttypes.h>

/* A run that some member lacks shifts nothing if later runs agree, so only the last one tells. */
static void end_number(struct mismatches *mismatches)
{
    if (mismatches->previous_members < mismatches->most_members && !mismatches->has_surplus) {
        mismatches->has_surplus = true;
        mismatches->surplus_member = mismatches->previous.member;
    }
    mismatches->most_members = 0;
}

void mismatches_add(struct mismatches *mismatches, const struct arrival *arrival, int64_t members)
{
    const struct arrival *previous = &mismatches->previous;
    if (!mismatches->previous_members || previous->key.major != arrival->key.major) {
        end_number(mismatches);
    } else if (previous->key.minor >> ARRIVAL_NAME_BITS == arrival->key.minor >> ARRIVAL_NAME_BITS &&
               previous->member != arrival->member && !mismatches->has_clash) {
        mismatches->has_clash = true;
        mismatches->clashing[0] = MIN(previous->member, arrival->member);
        mismatches->clashing[1] = MAX(previous->member, arrival->member);
    }
    mismatches->previous = *arrival;
    mismatches->previous_members = members;
    mismatches->most_members = MAX(mismatches->most_members, members);
}

static const char *label(struct arena *arena, const struct job *job, size_t number)
{
    const struct job_member *member = &job->members.items[number];
    return member->rank == NONE
               ? text_format(arena, "device %" PRIu32 " of %s", member->device, member->capture->bytes)->bytes
               : text_format(arena, "rank %" PRIu32, member->rank)->bytes;
}

static const struct text *find_sign(struct arena *arena, const struct mismatches *mismatches,
                                    const struct job *job)
{
    for (size_t i = 0; i < job->members.count && job->members.count > 1; i++)
        if (job->members.items[i].lost_launches)
            return text_format(arena, "%s lost records of its launches, as when old slices age out",
                               label(arena, job, i));
    for (size_t i = 0; i < job->instances.count; i++) {
        const struct group_instance *instance = &job->instances.items[i];
        if (instance->least.count < instance->most.count)
            return text_format(arena, "%s has fewer collectives of group %s than %s",
                               label(arena, job, instance->least.member), instance->name->bytes,
                               label(arena, job, instance->most.member));
    }
    if (mismatches->has_clash)
        return text_format(arena, "%s and %s have different collectives under one number",
                           label(arena, job, mismatches->clashing[0]),
                           label(arena, job, mismatches->clashing[1]));
    if (mismatches->has_surplus)
        return text_format(arena, "%s has more runs of a graph's collective than another rank",
                           label(arena, job, mismatches->surplus_member));
    return NULL;
}

void mismatches_report(struct mismatches *mismatches, struct job *job)
{
    end_number(mismatches);
    struct arena arena = {0};
    const struct text *sign = find_sign(&arena, mismatches, job);
    if (sign)
        job_doubt(job,
                  "%s, so the ranks' collectives may not match and the wrong rank may be blamed; "
                  "collect the same steps on all ranks",
                  sign->bytes);
    arena_free(&arena);
    size_t timed = 0;
    while (timed < job->members.count && job->members.items[timed].end_ns)
        timed++;
    if (timed < job->members.count)
        job_doubt(
            job,
            "the digest of %s has no times, sends or receives, so waits are not followed to their source; "
            "make it again",
            job->members.items[timed].capture->bytes);
}
