#include "common/collectives/analysis.h"

#include <math.h>
#include <stdlib.h>

const char *const transport_names[TRANSPORT_COUNT] = {"RDMA", "HCCS", "PCIE", "SDMA", "SIO", "UB", "LOCAL"};

/* A packet is large above this many bytes. On the transports not listed, no packet is large. */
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

/* Classifying tasks. */

enum word {
    WORD_UNREAD,
    WORD_OTHER,
    WORD_MOVE,
    WORD_UB_MOVE,
    WORD_WAIT,
    WORD_SDMA,
    WORD_UB,
    WORD_PAYLOAD,
    WORD_FIRST_LINK
};

static const struct {
    const char *spelling;
    unsigned word;
} vocabulary[] = {
    {"Memcpy", WORD_MOVE},
    {"Reduce_Inline", WORD_MOVE},
    {"Ub_Write_Or_Read", WORD_UB_MOVE},
    {"Ub_Inline_Write", WORD_UB_MOVE},
    {"Ub_Reduce_Inline", WORD_UB_MOVE},
    {"Write_With_Notify", WORD_UB_MOVE},
    {"Reuce_With_Notify", WORD_UB_MOVE}, /* as HCCL spells it */
    {"Reduce_With_Notify", WORD_UB_MOVE},
    {"Notify_Wait", WORD_WAIT},
    {"SDMA", WORD_SDMA},
    {"UB", WORD_UB},
    {"UBoE", WORD_UB},
    {"RDMA_SEND_PAYLOAD", WORD_PAYLOAD},
    {"ON_CHIP", WORD_FIRST_LINK + TRANSPORT_LOCAL},
    {"HCCS", WORD_FIRST_LINK + TRANSPORT_HCCS},
    {"HCCS_SW", WORD_FIRST_LINK + TRANSPORT_HCCS},
    {"PCIE", WORD_FIRST_LINK + TRANSPORT_PCIE},
    {"SIO", WORD_FIRST_LINK + TRANSPORT_SIO},
};

static unsigned word_of(struct text *text)
{
    static struct text_cache_owner owner;
    union text_cache *word = text_cache(text, &owner);
    if (word->number == WORD_UNREAD) {
        word->number = WORD_OTHER;
        for (size_t i = 0; i < COUNT_OF(vocabulary); i++)
            if (text_is(text, vocabulary[i].spelling))
                word->number = vocabulary[i].word;
    }
    return (unsigned)word->number;
}

static bool moves_over_ub(const struct comm_task *record)
{
    if (record->remote_rank == NONE || record->remote_rank == record->local_rank)
        return false;
    unsigned name = word_of(record->name);
    bool is_on_ub = word_of(record->transport) == WORD_UB || word_of(record->link) == WORD_UB;
    return name == WORD_UB_MOVE || (name == WORD_MOVE && is_on_ub);
}

struct op_task op_task_of(const struct comm_task *record)
{
    struct op_task task = {
        .start_ns = record->start_ns,
        .end_ns = MIN(record->start_ns + record->duration_ns, TIME_LIMIT - 1),
        .bytes = (int64_t)MIN(record->bytes, (uint64_t)TIME_LIMIT - 1),
        .plane = record->plane,
        .local_rank = record->local_rank,
        .remote_rank = record->remote_rank == NONE ? record->local_rank : record->remote_rank,
    };
    if (record->master)
        task.role = record->device_side ? ROLE_DEVICE_MASTER : ROLE_HOST_MASTER;
    if (moves_over_ub(record)) {
        task.kind = OP_TASK_PACKET;
        task.transport = TRANSPORT_UB;
    } else if (word_of(record->rdma_type) == WORD_PAYLOAD) {
        task.kind = OP_TASK_PAYLOAD;
    } else if (word_of(record->name) == WORD_WAIT) {
        task.kind = OP_TASK_WAIT;
    } else if (word_of(record->name) == WORD_MOVE && word_of(record->transport) == WORD_SDMA) {
        unsigned link = word_of(record->link);
        task.kind = OP_TASK_PACKET;
        task.transport = (uint8_t)(link >= WORD_FIRST_LINK ? link - WORD_FIRST_LINK : TRANSPORT_SDMA);
    }
    return task;
}

/* Planes. */

/* The remaining tasks of one plane, in time order. */
struct plane {
    const struct op_task *next, *end;
    unsigned closing_tasks;
};

static int by_plane_and_time(const void *left, const void *right)
{
    const struct op_task *a = left, *b = right;
    if (a->plane != b->plane)
        return a->plane < b->plane ? -1 : 1;
    if (a->start_ns != b->start_ns)
        return a->start_ns < b->start_ns ? -1 : 1;
    if (a->end_ns != b->end_ns)
        return a->end_ns < b->end_ns ? -1 : 1;
    return a->position < b->position ? -1 : 1;
}

/* Moves on to the plane that begins where the last one ended. */
static bool next_plane(struct plane *plane, const struct op_task *end)
{
    plane->next = plane->end;
    while (plane->end < end && plane->end->plane == plane->next->plane)
        plane->end++;
    return plane->next < end;
}

/*
 * Takes the next task. Consecutive RDMA payloads become one packet, which lasts until the closing tasks after
 * them have ended. If the plane ends before that, they remain a payload, which callers ignore.
 */
static struct op_task take_task(struct plane *plane)
{
    struct op_task task = *plane->next++;
    if (task.kind != OP_TASK_PAYLOAD)
        return task;
    for (; plane->next < plane->end && plane->next->kind == OP_TASK_PAYLOAD; plane->next++)
        add_capped(&task.bytes, plane->next->bytes);
    if ((size_t)(plane->end - plane->next) >= plane->closing_tasks) {
        plane->next += plane->closing_tasks;
        task.kind = OP_TASK_PACKET;
        task.transport = TRANSPORT_RDMA;
        task.end_ns = plane->next[-1].end_ns;
    }
    return task;
}

/* Counting bytes. */

static void count_packet(struct analysis *analysis, const struct op_task *packet)
{
    enum transport transport = packet->transport;
    struct traffic_sum sum = {
        .key = {transport, (uint64_t)packet->bytes},
        .traffic = {.packets = 1, .bytes = packet->bytes, .ns = packet->end_ns - packet->start_ns},
        .transport = transport,
    };
    if (transport == TRANSPORT_HCCS || transport == TRANSPORT_PCIE || transport == TRANSPORT_SIO)
        traffic_add(&analysis->traffic[TRANSPORT_SDMA], &sum.traffic);
    sum.traffic.large_packets = large_above[transport] && packet->bytes > large_above[transport];
    traffic_add(&analysis->traffic[transport], &sum.traffic);
    traffic_sums_add(&analysis->sizes, &sum);
    if (packet->local_rank != NONE) {
        sum.key = (struct sort_key){packet->local_rank, packet->remote_rank};
        traffic_sums_add(&analysis->pairs, &sum);
    }
}

static void count_packets(struct analysis *analysis, const struct op_task *tasks, size_t count,
                          unsigned closing_tasks)
{
    for (size_t i = 0; i < TRANSPORT_COUNT; i++)
        analysis->traffic[i] = (struct traffic){0};
    traffic_sums_clear(&analysis->sizes);
    traffic_sums_clear(&analysis->pairs);
    for (struct plane plane = {tasks, tasks, closing_tasks}; next_plane(&plane, tasks + count);)
        while (plane.next < plane.end) {
            struct op_task task = take_task(&plane);
            if (task.kind == OP_TASK_PACKET)
                count_packet(analysis, &task);
        }
}

/* Counting time. */

/* Sets the start and the elapse, and returns the highest role. */
static enum op_task_role span_masters(struct analysis *analysis, const struct op_task *tasks, size_t count)
{
    enum op_task_role role = ROLE_HELPER;
    int64_t start_ns = TIME_LIMIT, end_ns = 0;
    for (const struct op_task *task = tasks; task < tasks + count; task++)
        if (task->role != ROLE_HELPER) {
            role = MAX(role, task->role);
            start_ns = MIN(start_ns, task->start_ns);
            end_ns = MAX(end_ns, task->end_ns);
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
        struct op_task task = take_task(plane);
        if (task.kind == OP_TASK_PACKET && task.transport != TRANSPORT_LOCAL) {
            add_capped(&times.transit_ns, task.end_ns - task.start_ns);
            data_moved = true;
        } else if (task.kind == OP_TASK_WAIT) {
            add_capped(&times.wait_ns, task.end_ns - task.start_ns);
            if (!data_moved)
                times.synchronization_ns = times.wait_ns;
        }
    }
    return times;
}

/* Planes run side by side, so their times cannot be added: the busiest one stands for the operator. */
static void time_busiest_plane(struct analysis *analysis, struct op_task *tasks, size_t count,
                               unsigned closing_tasks)
{
    enum op_task_role role = span_masters(analysis, tasks, count);
    size_t masters = 0;
    for (size_t i = 0; i < count && role != ROLE_HELPER; i++)
        if (tasks[i].role == role)
            tasks[masters++] = tasks[i];

    struct times busiest = {.elapse_ns = analysis->times.elapse_ns};
    for (struct plane plane = {tasks, tasks, closing_tasks}; next_plane(&plane, tasks + masters);) {
        struct times times = time_plane(&plane, busiest.elapse_ns);
        if (times.wait_ns + times.transit_ns > busiest.wait_ns + busiest.transit_ns)
            busiest = times;
    }
    analysis->times = busiest;
}

void analyze(struct analysis *analysis, struct op_task *tasks, size_t count, unsigned closing_tasks)
{
    if (count)
        qsort(tasks, count, sizeof *tasks, by_plane_and_time);
    analysis->has_waits = false;
    for (size_t i = 0; i < count && !analysis->has_waits; i++)
        analysis->has_waits = tasks[i].kind == OP_TASK_WAIT;
    count_packets(analysis, tasks, count, closing_tasks);
    time_busiest_plane(analysis, tasks, count, closing_tasks);
}

void analysis_add(struct analysis *total, struct analysis *part)
{
    add_capped(&total->times.elapse_ns, part->times.elapse_ns);
    add_capped(&total->times.transit_ns, part->times.transit_ns);
    add_capped(&total->times.wait_ns, part->times.wait_ns);
    add_capped(&total->times.synchronization_ns, part->times.synchronization_ns);
    for (size_t i = 0; i < TRANSPORT_COUNT; i++)
        traffic_add(&total->traffic[i], &part->traffic[i]);
    traffic_sums_rewind(&part->sizes);
    for (const struct traffic_sum *size; (size = traffic_sums_next(&part->sizes));)
        if (size->transport != TRANSPORT_SDMA || total->lists_all_sizes)
            traffic_sums_add(&total->sizes, size);
    traffic_sums_rewind(&part->pairs);
    for (const struct traffic_sum *pair; (pair = traffic_sums_next(&part->pairs));)
        traffic_sums_add(&total->pairs, pair);
}

void analysis_free(struct analysis *analysis)
{
    traffic_sums_free(&analysis->sizes);
    traffic_sums_free(&analysis->pairs);
    free(analysis->legs.items);
}

void analysis_each_size(struct analysis *analysis, enum transport end, size_visitor *visit, void *context)
{
    static const struct traffic_sum no_size;
    traffic_sums_rewind(&analysis->sizes);
    for (enum transport transport = 0; transport < end; transport++) {
        const struct traffic_sum *size = traffic_sums_next_of(&analysis->sizes, transport);
        if (!size && (analysis->traffic[transport].bytes || analysis->traffic[transport].ns))
            size = &no_size;
        for (; size; size = traffic_sums_next_of(&analysis->sizes, transport))
            visit(context, analysis, transport, size);
    }
}

/* Derived values. */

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

double round_ratio(double ratio)
{
    _Static_assert(RATIO_DECIMALS == 4, "the scale below");
    return rint(ratio * 1e4) / 1e4;
}

double large_packet_ratio(const struct traffic *traffic)
{
    return share(traffic->large_packets, traffic->packets);
}
