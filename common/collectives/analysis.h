/* Where the time and the bytes of a communication operator went. prof-comm(1) states the rules. */
#ifndef COMMON_COLLECTIVES_ANALYSIS_H
#define COMMON_COLLECTIVES_ANALYSIS_H

#include "common/collectives/traffic.h"

enum op_task_kind { OP_TASK_OTHER, OP_TASK_WAIT, OP_TASK_PACKET, OP_TASK_PAYLOAD };

/*
 * A master is a task on the caller's stream, or a context of an FFTS+ task. An operator's times come only
 * from the masters of the highest role that it has.
 */
enum op_task_role { ROLE_HELPER, ROLE_HOST_MASTER, ROLE_DEVICE_MASTER };

/* What the analysis needs of a task. */
struct op_task {
    int64_t start_ns, end_ns, bytes;
    uint32_t plane, local_rank, remote_rank;
    uint32_t position; /* among the operator's tasks, in stream order */
    uint8_t kind, role, transport;
};

struct times {
    int64_t elapse_ns, transit_ns, wait_ns, synchronization_ns;
};

/* See legs.h. */
struct leg {
    uint32_t peer; /* inside the group */
    int64_t start_ns, end_ns, wait_ns;
};

/* The result for one operator, or the total of all operators of a device. */
struct analysis {
    struct text *name;
    struct text *group_text; /* the group's id in decimal; empty in a total */
    uint64_t id, group;
    uint32_t device;
    bool is_total;
    bool has_details; /* if false, only the start and the elapse are known */
    bool has_waits;   /* among its tasks; one vector kernel that does it all shows none */
    bool point_to_point;
    bool lists_all_sizes; /* of a total; the vendor's leaves out the sizes that only SDMA lists */
    int64_t start_ns;
    struct times times;
    struct traffic traffic[TRANSPORT_COUNT];
    struct traffic_sums sizes; /* by transport and bytes of a packet */
    struct traffic_sums pairs; /* by local and remote rank */
    ARRAY(struct leg) legs;    /* only of an operator that is point to point, as open_ops gives it */
};

extern const char *const transport_names[TRANSPORT_COUNT];
/* Returns the name of a transport in the matrix, or NULL for a link of unknown kind. */
const char *link_name(enum transport transport);

/* Classifies a task. It keeps the meaning of each of the task's texts in that text's cache. */
struct op_task op_task_of(const struct comm_task *record);

/*
 * Computes an operator's times and traffic from its tasks, which it overwrites. The start and the elapse stay
 * as they are if no task is a master. `closing_tasks` comes from rdma_closing_tasks.
 */
void analyze(struct analysis *analysis, struct op_task *tasks, size_t count, unsigned closing_tasks);
void analysis_add(struct analysis *total, struct analysis *part);
void analysis_free(struct analysis *analysis);

/*
 * Calls `visit` for each packet size of each transport before `end`, and with an all-zero `size` for a
 * transport that has traffic but no sizes of its own.
 */
typedef void size_visitor(void *context, const struct analysis *analysis, enum transport transport,
                          const struct traffic_sum *size);
void analysis_each_size(struct analysis *analysis, enum transport end, size_visitor *visit, void *context);

int64_t idle_ns(const struct times *times);
double wait_ratio(const struct times *times);
double synchronization_ratio(const struct times *times);
double large_packet_ratio(const struct traffic *traffic);

/* Bandwidths and ratios are given to this many decimals. */
enum { RATIO_DECIMALS = 4 };

double round_ratio(double ratio);

/* Converts nanoseconds to ms, or bytes to MB. */
static inline double millions(int64_t value)
{
    return (double)value / 1e6;
}

#endif
