#include "tools/prof-comm/job/digest.h"

#include <stdlib.h>
#include <string.h>

struct device_sums {
    int64_t compute_ns, computing_until_ns;
    int64_t described;
};

/* Its key is its seat and its number. */
struct call {
    struct sort_key key;
    int64_t run, elapse_ns, wait_ns;
    uint32_t name_length;
    bool point_to_point;
    char name[];
};

struct digest {
    figure_consumer *consume;
    void *context;
    struct map devices; /* to struct device_sums */
    struct map seats;   /* (device, group) to its index in this map */
    struct sorter *calls;
    struct tallies links; /* by seat and transport, and remote rank */
};

/* Each seat costs memory, and a real device is in a few dozen groups. */
enum { SEAT_LIMIT = 1 << 16 };

struct digest *digest_new(figure_consumer *consume, void *context)
{
    struct digest *digest = xmalloc(sizeof *digest);
    *digest = (struct digest){.consume = consume,
                              .context = context,
                              .devices = MAP_OF(struct device_sums),
                              .seats = MAP_OF(size_t),
                              .calls = sorter_new(0)};
    return digest;
}

static struct device_sums *sums_of(struct digest *digest, uint32_t device)
{
    struct device_sums *sums = map_insert(&digest->devices, device, 0, NULL);
    if (digest->devices.count > DEVICE_LIMIT)
        die("a capture has more than %d devices, which is the limit", DEVICE_LIMIT);
    return sums;
}

static size_t seat_of(struct digest *digest, const struct analysis *analysis)
{
    bool added;
    size_t *seat = map_insert(&digest->seats, analysis->device, analysis->group, &added);
    if (added)
        *seat = digest->seats.count - 1;
    if (*seat >= SEAT_LIMIT)
        die("a capture has more than %d communication groups, which is the limit", SEAT_LIMIT);
    return *seat;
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
static void add_call(struct digest *digest, const struct analysis *analysis, size_t seat)
{
    const char *name = analysis->name->bytes;
    uint32_t length = analysis->name->length;
    int64_t number = 0, run = 0;
    if (cut_number(name, &length, &run))
        cut_number(name, &length, &number);
    /* Fused operators are numbered apart from the others. */
    uint64_t series = 2 * seat + (strstr(name, "AicpuKernel") != NULL);
    struct call *call = sorter_add(digest->calls, series, (uint64_t)number, sizeof *call + length);
    call->run = run;
    call->elapse_ns = analysis->times.elapse_ns;
    call->wait_ns = analysis->times.wait_ns;
    call->point_to_point = analysis->point_to_point;
    call->name_length = length;
    memcpy(call->name, name, length);
}

static void add_links(struct digest *digest, struct analysis *analysis, size_t seat)
{
    tallies_rewind(&analysis->pairs);
    for (const struct tally *pair; (pair = tallies_next(&analysis->pairs));)
        if (pair->transport != TRANSPORT_LOCAL) {
            struct tally link = *pair;
            link.key.major = seat * TRANSPORT_COUNT + pair->transport;
            tallies_add(&digest->links, &link);
        }
}

void digest_add(struct digest *digest, struct analysis *analysis)
{
    struct device_sums *sums = sums_of(digest, analysis->device);
    if (analysis->is_total) {
        digest->consume(digest->context, &(struct figure){.kind = FIGURE_TOTAL,
                                                          .device = analysis->device,
                                                          .described = sums->described,
                                                          .wait_ns = analysis->times.wait_ns,
                                                          .transit_ns = analysis->times.transit_ns,
                                                          .compute_ns = sums->compute_ns});
        return;
    }
    size_t seat = seat_of(digest, analysis);
    sums->described += analysis->described;
    add_call(digest, analysis, seat);
    add_links(digest, analysis, seat);
}

static struct figure figure_at(const struct digest *digest, enum figure_kind kind, uint64_t seat)
{
    const uint64_t *key = map_key_at(&digest->seats, (size_t)seat);
    return (struct figure){.kind = kind, .device = (uint32_t)key[0], .group = key[1]};
}

/*
 * The members of a group call its collectives in one order, but each has sends and receives of its own in
 * between. Without those, the numbers agree.
 */
static void give_collectives(struct digest *digest)
{
    struct arena texts = {0};
    struct sort_key last_skipped = {UINT64_MAX, 0};
    uint64_t skipped = 0;
    for (const struct call *call; (call = sorter_peek(digest->calls)); sorter_drop(digest->calls)) {
        if (call->key.major != last_skipped.major)
            skipped = 0;
        if (call->point_to_point) {
            skipped += !skipped || call->key.minor != last_skipped.minor; /* a graph repeats its numbers */
            last_skipped = call->key;
            continue;
        }
        arena_clear(&texts);
        struct figure figure = figure_at(digest, FIGURE_COLLECTIVE, call->key.major / 2);
        figure.name = text_new(&texts, call->name, call->name_length);
        figure.number = (int64_t)(call->key.minor - MIN(skipped, call->key.minor));
        figure.run = call->run;
        figure.elapse_ns = call->elapse_ns;
        figure.wait_ns = call->wait_ns;
        digest->consume(digest->context, &figure);
    }
    arena_free(&texts);
}

static void give_links(struct digest *digest)
{
    tallies_rewind(&digest->links);
    for (const struct tally *link; (link = tallies_next(&digest->links));) {
        struct figure figure = figure_at(digest, FIGURE_LINK, link->key.major / TRANSPORT_COUNT);
        figure.remote_rank = (int64_t)link->key.minor;
        figure.transport = link->transport;
        figure.traffic = link->traffic;
        digest->consume(digest->context, &figure);
    }
}

void digest_finish(struct digest *digest)
{
    give_collectives(digest);
    give_links(digest);
    map_free(&digest->devices);
    map_free(&digest->seats);
    sorter_free(digest->calls);
    tallies_free(&digest->links);
    free(digest);
}
