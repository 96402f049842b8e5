#include "common/job/job.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* Memory grows with the members and their memberships in groups. These limits keep it under 100 MB. */
enum { MEMBER_LIMIT = 1 << 16, MEMBERSHIP_LIMIT = 1 << 19, NAMES_LIMIT = 16 << 20 };

struct membership {
    uint32_t instance, member;
    int64_t numbers[SERIES_COUNT]; /* one more than the highest of each */
};

void job_init(struct job *job, bool keep_arrivals)
{
    *job = (struct job){
        .arrivals = keep_arrivals ? sorter_new(sizeof(struct arrival)) : NULL,
        .instance_numbers = MAP_OF(uint32_t),
        .captures_of = MAP_OF(uint32_t),
        .members_by_rank = MAP_OF(uint32_t),
        .groups = MAP_OF(struct group),
        .memberships = MAP_OF(struct membership),
        .devices = MAP_OF(uint32_t),
    };
}

void job_start_capture(struct job *job, const struct prologue *prologue)
{
    job->prologue = prologue;
    map_free(&job->groups);
    map_free(&job->memberships);
    map_free(&job->devices);
    for (size_t i = 0; i < prologue->groups.count; i++) {
        const struct group *group = &prologue->groups.items[i];
        *(struct group *)map_insert(&job->groups, group->device, group->id, NULL) = *group;
    }
}

/*
 * A capture names only one rank. If several of its devices communicate, each takes the rank that it has in
 * its largest group.
 */
static uint32_t rank_of_device(const struct prologue *prologue, uint32_t device)
{
    const struct group *largest = NULL;
    bool alone = true;
    for (size_t i = 0; i < prologue->groups.count; i++) {
        const struct group *group = &prologue->groups.items[i];
        if (group->device != device)
            alone = false;
        else if (group->size != NONE && group->local_rank != NONE &&
                 (!largest || group->size > largest->size))
            largest = group;
    }
    bool has_own_rank = alone && prologue->capture.rank != NONE;
    return has_own_rank || !largest ? prologue->capture.rank : largest->local_rank;
}

static bool lost_launches(const struct prologue *prologue)
{
    for (size_t i = 0; i < prologue->sources.count; i++)
        if (source_shifts_numbers(&prologue->sources.items[i]))
            return true;
    return false;
}

static uint32_t member_of(struct job *job, uint32_t device)
{
    bool added;
    uint32_t *number = map_insert(&job->devices, device, 0, &added);
    if (!added)
        return *number;
    if (job->members.count == MEMBER_LIMIT || job->texts.arena.total > NAMES_LIMIT)
        die("more than %d ranks, or %d MB of their names; give it fewer", MEMBER_LIMIT, NAMES_LIMIT >> 20);
    *number = (uint32_t)job->members.count;
    uint32_t rank = rank_of_device(job->prologue, device);
    *ARRAY_PUSH(job->members) = (struct job_member){
        .rank = rank,
        .device = device,
        .capture = text_keep(&job->texts, job->prologue->capture.directory),
        .host = text_keep(&job->texts, job->prologue->capture.host_name),
        .lost_launches = lost_launches(job->prologue),
    };
    if (rank != NONE)
        job->size = MAX(job->size, rank + 1);
    return *number;
}

/* Counts this capture of a group's member, and returns how many came before it. */
static uint32_t count_capture(struct job *job, const struct group *group, const struct job_member *member)
{
    if (group->local_rank == NONE && member->rank == NONE)
        return 0;
    uint64_t identity = group->local_rank;
    if (group->local_rank == NONE)
        identity = ((uint64_t)member->rank + 1) << 32 | member->device;
    return (*(uint32_t *)map_insert(&job->captures_of, group->id, identity, NULL))++;
}

static uint32_t join_instance(struct job *job, const struct group *group, uint32_t member_number)
{
    if (job->instances.count + MAX(job->captures_of.count, job->members_by_rank.count) >= MEMBERSHIP_LIMIT)
        die("the ranks have more than %d places in groups; give it fewer", MEMBERSHIP_LIMIT);
    const struct job_member *member = &job->members.items[member_number];
    bool added;
    uint32_t *number =
        map_insert(&job->instance_numbers, group->id, count_capture(job, group, member), &added);
    if (added) {
        *number = (uint32_t)job->instances.count;
        *ARRAY_PUSH(job->instances) = (struct group_instance){.group = group->id, .least.count = UINT64_MAX};
    }
    struct group_instance *instance = &job->instances.items[*number];
    instance->captured++;
    instance->renumbers |= group->local_rank != member->rank;
    if (group->size != NONE)
        instance->size = MAX(instance->size, group->size);
    job->size = MAX(job->size, instance->size);
    if (group->local_rank != NONE)
        *(uint32_t *)map_insert(&job->members_by_rank, *number, group->local_rank, NULL) = member_number;
    return *number;
}

static struct membership *membership_of(struct job *job, const struct digest_record *record, uint32_t member)
{
    bool added;
    struct membership *membership = map_insert(&job->memberships, record->device, record->group, &added);
    if (added) {
        const struct group *group = map_find(&job->groups, record->device, record->group);
        struct group undescribed = {.id = record->group, .size = NONE, .local_rank = NONE};
        membership->instance = join_instance(job, group ? group : &undescribed, member);
        membership->member = member;
    }
    return membership;
}

static void add_arrival(struct job *job, const struct digest_record *record, struct membership *membership)
{
    unsigned series = series_of(record->name);
    membership->numbers[series] = MAX(membership->numbers[series], record->number + 1);
    /* With the number in the major key, each capture's arrivals come nearly sorted. */
    uint64_t major =
        ((uint64_t)membership->instance * SERIES_COUNT + series) << 40 ^ (uint64_t)record->number;
    uint64_t minor = (uint64_t)record->run << ARRIVAL_NAME_BITS |
                     (uint32_t)hash_bytes(record->name->bytes, record->name->length);
    struct arrival *arrival = sorter_add(job->arrivals, major, minor, sizeof *arrival);
    *arrival = (struct arrival){arrival->key, record->wait_ns, record->elapse_ns, membership->member};
}

void job_add(void *context, const struct digest_record *record)
{
    struct job *job = context;
    uint32_t number = member_of(job, record->device);
    if (record->kind == DIGEST_TOTAL) {
        struct job_member *member = &job->members.items[number];
        member->has_details = record->detailed_ops > 0;
        member->wait_ns = record->wait_ns;
        member->transit_ns = record->transit_ns;
        member->compute_ns = record->compute_ns;
        return;
    }
    struct membership *membership = membership_of(job, record, number);
    if (record->kind == DIGEST_COLLECTIVE && job->arrivals)
        add_arrival(job, record, membership);
    if (record->kind == DIGEST_LINK && !job->arrivals) {
        uint32_t remote_rank = (uint32_t)MIN(record->remote_rank, NONE);
        struct sort_key key = {link_source(number, record->transport),
                               remote_end(membership->instance, remote_rank)};
        traffic_sums_add(&job->links, &(struct traffic_sum){key, record->traffic, record->transport});
    }
}

void job_end_capture(struct job *job)
{
    for (size_t i = 0; i < job->memberships.count; i++) {
        const struct membership *membership = map_value_at(&job->memberships, i);
        struct group_instance *instance = &job->instances.items[membership->instance];
        struct reach reach = {0, membership->member};
        for (size_t series = 0; series < SERIES_COUNT; series++)
            reach.count += (uint64_t)membership->numbers[series];
        if (reach.count < instance->least.count)
            instance->least = reach;
        if (reach.count >= instance->most.count)
            instance->most = reach;
    }
}

uint32_t job_rank_of(const struct job *job, uint32_t instance_number, uint32_t rank_inside)
{
    const uint32_t *member = map_find(&job->members_by_rank, instance_number, rank_inside);
    if (member)
        return job->members.items[*member].rank;
    /* The group of all ranks numbers them as the job does, even those without a capture. */
    const struct group_instance *instance = &job->instances.items[instance_number];
    return instance->size == job->size && !instance->renumbers && rank_inside < instance->size ? rank_inside
                                                                                               : NONE;
}

/* Missing and repeated ranks. */

/* A list for a message, such as "2, 5-7". */
struct rank_list {
    char text[256];
    size_t length;
    uint64_t count;
};

static void list_ranks(struct rank_list *list, uint32_t first, uint32_t last)
{
    char *end = list->text + list->length;
    const char *comma = list->count ? ", " : "";
    size_t room = sizeof list->text - list->length;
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

static void find_missing_and_repeated(const struct job *job, struct rank_list *missing,
                                      struct rank_list *repeated)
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

static void report_incomplete_groups(const struct job *job)
{
    const struct group_instance *first = NULL;
    size_t count = 0;
    for (size_t i = 0; i < job->instances.count; i++)
        if (job->instances.items[i].captured < job->instances.items[i].size && count++ == 0)
            first = &job->instances.items[i];
    if (first)
        warning("ranks are missing from %zu of %zu groups: only %u of the %u in group %" PRIu64
                " were captured",
                count, job->instances.count, first->captured, first->size, first->group);
}

void job_warn_of_missing_ranks(const struct job *job)
{
    struct rank_list missing = {0}, repeated = {0};
    if (job->members.count)
        find_missing_and_repeated(job, &missing, &repeated);
    if (missing.count)
        warning("%s %s %s missing, and cannot be judged; add %s", missing.count == 1 ? "rank" : "ranks",
                missing.text, missing.count == 1 ? "is" : "are",
                missing.count == 1 ? "its capture" : "their captures");
    else
        report_incomplete_groups(job);
    if (repeated.count)
        warning("%s %s: several captures each; first captures are compared with each other, then second ones",
                repeated.count == 1 ? "rank" : "ranks", repeated.text);
}

void job_free(struct job *job)
{
    free(job->members.items);
    free(job->instances.items);
    sorter_free(job->arrivals);
    traffic_sums_free(&job->links);
    map_free(&job->instance_numbers);
    map_free(&job->captures_of);
    map_free(&job->members_by_rank);
    text_pool_free(&job->texts);
    map_free(&job->groups);
    map_free(&job->memberships);
    map_free(&job->devices);
}
