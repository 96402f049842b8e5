/* Where the time and the bytes of a communication operator went. prof-comm(1) states the rules. */
#ifndef PROF_COMM_ANALYSIS_ANALYSIS_H
#define PROF_COMM_ANALYSIS_ANALYSIS_H

#include "tools/prof-comm/analysis/traffic.h"

/* Each device has sums and open files of its own. */
enum { DEVICE_LIMIT = 64 };

enum step_kind { STEP_OTHER, STEP_WAIT, STEP_PACKET, STEP_PAYLOAD };

/* Only the masters of the highest role that an operator has tell how it spent its time. */
enum step_role { ROLE_HELPER, ROLE_HOST_MASTER, ROLE_DEVICE_MASTER };

/* What the analysis needs of a task. */
struct step {
    int64_t start_ns, end_ns, bytes;
    uint32_t plane, local_rank, remote_rank;
    uint32_t position; /* among the operator's steps, as they came */
    uint8_t kind, role, transport;
};

struct times {
    int64_t elapse_ns, transit_ns, wait_ns, synchronization_ns;
};

/* Of one operator, or of all operators of a device. */
struct analysis {
    struct text *name;
    struct text *group_text; /* the group's id in decimal; empty in a total */
    uint64_t group;
    uint32_t device;
    bool is_total;
    bool described; /* the capture says what its tasks did. If not, only the start and elapse are known */
    bool point_to_point;
    int64_t start_ns;
    struct times times;
    struct traffic traffic[TRANSPORT_COUNT];
    struct tallies sizes; /* by transport and bytes of a packet */
    struct tallies pairs; /* by local and remote rank */
};

extern const char *const transport_names[TRANSPORT_COUNT];
/* What the matrix calls a pair's transport; NULL for a link that it has no name for. */
const char *link_name(enum transport transport);

/* Uses the memos of the task's texts. */
struct step step_of(const struct comm_task *task);

/*
 * Works out all figures from an operator's steps, which it overwrites. The start and the elapse are left as
 * they are if there is no master. `closing_steps` is from rdma_closing_tasks.
 */
void analyze(struct analysis *analysis, struct step *steps, size_t count, unsigned closing_steps);
void analysis_add(struct analysis *total, struct analysis *part);
void analysis_free(struct analysis *analysis);

/*
 * Calls `visit` for each packet size of each transport before `end`, and with an all-zero `size` for a
 * transport that has traffic but no sizes of its own.
 */
typedef void size_visitor(void *context, const struct analysis *analysis, enum transport transport,
                          const struct tally *size);
void analysis_each_size(struct analysis *analysis, enum transport end, size_visitor *visit, void *context);

int64_t idle_ns(const struct times *times);
double wait_ratio(const struct times *times);
double synchronization_ratio(const struct times *times);
double large_packet_ratio(const struct traffic *traffic);

/* Bandwidths and ratios are given to this many decimals. */
enum { RATIO_DECIMALS = 4 };

/* Nanoseconds as ms, and bytes as MB. */
static inline double millions(int64_t value)
{
    return (double)value / 1e6;
}

#endif
