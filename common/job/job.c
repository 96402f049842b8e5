#include "common/job/job.h"

#include <inttypes.h>
#include <stdlib.h>

#include "common/job/capture_time.h"

/* Memory grows with the members and their memberships in groups. These limits keep it under 100 MB. */
enum { MEMBER_LIMIT = 1 << 16, MEMBERSHIP_LIMIT = 1 << 19, CHANNEL_LIMIT = 1 << 18, NAMES_LIMIT = 16 << 20 };

/* The series of the instances' collectives come before those of the channels. */
enum { FIRST_CHANNEL_SERIES = MEMBERSHIP_LIMIT * SERIES_COUNT };

struct membership {
    uint32_t instance, member;
    uint32_t rank_inside, group_size; /* or NONE */
    bool is_first;                    /* of the instance's captured members */
    int64_t numbers[SERIES_COUNT];    /* one more than the highest of each */
};

/* A table knows a group only by the last three digits of its id. */
enum { GROUP_DIGITS_MODULUS = 1000 };

/* The first group whose id ends in some digits. */
struct digit_group {
    uint64_t key; /* its id as it first came, whole or not */
    uint64_t whole_id;
    bool has_whole_id; /* some source other than a table has had it */
};

void job_init(struct job *job, enum job_detail detail)
{
    *job = (struct job){
        .arrivals = detail == JOB_CALLS ? sorter_new(sizeof(struct arrival)) : NULL,
        .instance_numbers = MAP_OF(uint32_t),
        .captures_of = MAP_OF(uint32_t),
        .groups_by_digits = MAP_OF(struct digit_group),
        .members_by_rank = MAP_OF(uint32_t),
        .channels = MAP_OF(struct channel),
        .captured_ranks = MAP_OF(bool),
        .groups = MAP_OF(struct group),
        .memberships = MAP_OF(struct membership),
        .devices = MAP_OF(uint32_t),
    };
    if (job->arrivals)
        sorter_retain(job->arrivals);
}

uint32_t rank_of_device(const struct prologue *prologue, uint32_t device)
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
        .capture_number = job->capture_count - 1,
        .capture = text_keep(&job->texts, job->prologue->capture.directory),
        .host = text_keep(&job->texts, job->prologue->capture.host_name),
        .lost_launches = lost_launches(job->prologue),
    };
    if (rank != NONE)
        job->size = MAX(job->size, rank + 1);
    return *number;
}

/* Gives one number for a group, whether its ranks come from tables or from sources that have its whole id. */
static uint64_t group_key(struct job *job, uint64_t id)
{
    bool added;
    struct digit_group *first = map_insert(&job->groups_by_digits, id % GROUP_DIGITS_MODULUS, 0, &added);
    if (added)
        first->key = id;
    if (job->prologue->capture.made_from == FROM_TABLE)
        return first->key;
    if (!first->has_whole_id)
        *first = (struct digit_group){first->key, id, true};
    return first->whole_id == id ? first->key : id;
}

/* Counts this capture of a group's member, and returns how many came before it. */
static uint32_t count_capture(struct job *job, const struct group *group, const struct job_member *member)
{
    if (group->local_rank == NONE && member->rank == NONE)
        return 0;
    uint64_t identity = group->local_rank;
    if (group->local_rank == NONE)
        identity = ((uint64_t)member->rank + 1) << 32 | member->device;
    return (*(uint32_t *)map_insert(&job->captures_of, group_key(job, group->id), identity, NULL))++;
}

static uint32_t join_instance(struct job *job, const struct group *group, uint32_t member_number)
{
    if (job->instances.count + MAX(job->captures_of.count, job->members_by_rank.count) >= MEMBERSHIP_LIMIT)
        die("the ranks have more than %d places in groups; give it fewer", MEMBERSHIP_LIMIT);
    const struct job_member *member = &job->members.items[member_number];
    bool added;
    uint32_t *number = map_insert(&job->instance_numbers, group_key(job, group->id),
                                  count_capture(job, group, member), &added);
    if (added) {
        *number = (uint32_t)job->instances.count;
        struct text *name = text_is_empty(group->name) || job->texts.arena.total > NAMES_LIMIT
                                ? text_format(&job->texts.arena, "%" PRIu64, group->id)
                                : text_keep(&job->texts, group->name);
        *ARRAY_PUSH(job->instances) =
            (struct group_instance){.group = group->id, .name = name, .least.count = UINT64_MAX};
    }
    struct group_instance *instance = &job->instances.items[*number];
    instance->captured++;
    instance->inside_rank_sum += group->local_rank;
    instance->renumbers |= group->local_rank != member->rank;
    instance->size = MAX(instance->size, group->size != NONE ? group->size : group->least_size);
    instance->knows_size |= group->size != NONE;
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
        group = group ? group : &undescribed;
        uint32_t instance = join_instance(job, group, member);
        *membership = (struct membership){instance, member, group->local_rank, group->size,
                                          .is_first = job->instances.items[instance].captured == 1};
    }
    return membership;
}

/* With the number in the major key, each capture's arrivals come nearly sorted. */
static struct arrival *add_arrival(struct job *job, const struct digest_record *record,
                                   const struct membership *membership, uint32_t series, uint64_t number,
                                   uint64_t minor)
{
    struct arrival *arrival = sorter_add(job->arrivals, (uint64_t)series << 40 | number % (UINT64_C(1) << 40),
                                         minor, sizeof *arrival);
    *arrival = (struct arrival){
        .key = arrival->key,
        .start_ns = capture_time(job->prologue, record->device, record->start_ns),
        .elapse_ns = record->elapse_ns,
        .wait_ns = record->wait_ns,
        .hidden_ns = record->hidden_ns,
        .op = (uint64_t)record->op,
        .name = job->texts.arena.total > NAMES_LIMIT / 2 ? &empty_text : text_keep(&job->texts, record->name),
        .own_number = record->start_ns ? record->own_number : record->number,
        .run = record->run,
        .member = membership->member,
        .capture = job->capture_count - 1,
        .instance = membership->instance,
        .series = series,
        .step = (uint32_t)MIN(record->step, NONE),
        .peer = NONE,
        .shows_waits = record->detailed_ops > 0 || record->wait_ns > 0,
    };
    return arrival;
}

/* In these, the other members need only the root. */
static bool has_root(const struct text *name)
{
    return strcasestr(name->bytes, "broadcast") || text_starts_with(name, "hcom_reduce_") ||
           text_starts_with(name, "hcom_scatter_") || text_starts_with(name, "hcom_gather_");
}

static void add_collective(struct job *job, const struct digest_record *record, struct membership *membership)
{
    unsigned series = series_of(record->name);
    membership->numbers[series] = MAX(membership->numbers[series], record->number + 1);
    uint64_t minor = (uint64_t)record->run << ARRIVAL_NAME_BITS |
                     (uint32_t)hash_bytes(record->name->bytes, record->name->length);
    struct arrival *arrival =
        add_arrival(job, record, membership, membership->instance * SERIES_COUNT + series,
                    (uint64_t)record->number, minor);
    arrival->holds_all = !has_root(record->name);
}

/* The tasks of a batch do not tell which way its data goes. */
static uint64_t direction_of(const struct text *name, bool is_higher_rank)
{
    enum { EITHER_WAY, UPWARDS, DOWNWARDS };
    bool sends = strcasestr(name->bytes, "send"),
         receives = strcasestr(name->bytes, "recv") || strcasestr(name->bytes, "receive");
    if (sends == receives)
        return EITHER_WAY;
    return sends == is_higher_rank ? DOWNWARDS : UPWARDS;
}

static void add_exchange(struct job *job, const struct digest_record *record,
                         const struct membership *membership)
{
    uint32_t own = membership->rank_inside, peer = (uint32_t)MIN(record->remote_rank, NONE);
    if (peer == NONE && membership->group_size == 2 && own < 2)
        peer = 1 - own;
    if (own == NONE)
        peer = NONE;
    uint64_t direction = peer == NONE ? 0 : direction_of(record->name, own > peer);
    uint64_t ranks = peer == NONE ? UINT64_MAX : (uint64_t)MIN(own, peer) << 32 | MAX(own, peer);
    bool added;
    struct channel *channel =
        map_insert(&job->channels, direction << 32 | membership->instance, ranks, &added);
    if (job->channels.count > CHANNEL_LIMIT)
        die("more than %d pairs of ranks send to each other; give it fewer", CHANNEL_LIMIT);
    if (added)
        channel->index = (uint32_t)job->channels.count - 1;
    uint64_t *count = &channel->counts[peer == NONE ? !membership->is_first : own > peer];
    struct arrival *arrival =
        add_arrival(job, record, membership, FIRST_CHANNEL_SERIES + channel->index, (*count)++, 0);
    arrival->peer = peer;
}

static void add_digest_record(void *context, const struct digest_record *record)
{
    struct job *job = context;
    uint32_t number = member_of(job, record->device);
    if (record->kind == DIGEST_TOTAL) {
        struct job_member *member = &job->members.items[number];
        member->has_details = record->detailed_ops > 0;
        member->wait_ns = record->wait_ns;
        member->transit_ns = record->transit_ns;
        member->compute_ns = record->compute_ns;
        member->exposed_ns = record->exposed_ns;
        member->start_ns = capture_time(job->prologue, record->device, record->start_ns);
        member->end_ns = capture_time(job->prologue, record->device, record->end_ns);
        return;
    }
    struct membership *membership = membership_of(job, record, number);
    if (record->kind == DIGEST_COLLECTIVE && job->arrivals)
        add_collective(job, record, membership);
    if (record->kind == DIGEST_EXCHANGE && job->arrivals)
        add_exchange(job, record, membership);
    if (record->kind == DIGEST_LINK && !job->arrivals) {
        uint32_t remote_rank = (uint32_t)MIN(record->remote_rank, NONE);
        struct sort_key key = {link_source(number, record->transport),
                               remote_end(membership->instance, remote_rank)};
        traffic_sums_add(&job->links, &(struct traffic_sum){key, record->traffic, record->transport});
    }
}

void job_start_capture(struct job *job, const struct prologue *prologue)
{
    job->prologue = prologue;
    job->digest = digest_new(add_digest_record, job);
    job->capture_count++;
    map_free(&job->groups);
    map_free(&job->memberships);
    map_free(&job->devices);
    for (size_t i = 0; i < prologue->groups.count; i++) {
        const struct group *group = &prologue->groups.items[i];
        *(struct group *)map_insert(&job->groups, group->device, group->id, NULL) = *group;
    }
}

void job_add_record(struct job *job, const struct record *record)
{
    digest_add(job->digest, record);
}

void job_end_capture(struct job *job)
{
    digest_finish(job->digest);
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

bool job_has_member(const struct job *job, uint32_t instance, uint32_t rank_inside)
{
    return map_find(&job->members_by_rank, instance, rank_inside) != NULL;
}

const struct channel *job_channel_of(const struct job *job, const struct arrival *arrival)
{
    return arrival->series < FIRST_CHANNEL_SERIES
               ? NULL
               : map_value_at(&job->channels, arrival->series - FIRST_CHANNEL_SERIES);
}

void job_doubt(struct job *job, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t length;
    char *sentence = xvasprintf(&length, format, arguments);
    va_end(arguments);
    *ARRAY_PUSH(job->doubts) = text_new(&job->texts.arena, sentence, length);
    free(sentence);
}

void job_warn_of_doubts(const struct job *job)
{
    for (size_t i = 0; i < job->doubts.count; i++)
        warning("%s", job->doubts.items[i]->bytes);
}

void job_free(struct job *job)
{
    free(job->members.items);
    free(job->instances.items);
    free(job->doubts.items);
    clocks_free(&job->clocks);
    map_free(&job->channels);
    map_free(&job->captured_ranks);
    sorter_free(job->arrivals);
    traffic_sums_free(&job->links);
    map_free(&job->instance_numbers);
    map_free(&job->captures_of);
    map_free(&job->groups_by_digits);
    map_free(&job->members_by_rank);
    text_pool_free(&job->texts);
    map_free(&job->groups);
    map_free(&job->memberships);
    map_free(&job->devices);
}
