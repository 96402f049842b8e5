/* The part of job.h that finds the ranks that a job lacks, or has twice. */
#include "common/job/job.h"

#include <stdio.h>
#include <stdlib.h>

/* A list for a message, such as "2, 5-7". */
struct rank_list {
    char text[256];
    size_t length;
    uint64_t count;
    uint32_t first;
};

static void list_ranks(struct rank_list *list, uint32_t first, uint32_t last)
{
    char *end = list->text + list->length;
    const char *comma = list->count ? ", " : "";
    size_t room = sizeof list->text - list->length;
    list->first = list->count ? list->first : first;
    list->count += (uint64_t)last - first + 1;
    if (room < sizeof ", 4294967295-4294967295, ...")
        snprintf(end, room, ", ...");
    else if (first == last)
        list->length += (size_t)snprintf(end, room, "%s%u", comma, first);
    else
        list->length += (size_t)snprintf(end, room, "%s%u-%u", comma, first, last);
}

static int by_number(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static void find_missing_and_repeated(struct job *job, struct rank_list *missing, struct rank_list *repeated)
{
    size_t count = job->members.count;
    uint32_t *ranks = xcalloc(count, sizeof *ranks);
    for (size_t i = 0; i < count; i++)
        ranks[i] = job->members.items[i].rank;
    qsort(ranks, count, sizeof *ranks, by_number);
    bool all_known = ranks[count - 1] != NONE; /* a capture without a rank may be the missing one */
    uint32_t expected = 0;
    for (size_t i = 0; i < count && ranks[i] != NONE; i++) {
        if (ranks[i] > expected && all_known)
            list_ranks(missing, expected, ranks[i] - 1);
        if (ranks[i] >= expected && i + 1 < count && ranks[i + 1] == ranks[i])
            list_ranks(repeated, ranks[i], ranks[i]);
        expected = ranks[i] + 1;
    }
    if (expected < job->size && all_known)
        list_ranks(missing, expected, job->size - 1);
    free(ranks);
}

static void report_incomplete_groups(struct job *job)
{
    const struct group_instance *first = NULL;
    size_t count = 0;
    bool knows_sizes = true;
    for (size_t i = 0; i < job->instances.count; i++) {
        const struct group_instance *instance = &job->instances.items[i];
        knows_sizes &= instance->knows_size;
        if (instance->captured < instance->size && count++ == 0)
            first = instance;
    }
    if (first)
        job_doubt(job,
                  "ranks are missing from %zu of %zu groups: only %u of the %u in group %s were captured",
                  count, job->instances.count, first->captured, first->size, first->name->bytes);
    else if (!knows_sizes)
        job_doubt(job, "the sizes of the groups are unknown, so ranks may be missing; only %zu %s given",
                  job->members.count, job->members.count == 1 ? "was" : "were");
}

void job_finish(struct job *job)
{
    struct rank_list missing = {0}, repeated = {0};
    if (job->members.count)
        find_missing_and_repeated(job, &missing, &repeated);
    job->missing_count = missing.count;
    job->first_missing = missing.first;
    for (size_t i = 0; i < job->members.count; i++)
        map_insert(&job->captured_ranks, job->members.items[i].rank, 0, NULL);
    if (missing.count)
        job_doubt(job, "%s %s %s missing, and cannot be judged; add %s",
                  missing.count == 1 ? "rank" : "ranks", missing.text, missing.count == 1 ? "is" : "are",
                  missing.count == 1 ? "its capture" : "their captures");
    else
        report_incomplete_groups(job);
    if (repeated.count)
        job_doubt(
            job,
            "%s %s: several captures each; first captures are compared with each other, then second ones",
            repeated.count == 1 ? "rank" : "ranks", repeated.text);
}

uint32_t job_missing_rank(const struct job *job, uint32_t instance_number, uint32_t rank_inside)
{
    const struct group_instance *instance = &job->instances.items[instance_number];
    uint64_t size = instance->size;
    if (rank_inside == NONE && instance->captured + 1 == size)
        rank_inside = (uint32_t)(size * (size - 1) / 2 - instance->inside_rank_sum);
    uint32_t rank = job_rank_of(job, instance_number, rank_inside);
    if (rank == NONE && job->missing_count == 1 && instance->captured + 1 == size)
        return job->first_missing;
    return map_find(&job->captured_ranks, rank, 0) ? NONE : rank;
}
