/* A collective as the host, or an AI CPU kernel, launched it. */
#ifndef PROF_DECODE_HOST_COLLECTIVE_H
#define PROF_DECODE_HOST_COLLECTIVE_H

#include "tools/prof-decode/host/launch.h"

/* hccl_op_info, on the host or from the AI CPU. */
struct collective_info {
    uint64_t group, count;
    struct text *algorithm;
    uint16_t data_type;
    bool relay, retry;
};

/* The minor key of struct collective. A collective without a call borrows the previous call's identity. */
enum { COLLECTIVE_WHOLE, COLLECTIVE_FLAGS, COLLECTIVE_WITHOUT_CALL };

/* A collective as it was launched. The major key is its identity: as a rule, the connection of its call. */
struct collective {
    struct sort_key key;
    struct text *name, *type; /* a collective without a name is counted, but not shown */
    struct collective_info info;
    uint64_t connection;
    int64_t launch_ns;
    uint32_t thread;
    uint32_t device, model; /* or NONE */
    uint32_t rank_count, local_rank;
    bool fused, replayed;
};

extern const struct comm_task_description undescribed_comm_task;
extern const struct collective_info undescribed_collective;

struct collective_info parse_collective_info(const struct capture_files *files, const uint8_t *record);
/* Records a collective. If several have the same identity, the first counts. */
void collective_launched(struct host_reports *reports, const struct collective *collective);
/* Replaces the host's flags of a collective with those that the device reported. */
void collective_set_flags(struct host_reports *reports, uint64_t collective, bool relay, bool retry);

struct raw_reader;
/* Whether zeros cover the end of the reader's latest record of compact.hccl_op_info. */
bool collective_info_is_zeroed(const struct raw_reader *reader);

#endif
