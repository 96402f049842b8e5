/* Reads sorted kernels so that each is seen together with those that follow it. */
#ifndef PROF_ADVISE_SEQUENCES_LOOKAHEAD_H
#define PROF_ADVISE_SEQUENCES_LOOKAHEAD_H

#include "tools/prof-advise/findings/findings.h"

/* No sequence is longer. */
enum { LOOKAHEAD = 256 };

/*
 * Gets the next kernel and those after it that have the same major key, up to LOOKAHEAD in all. Returns how
 * many it is done with, at least one.
 */
typedef size_t kernel_visitor(void *context, struct kernel *kernels, size_t count);

void visit_kernels(struct sorter *kernels, kernel_visitor *visit, void *context);

#endif
