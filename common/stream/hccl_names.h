/* The vocabulary of collective communication, shared by the decoder, the database and the analysis. */
#ifndef COMMON_STREAM_HCCL_NAMES_H
#define COMMON_STREAM_HCCL_NAMES_H

#include "common/stream/record.h"

/* The database's numbers for a value that was never set, and for one without a record. */
enum { HCCL_INVALID = 65535, HCCL_UNKNOWN = 65534 };

struct hccl_name {
    uint32_t number;
    const char *name;
};

/* Each ends with a NULL name. */
extern const struct hccl_name hccl_data_types[], hccl_link_types[], hccl_transport_types[], hccl_rdma_types[],
    hccl_reduce_ops[];

/* NULL for a number without a name. */
const char *hccl_name_of(const struct hccl_name *names, uint32_t number);
/* Takes a number in decimal too, which is how the stream spells one without a name. */
uint32_t hccl_number_of(const struct hccl_name *names, const struct text *name);

/*
 * An RDMA payload task only rings a doorbell. The transfer is over when this many more tasks of the plane
 * have ended: a notify and its wait, and in a collective a barrier of the same two.
 */
unsigned rdma_closing_tasks(const struct text *op_type, const struct text *op_name);

#endif
