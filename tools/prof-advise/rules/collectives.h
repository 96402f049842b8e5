/* The rules on communication. */
#ifndef PROF_ADVISE_RULES_COLLECTIVES_H
#define PROF_ADVISE_RULES_COLLECTIVES_H

#include "tools/prof-advise/findings/findings.h"

#define OVERLAP_THE_REST                                                                                     \
    "Overlap the rest with computing: start collectives earlier with async_op=True, or use smaller buckets " \
    "or more micro-batches."

extern const struct rule exposed_communication;

struct collective_rules;

struct collective_rules *collective_rules_new(struct inquiry *inquiry);
/* Takes the kernels and collectives that keep a device busy, in the stream's order. The place may be NULL. */
void collective_rules_add_work(struct collective_rules *rules, const struct record *record,
                               const struct place *place);
/* Adds the last findings, and frees the rules. `exposed_ns` is the communication that no computing hides. */
void collective_rules_finish(struct collective_rules *rules, double exposed_ns);

#endif
