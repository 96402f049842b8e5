/* Reduces one capture to its digest records. If it is a digest already, those that it holds are passed on. */
#ifndef COMMON_JOB_DIGEST_H
#define COMMON_JOB_DIGEST_H

#include "common/job/digest_records.h"

struct digest;

static inline bool digest_reads(enum record_type type)
{
    return type == RECORD_TASK || type == RECORD_COMM_OP || type == RECORD_COMM_TASK || type == RECORD_SAMPLE;
}

struct digest *digest_new(digest_consumer *consume, void *context);
/* Takes any record, in the stream's order. */
void digest_add(struct digest *digest, const struct record *record);
/* Passes the remaining records to the consumer, and frees the digest. */
void digest_finish(struct digest *digest);

#endif
