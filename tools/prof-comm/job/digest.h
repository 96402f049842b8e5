/* Boils one capture down to its figures. */
#ifndef PROF_COMM_JOB_DIGEST_H
#define PROF_COMM_JOB_DIGEST_H

#include "tools/prof-comm/analysis/analysis.h"
#include "tools/prof-comm/job/digest_records.h"

struct digest;

struct digest *digest_new(figure_consumer *consume, void *context);
/* Tasks come in order of their start. */
void digest_add_task(struct digest *digest, const struct task *task);
/* Takes operators, and after them the totals. */
void digest_add(struct digest *digest, struct analysis *analysis);
/* Gives the remaining figures to the consumer, and frees the digest. */
void digest_finish(struct digest *digest);

#endif
