/* Gives each kernel to at most one of these, in this order: a formula, a repeated sequence, its kind of move.
 */
#ifndef PROF_ADVISE_RULES_SEQUENCES_H
#define PROF_ADVISE_RULES_SEQUENCES_H

#include "tools/prof-advise/findings/findings.h"

/* `kernels` are sorted by stream and then by start. */
void find_sequences(struct inquiry *inquiry, struct sorter *kernels, double work_ns);

#endif
