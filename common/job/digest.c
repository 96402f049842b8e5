#include "common/job/digest.h"

#include <stdlib.h>
#include <string.h>

#include "common/stream/device_states.h"

struct device_sums {
    int64_t compute_ns, computing_until_ns;
    int64_t detailed_ops;
};

/* One call of an operator. Its key is its series (see add_call) and its number. */
struct op_call {
    struct sort_key key;
    int64_t run, elapse_ns, wait_ns;
    uint32_t name_length;
    bool point_to_point;
    char name[];
};

struct digest {
    digest_consumer *consume;
    void *context;
    struct map devices;     /* to struct device_sums */
    struct map memberships; /* (device, group) to its index in this map */
    struct sorter *calls;
    struct traffic_sums links; /* major key: membership and transport; minor key: remote rank */
};

/* A membership is one device in one group. Each costs memory, and a real device has a few dozen. */
enum { MEMBERSHIP_LIMIT = 1 << 16 };

struct digest *digest_new(digest_consumer *consume, void *context)
{
    struct digest *digest = xmalloc(sizeof *digest);
    *digest = (struct digest){.consume = consume,
                              .context = context,
                              .devices = MAP_OF(struct device_sums),
                              .memberships = MAP_OF(size_t),
                              .calls = sorter_new(0)};
    return digest;
}

static struct device_sums *sums_of(struct digest *digest, uint32_t device)
{
    return state_of_device_or_die(&digest->devices, device,
                                  "a capture has more than %d devices, which is the limit");
}

static size_t membership_of(struct digest *digest, const struct analysis *analysis)
{
    bool added;
    size_t *membership = map_insert(&digest->memberships, analysis->device, analysis->group, &added);
    if (added)
        *membership = digest->memberships.count - 1;
    if (*membership >= MEMBERSHIP_LIMIT)
        die("a capture has more than %d communication groups, which is the limit", MEMBERSHIP_LIMIT);
    return *membership;
}

/* Kernels of several streams overlap, and that time counts once. */
void digest_add_task(struct digest *digest, const struct task *task)
{
    if (!task->computing)
        return;
    struct device_sums *sums = sums_of(digest, task->device);
    int64_t end_ns = MIN(task->start_ns + task->duration_ns, TIME_LIMIT - 1);
    if (end_ns > sums->computing_until_ns) {
        sums->compute_ns += end_ns - MAX(task->start_ns, sums->computing_until_ns);
        sums->computing_until_ns = end_ns;
    }
}

/* Takes "_123" off the end of the first `*length` bytes. */
static bool cut_number(const char *name, uint32_t *length, int64_t *number)
{
    enum { DIGIT_LIMIT = 18 };
    uint32_t start = *length;
    while (start > 0 && name[start - 1] >= '0' && name[start - 1] <= '9')
        start--;
    if (start == 0 || start == *length || *length - start > DIGIT_LIMIT || name[start - 1] != '_')
        return false;
    *number = strtoll(name + start, NULL, 10);
    *length = start - 1;
    return true;
}

/* An operator's name ends in its number within the group, and its run. */
static void add_call(struct digest *digest, const struct analysis *analysis, size_t membership)
{
    const char *name = analysis->name->bytes;
    uint32_t length = analysis->name->length;
    int64_t number = 0, run = 0;
    if (cut_number(name, &length, &run))
        cut_number(name, &length, &number);
    if (length >= strlen("_-1") && memcmp(name + length - strlen("_-1"), "_-1", strlen("_-1")) == 0)
        return; /* it began before the capture, and has no number to be matched by */
    uint64_t series = SERIES_COUNT * membership + series_of(analysis->name);
    struct op_call *call = sorter_add(digest->calls, series, (uint64_t)number, sizeof *call + length);
    call->run = run;
    call->elapse_ns = analysis->times.elapse_ns;
    call->wait_ns = analysis->times.wait_ns;
    call->point_to_point = analysis->point_to_point;
    call->name_length = length;
    memcpy(call->name, name, length);
}

static void add_links(struct digest *digest, struct analysis *analysis, size_t membership)
{
    traffic_sums_rewind(&analysis->pairs);
    for (const struct traffic_sum *pair; (pair = traffic_sums_next(&analysis->pairs));)
        if (pair->transport != TRANSPORT_LOCAL) {
            struct traffic_sum link = *pair;
            link.key.major = membership * TRANSPORT_COUNT + pair->transport;
            traffic_sums_add(&digest->links, &link);
        }
}

void digest_add(struct digest *digest, struct analysis *analysis)
{
    struct device_sums *sums = sums_of(digest, analysis->device);
    if (analysis->is_total) {
        digest->consume(digest->context, &(struct digest_record){.kind = DIGEST_TOTAL,
                                                                 .device = analysis->device,
                                                                 .detailed_ops = sums->detailed_ops,
                                                                 .wait_ns = analysis->times.wait_ns,
                                                                 .transit_ns = analysis->times.transit_ns,
                                                                 .compute_ns = sums->compute_ns});
        return;
    }
    size_t membership = membership_of(digest, analysis);
    sums->detailed_ops += analysis->has_details;
    add_call(digest, analysis, membership);
    add_links(digest, analysis, membership);
}

static struct digest_record record_for(const struct digest *digest, enum digest_kind kind,
                                       uint64_t membership)
{
    const uint64_t *key = map_key_at(&digest->memberships, (size_t)membership);
    return (struct digest_record){.kind = kind, .device = (uint32_t)key[0], .group = key[1]};
}

/*
 * All members of a group call its collectives in the same order, but each has its own sends and receives in
 * between, which use up numbers too. Subtracting those makes the numbers agree across the members.
 */
static void emit_collectives(struct digest *digest)
{
    struct arena texts = {0};
    struct sort_key last_skipped = {UINT64_MAX, 0};
    uint64_t skipped = 0;
    for (const struct op_call *call; (call = sorter_next(digest->calls));) {
        if (call->key.major != last_skipped.major)
            skipped = 0;
        if (call->point_to_point) {
            skipped += !skipped || call->key.minor != last_skipped.minor; /* a graph repeats its numbers */
            last_skipped = call->key;
            continue;
        }
        arena_clear(&texts);
        struct digest_record record = record_for(digest, DIGEST_COLLECTIVE, call->key.major / SERIES_COUNT);
        record.name = text_new(&texts, call->name, call->name_length);
        record.number = (int64_t)(call->key.minor - MIN(skipped, call->key.minor));
        record.run = call->run;
        record.elapse_ns = call->elapse_ns;
        record.wait_ns = call->wait_ns;
        digest->consume(digest->context, &record);
    }
    arena_free(&texts);
}

static void emit_links(struct digest *digest)
{
    traffic_sums_rewind(&digest->links);
    for (const struct traffic_sum *link; (link = traffic_sums_next(&digest->links));) {
        struct digest_record record = record_for(digest, DIGEST_LINK, link->key.major / TRANSPORT_COUNT);
        record.remote_rank = (int64_t)link->key.minor;
        record.transport = link->transport;
        record.traffic = link->traffic;
        digest->consume(digest->context, &record);
    }
}

void digest_finish(struct digest *digest)
{
    emit_collectives(digest);
    emit_links(digest);
    map_free(&digest->devices);
    map_free(&digest->memberships);
    sorter_free(digest->calls);
    traffic_sums_free(&digest->links);
    free(digest);
}
