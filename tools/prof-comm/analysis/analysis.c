#include "tools/prof-comm/analysis/analysis.h"

#include <stdlib.h>

const char *const transport_names[TRANSPORT_COUNT] = {"RDMA", "HCCS", "PCIE", "SDMA", "SIO", "LOCAL"};

/* A packet is large above this many bytes. None is on the transports without a figure. */
static const int64_t large_above[TRANSPORT_COUNT] = {
    [TRANSPORT_RDMA] = 500000,
    [TRANSPORT_HCCS] = 32000000,
    [TRANSPORT_PCIE] = 32000000,
    [TRANSPORT_SIO] = 32000000,
};

const char *link_name(enum transport transport)
{
    return transport == TRANSPORT_SDMA ? NULL : transport_names[transport];
}

/* Tasks to steps. */

enum word { WORD_UNREAD, WORD_OTHER, WORD_MOVE, WORD_WAIT, WORD_SDMA, WORD_PAYLOAD, WORD_FIRST_LINK };

static const struct {
    const char *spelling;
    unsigned word;
} vocabulary[] = {
    {"Memcpy", WORD_MOVE},
    {"Reduce_Inline", WORD_MOVE},
    {"Notify_Wait", WORD_WAIT},
    {"SDMA", WORD_SDMA},
    {"RDMA_SEND_PAYLOAD", WORD_PAYLOAD},
    {"ON_CHIP", WORD_FIRST_LINK + TRANSPORT_LOCAL},
    {"HCCS", WORD_FIRST_LINK + TRANSPORT_HCCS},
    {"HCCS_SW", WORD_FIRST_LINK + TRANSPORT_HCCS},
    {"PCIE", WORD_FIRST_LINK + TRANSPORT_PCIE},
    {"SIO", WORD_FIRST_LINK + TRANSPORT_SIO},
};

static unsigned word_of(struct text *text)
{
    if (text->memo == WORD_UNREAD) {
        text->memo = WORD_OTHER;
        for (size_t i = 0; i < COUNT_OF(vocabulary); i++)
            if (text_is(text, vocabulary[i].spelling))
                text->memo = vocabulary[i].word;
    }
    return (unsigned)text->memo;
}

struct step step_of(const struct comm_task *task)
{
    struct step step = {
        .start_ns = task->start_ns,
        .end_ns = MIN(task->start_ns + task->duration_ns, TIME_LIMIT - 1),
        .bytes = (int64_t)MIN(task->bytes, (uint64_t)TIME_LIMIT - 1),
        .plane = task->plane,
        .local_rank = task->local_rank,
        .remote_rank = task->remote_rank == NONE ? task->local_rank : task->remote_rank,
    };
    if (task->master)
        step.role = task->device_side ? ROLE_DEVICE_MASTER : ROLE_HOST_MASTER;
    if (word_of(task->rdma_type) == WORD_PAYLOAD) {
        step.kind = STEP_PAYLOAD;
    } else if (word_of(task->name) == WORD_WAIT) {
        step.kind = STEP_WAIT;
    } else if (word_of(task->name) == WORD_MOVE && word_of(task->transport) == WORD_SDMA) {
        unsigned link = word_of(task->link);
        step.kind = STEP_PACKET;
        step.transport = (uint8_t)(link >= WORD_FIRST_LINK ? link - WORD_FIRST_LINK : TRANSPORT_SDMA);
    }
    return step;
}

/* Planes. */

/* The steps that are left of one plane, in time order. */
struct plane {
    const struct step *next, *end;
    unsigned closing_steps;
};

static int by_plane_and_time(const void *left, const void *right)
{
    const struct step *a = left, *b = right;
    if (a->plane != b->plane)
        return a->plane < b->plane ? -1 : 1;
    if (a->start_ns != b->start_ns)
        return a->start_ns < b->start_ns ? -1 : 1;
    if (a->end_ns != b->end_ns)
        return a->end_ns < b->end_ns ? -1 : 1;
    return a->position < b->position ? -1 : 1;
}

/* Moves on to the plane that begins where the last one ended. */
static bool next_plane(struct plane *plane, const struct step *end)
{
    plane->next = plane->end;
    while (plane->end < end && plane->end->plane == plane->next->plane)
        plane->end++;
    return plane->next < end;
}

/*
 * Takes the next step. A run of RDMA payloads comes as one packet that lasts until its closing steps are
 * done, and as one step of no account if the plane ends before that.
 */
static struct step take_step(struct plane *plane)
{
    struct step step = *plane->next++;
    if (step.kind != STEP_PAYLOAD)
        return step;
    for (; plane->next < plane->end && plane->next->kind == STEP_PAYLOAD; plane->next++)
        add_capped(&step.bytes, plane->next->bytes);
    if ((size_t)(plane->end - plane->next) >= plane->closing_steps) {
        plane->next += plane->closing_steps;
        step.kind = STEP_PACKET;
        step.transport = TRANSPORT_RDMA;
        step.end_ns = plane->next[-1].end_ns;
    }
    return step;
}

/* Bytes. */

static void count_packet(struct analysis *analysis, const struct step *packet)
{
    enum transport transport = packet->transport;
    struct tally tally = {
        .key = {transport, (uint64_t)packet->bytes},
        .traffic = {.packets = 1, .bytes = packet->bytes, .ns = packet->end_ns - packet->start_ns},
        .transport = transport,
    };
    if (transport == TRANSPORT_HCCS || transport == TRANSPORT_PCIE || transport == TRANSPORT_SIO)
        traffic_add(&analysis->traffic[TRANSPORT_SDMA], &tally.traffic);
    tally.traffic.large_packets = large_above[transport] && packet->bytes > large_above[transport];
    traffic_add(&analysis->traffic[transport], &tally.traffic);
    tallies_add(&analysis->sizes, &tally);
    if (packet->local_rank != NONE) {
        tally.key = (struct sort_key){packet->local_rank, packet->remote_rank};
        tallies_add(&analysis->pairs, &tally);
    }
}

static void count_packets(struct analysis *analysis, const struct step *steps, size_t count,
                          unsigned closing_steps)
{
    for (size_t i = 0; i < TRANSPORT_COUNT; i++)
        analysis->traffic[i] = (struct traffic){0};
    tallies_clear(&analysis->sizes);
    tallies_clear(&analysis->pairs);
    for (struct plane plane = {steps, steps, closing_steps}; next_plane(&plane, steps + count);)
        while (plane.next < plane.end) {
            struct step step = take_step(&plane);
            if (step.kind == STEP_PACKET)
                count_packet(analysis, &step);
        }
}

/* Time. */

/* Sets the start and the elapse, and returns the highest role. */
static enum step_role span_masters(struct analysis *analysis, const struct step *steps, size_t count)
{
    enum step_role role = ROLE_HELPER;
    int64_t start_ns = TIME_LIMIT, end_ns = 0;
    for (const struct step *step = steps; step < steps + count; step++)
        if (step->role != ROLE_HELPER) {
            role = MAX(role, step->role);
            start_ns = MIN(start_ns, step->start_ns);
            end_ns = MAX(end_ns, step->end_ns);
        }
    if (role != ROLE_HELPER) {
        analysis->start_ns = start_ns;
        analysis->times.elapse_ns = end_ns - start_ns;
    }
    return role;
}

static struct times time_plane(struct plane *plane, int64_t elapse_ns)
{
    struct times times = {.elapse_ns = elapse_ns};
    bool data_moved = false;
    while (plane->next < plane->end) {
        struct step step = take_step(plane);
        if (step.kind == STEP_PACKET && step.transport != TRANSPORT_LOCAL) {
            add_capped(&times.transit_ns, step.end_ns - step.start_ns);
            data_moved = true;
        } else if (step.kind == STEP_WAIT) {
            add_capped(&times.wait_ns, step.end_ns - step.start_ns);
            if (!data_moved)
                times.synchronization_ns = times.wait_ns;
        }
    }
    return times;
}

/* Planes run side by side, so their times cannot be added: the busiest one stands for the operator. */
static void time_busiest_plane(struct analysis *analysis, struct step *steps, size_t count,
                               unsigned closing_steps)
{
    enum step_role role = span_masters(analysis, steps, count);
    size_t masters = 0;
    for (size_t i = 0; i < count && role != ROLE_HELPER; i++)
        if (steps[i].role == role)
            steps[masters++] = steps[i];

    struct times busiest = {.elapse_ns = analysis->times.elapse_ns};
    for (struct plane plane = {steps, steps, closing_steps}; next_plane(&plane, steps + masters);) {
        struct times times = time_plane(&plane, busiest.elapse_ns);
        if (times.wait_ns + times.transit_ns > busiest.wait_ns + busiest.transit_ns)
            busiest = times;
    }
    analysis->times = busiest;
}

void analyze(struct analysis *analysis, struct step *steps, size_t count, unsigned closing_steps)
{
    qsort(steps, count, sizeof *steps, by_plane_and_time);
    count_packets(analysis, steps, count, closing_steps);
    time_busiest_plane(analysis, steps, count, closing_steps);
}

void analysis_add(struct analysis *total, struct analysis *part)
{
    add_capped(&total->times.elapse_ns, part->times.elapse_ns);
    add_capped(&total->times.transit_ns, part->times.transit_ns);
    add_capped(&total->times.wait_ns, part->times.wait_ns);
    add_capped(&total->times.synchronization_ns, part->times.synchronization_ns);
    for (size_t i = 0; i < TRANSPORT_COUNT; i++)
        traffic_add(&total->traffic[i], &part->traffic[i]);
    tallies_rewind(&part->sizes);
    for (const struct tally *size; (size = tallies_next(&part->sizes));)
        if (size->transport != TRANSPORT_SDMA) /* as in the vendor's total */
            tallies_add(&total->sizes, size);
    tallies_rewind(&part->pairs);
    for (const struct tally *pair; (pair = tallies_next(&part->pairs));)
        tallies_add(&total->pairs, pair);
}

void analysis_free(struct analysis *analysis)
{
    tallies_free(&analysis->sizes);
    tallies_free(&analysis->pairs);
}

void analysis_each_size(struct analysis *analysis, enum transport end, size_visitor *visit, void *context)
{
    static const struct tally no_size;
    tallies_rewind(&analysis->sizes);
    for (enum transport transport = 0; transport < end; transport++) {
        const struct tally *size = tallies_next_of(&analysis->sizes, transport);
        if (!size && (analysis->traffic[transport].bytes || analysis->traffic[transport].ns))
            size = &no_size;
        for (; size; size = tallies_next_of(&analysis->sizes, transport))
            visit(context, analysis, transport, size);
    }
}

/* Derived figures. */

static double share(int64_t part, int64_t whole)
{
    return whole ? (double)part / (double)whole : 0;
}

int64_t idle_ns(const struct times *times)
{
    return times->elapse_ns - times->transit_ns - times->wait_ns;
}

double wait_ratio(const struct times *times)
{
    return share(times->wait_ns, times->wait_ns + times->transit_ns);
}

double synchronization_ratio(const struct times *times)
{
    return share(times->synchronization_ns, times->synchronization_ns + times->transit_ns);
}

double large_packet_ratio(const struct traffic *traffic)
{
    return share(traffic->large_packets, traffic->packets);
}
