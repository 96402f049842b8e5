/* What the tables of a whole job need from a capture. In a stream, each digest record is a sample. */
#ifndef COMMON_JOB_DIGEST_RECORDS_H
#define COMMON_JOB_DIGEST_RECORDS_H

#include "common/collectives/traffic.h"
#include "common/stream/stream.h"

/* An exchange is a send, a receive, or one peer's leg of a batchSendRecv. */
enum digest_kind { DIGEST_COLLECTIVE, DIGEST_LINK, DIGEST_TOTAL, DIGEST_EXCHANGE, DIGEST_KIND_COUNT };

/* Every int64_t lies in [0, TIME_LIMIT). Times are on the device's clock, and 0 in the digests of
 * version 1.1. */
struct digest_record {
    enum digest_kind kind;
    uint32_t device;
    uint64_t group; /* of all but a total */

    /* A collective or an exchange. A collective's name, number and run are equal on all members of its group.
     */
    struct text *name;
    int64_t number, run;
    int64_t own_number; /* in the operator's name, where the rank's exchanges count too */
    int64_t op;         /* the id of its comm_op */
    int64_t step;       /* or NONE */
    int64_t start_ns, elapse_ns, wait_ns;
    int64_t hidden_ns; /* for how much of the operator the device computed */

    /* A link. An exchange has the remote rank too, or NONE. */
    int64_t remote_rank; /* inside the group */
    enum transport transport;
    struct traffic traffic;

    /* The total of a device, which also uses wait_ns. Its work lasted from start_ns to end_ns. */
    int64_t detailed_ops; /* operators whose tasks are known; in a call, 1 if its tasks show its waits */
    int64_t exposed_ns;   /* in which it only communicated, waits included */
    int64_t transit_ns, compute_ns, end_ns;
};

/* Fused operators are numbered apart from the others, so a group has two series of numbers. */
enum { SERIES_COUNT = 2 };

static inline unsigned series_of(const struct text *name)
{
    return strstr(name->bytes, "AicpuKernel") != NULL;
}

/* Tells whether the file lost records that the numbers of collectives are counted from. */
bool source_shifts_numbers(const struct source *source);

typedef void digest_consumer(void *context, const struct digest_record *record);

/* Writes the record as a sample at that time. The pool holds the sample's texts. */
void digest_record_write(struct stream_writer *stream, const struct digest_record *record, int64_t time_ns,
                         struct text_pool *texts);
/*
 * Returns false if the sample is of another metric, and exits if it is malformed. The record's name points
 * into the sample.
 */
bool digest_record_read(const struct sample *sample, struct digest_record *record);

#endif
