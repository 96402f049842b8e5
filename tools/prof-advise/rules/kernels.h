/* The rules on kernels: where and how fast each runs, and then, through sequences.h, what they compute. */
#ifndef PROF_ADVISE_RULES_KERNELS_H
#define PROF_ADVISE_RULES_KERNELS_H

#include "tools/prof-advise/findings/findings.h"

struct kernel_rules;

struct kernel_rules *kernel_rules_new(struct inquiry *inquiry);
/* These two take records in the stream's order. The place may be NULL. */
void kernel_rules_add_kernel(struct kernel_rules *rules, const struct record *record, const struct kind *kind,
                             const struct place *place);
void kernel_rules_add_sample(struct kernel_rules *rules, const struct sample *sample);
/* Adds the last findings, and frees the rules. */
void kernel_rules_finish(struct kernel_rules *rules, double work_ns);

#endif
