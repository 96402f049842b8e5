/* The formulas that a program spells out kernel by kernel, although one operator could do, or none. */
#ifndef PROF_ADVISE_RULES_FORMULAS_H
#define PROF_ADVISE_RULES_FORMULAS_H

#include "tools/prof-advise/findings/findings.h"

/* If a formula starts with the first kernel, this adds it to the findings and returns its length. Else 0. */
size_t take_formula(struct findings *findings, struct kernel *kernels, size_t count);

#endif
