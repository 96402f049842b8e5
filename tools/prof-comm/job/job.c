#include "tools/prof-comm/job/job.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* Memory follows the number of members and of their places in groups. These keep it under 100 MB. */
enum { MEMBER_LIMIT = 1 << 16, SEAT_LIMIT = 1 << 19, NAMES_LIMIT = 16 << 20 };

void job_init(struct job *job, bool keep_arrivals)
{
    *job = (struct job){
        .arrivals = keep_arrivals ? sorter_new(sizeof(struct arrival)) : NULL,
        .team_numbers = MAP_OF(uint32_t),
        .captures_of = MAP_OF(uint32_t),
        .occupants = MAP_OF(uint32_t),
        .groups = MAP_OF(struct group),
        .seats = MAP_OF(uint32_t),
        .devices = MAP_OF(uint32_t),
    };
}

void job_start_capture(struct job *job, const struct prologue *prologue)
{
    job->prologue = prologue;
    map_free(&job->groups);
    map_free(&job->seats);
    map_free(&job->devices);
    for (size_t i = 0; i < prologue->groups.count; i++) {
        const struct group *group = &prologue->groups.items[i];
        *(struct group *)map_insert(&job->groups, group->device, group->id, NULL) = *group;
    }
}

/* A capture has one rank. If several of its devices communicate, each has its place in its largest group. */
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
    *ARRAY_PUSH(job->members) = (struct member){
        .rank = rank,
        .device = device,
        .capture = text_keep(&job->texts, job->prologue->capture.directory),
        .host = text_keep(&job->texts, job->prologue->capture.host_name),
    };
    if (rank != NONE)
        job->size = MAX(job->size, rank + 1);
    return *number;
}

/* How often this member of the group has been captured before. */
static uint32_t count_capture(struct job *job, const struct group *group, const struct member *member)
{
    if (group->local_rank == NONE && member->rank == NONE)
        return 0;
    uint64_t identity = group->local_rank;
    if (group->local_rank == NONE)
        identity = ((uint64_t)member->rank + 1) << 32 | member->device;
    return (*(uint32_t *)map_insert(&job->captures_of, group->id, identity, NULL))++;
}

static uint32_t join_team(struct job *job, const struct group *group, uint32_t member_number)
{
    if (job->teams.count + MAX(job->captures_of.count, job->occupants.count) >= SEAT_LIMIT)
        die("the ranks have more than %d places in groups; give it fewer", SEAT_LIMIT);
    const struct member *member = &job->members.items[member_number];
    bool added;
    uint32_t *number = map_insert(&job->team_numbers, group->id, count_capture(job, group, member), &added);
    if (added) {
        *number = (uint32_t)job->teams.count;
        *ARRAY_PUSH(job->teams) = (struct team){.group = group->id};
    }
    struct team *team = &job->teams.items[*number];
    team->captured++;
    team->renumbers |= group->local_rank != member->rank;
    if (group->size != NONE)
        team->size = MAX(team->size, group->size);
    job->size = MAX(job->size, team->size);
    if (group->local_rank != NONE)
        *(uint32_t *)map_insert(&job->occupants, *number, group->local_rank, NULL) = member_number;
    return *number;
}

static uint32_t team_of(struct job *job, const struct figure *figure, uint32_t member)
{
    bool added;
    uint32_t *team = map_insert(&job->seats, figure->device, figure->group, &added);
    if (added) {
        const struct group *group = map_find(&job->groups, figure->device, figure->group);
        struct group undescribed = {.id = figure->group, .size = NONE, .local_rank = NONE};
        *team = join_team(job, group ? group : &undescribed, member);
    }
    return *team;
}

static void add_arrival(struct job *job, const struct figure *figure, uint32_t team, uint32_t member)
{
    /* With the number in the major key, each capture's arrivals come nearly sorted. */
    uint64_t major = (uint64_t)team << 40 ^ (uint64_t)figure->number;
    uint64_t minor = hash_bytes(figure->name->bytes, figure->name->length) + (uint64_t)figure->run;
    struct arrival *arrival = sorter_add(job->arrivals, major, minor, sizeof *arrival);
    *arrival = (struct arrival){arrival->key, figure->wait_ns, figure->elapse_ns, member};
}

void job_add(void *context, const struct figure *figure)
{
    struct job *job = context;
    uint32_t number = member_of(job, figure->device);
    if (figure->kind == FIGURE_TOTAL) {
        struct member *member = &job->members.items[number];
        member->described = figure->described > 0;
        member->wait_ns = figure->wait_ns;
        member->transit_ns = figure->transit_ns;
        member->compute_ns = figure->compute_ns;
        return;
    }
    uint32_t team = team_of(job, figure, number);
    if (figure->kind == FIGURE_COLLECTIVE && job->arrivals)
        add_arrival(job, figure, team, number);
    if (figure->kind == FIGURE_LINK && !job->arrivals) {
        uint32_t remote_rank = (uint32_t)MIN(figure->remote_rank, NONE);
        struct sort_key key = {link_source(number, figure->transport), remote_end(team, remote_rank)};
        tallies_add(&job->links, &(struct tally){key, figure->traffic, figure->transport});
    }
}

uint32_t job_rank_of(const struct job *job, uint32_t team_number, uint32_t rank_inside)
{
    const uint32_t *member = map_find(&job->occupants, team_number, rank_inside);
    if (member)
        return job->members.items[*member].rank;
    /* The group of all ranks numbers them as the job does, even those without a capture. */
    const struct team *team = &job->teams.items[team_number];
    return team->size == job->size && !team->renumbers && rank_inside < team->size ? rank_inside : NONE;
}

/* Gaps. */

/* Such as "2, 5-7", for a message. */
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

static void find_gaps(const struct job *job, struct rank_list *missing, struct rank_list *repeated)
{
    size_t count = job->members.count;
    uint32_t *ranks = xcalloc(count, sizeof *ranks);
    for (size_t i = 0; i < count; i++)
        ranks[i] = job->members.items[i].rank;
    qsort(ranks, count, sizeof *ranks, by_number);
    bool all_known = ranks[count - 1] != NONE; /* or else a nameless capture may fill any gap */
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

static void report_short_teams(const struct job *job)
{
    const struct team *first = NULL;
    size_t count = 0;
    for (size_t i = 0; i < job->teams.count; i++)
        if (job->teams.items[i].captured < job->teams.items[i].size && count++ == 0)
            first = &job->teams.items[i];
    if (first)
        warning("ranks are missing from %zu of %zu groups: only %u of the %u in group %" PRIu64
                " were captured",
                count, job->teams.count, first->captured, first->size, first->group);
}

void job_report_gaps(const struct job *job)
{
    struct rank_list missing = {0}, repeated = {0};
    if (job->members.count)
        find_gaps(job, &missing, &repeated);
    if (missing.count)
        warning("%s %s %s missing, and cannot be judged; add %s", missing.count == 1 ? "rank" : "ranks",
                missing.text, missing.count == 1 ? "is" : "are",
                missing.count == 1 ? "its capture" : "their captures");
    else
        report_short_teams(job);
    if (repeated.count)
        warning("%s %s: several captures each; first captures are compared with each other, then second ones",
                repeated.count == 1 ? "rank" : "ranks", repeated.text);
}

void job_free(struct job *job)
{
    free(job->members.items);
    free(job->teams.items);
    sorter_free(job->arrivals);
    tallies_free(&job->links);
    map_free(&job->team_numbers);
    map_free(&job->captures_of);
    map_free(&job->occupants);
    text_pool_free(&job->texts);
    map_free(&job->groups);
    map_free(&job->seats);
    map_free(&job->devices);
}
