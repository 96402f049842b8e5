/* Reduces one capture to its digest records. */
#ifndef COMMON_JOB_DIGEST_H
#define COMMON_JOB_DIGEST_H

#include "common/collectives/analysis.h"
#include "common/job/digest_records.h"

struct digest;

struct digest *digest_new(digest_consumer *consume, void *context);
/* Tasks come in order of their start. */
void digest_add_task(struct digest *digest, const struct task *task);
/* The caller adds all operators first, and then the totals. */
void digest_add(struct digest *digest, struct analysis *analysis);
/* Passes the remaining records to the consumer, and frees the digest. */
void digest_finish(struct digest *digest);

#endif
