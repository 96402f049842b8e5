/* Collective communication. */
#ifndef COMMON_STREAM_RECORDS_COLLECTIVES_H
#define COMMON_STREAM_RECORDS_COLLECTIVES_H

#include "common/stream/records/owner.h"

/* clang-format off */
/* One execution of a collective. It spans its master tasks; other tasks may start earlier or later. */
#define COMM_OP_FIELDS(r) \
    TIMED_FIELDS(r) \
    FIELD(r, TEXT, name)                   /* such as hcom_allReduce__586_3_1 */ \
    FIELD(r, TEXT, op_type) \
    FIELD(r, U64, id)                      /* from 1, unique in the capture */ \
    FIELD(r, ID, group) \
    FIELD(r, TEXT, group_name)             /* as the timeline shows it */ \
    ORIGIN_FIELDS(r) \
    FIELD(r, OPTIONAL, rank_size) \
    FIELD(r, U64, count)                   /* of elements; NONE where unknown */ \
    FIELD(r, TEXT, data_type) \
    FIELD(r, TEXT, algorithm) \
    FIELD(r, BOOL, relay) \
    FIELD(r, BOOL, retry) \
    FIELD(r, BOOL, fused)                  /* it is fused with computation (MC2) */ \
    FIELD(r, TIME, last_task_ns)           /* none of its tasks starts later */ \
    OWNER_FIELDS(r)

struct comm_op { COMM_OP_FIELDS(comm_op) };

/* A task of a collective. The same run is also a task record, with the same key. */
#define COMM_TASK_FIELDS(r) \
    TIMED_FIELDS(r) \
    FIELD(r, TEXT, name)                   /* such as Notify_Wait; empty at collection level 0 */ \
    FIELD(r, U64, key) \
    FIELD(r, U32, stream) \
    FIELD(r, U32, task) \
    FIELD(r, OPTIONAL, context) \
    FIELD(r, OPTIONAL, plane) \
    FIELD(r, BOOL, master)                 /* it counts for the collective's start and end */ \
    FIELD(r, BOOL, device_side)            /* an AI CPU kernel issued it */ \
    FIELD(r, OPTIONAL, local_rank)         /* inside the group */ \
    FIELD(r, OPTIONAL, remote_rank) \
    FIELD(r, U64, bytes) \
    FIELD(r, ID, notify_id) \
    FIELD(r, REAL, estimate_us) \
    FIELD(r, REAL, bandwidth)              /* GB/s */ \
    FIELD(r, TEXT, transport)              /* a name from hccl_names.h, as are the next three */ \
    FIELD(r, TEXT, link) \
    FIELD(r, TEXT, data_type) \
    FIELD(r, TEXT, rdma_type) \
    FIELD(r, U64, op)                      /* the id of its comm_op, which the fields below repeat */ \
    FIELD(r, TEXT, op_name) \
    FIELD(r, TEXT, op_type) \
    FIELD(r, ID, group) \
    FIELD(r, TEXT, group_name) \
    FIELD(r, TIME, op_start_ns) \
    FIELD(r, TIME, op_end_ns) \
    FIELD(r, TIME, last_task_ns) \
    ORIGIN_FIELDS(r)

struct comm_task { COMM_TASK_FIELDS(comm_task) };

#define COLLECTIVE_RECORDS(EACH) \
    EACH(RECORD_COMM_OP, 17, comm_op, TIMED, comm_op, COMM_OP_FIELDS) \
    EACH(RECORD_COMM_TASK, 18, comm_task, TIMED, comm_task, COMM_TASK_FIELDS)
/* clang-format on */

#endif
