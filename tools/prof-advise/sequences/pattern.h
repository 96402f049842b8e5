/*
 * Regular expressions over operations, such as "square mean shift? (rsqrt mul | sqrt div)". The words are
 * those of findings/operations.c, and ( | ) ? * + mean what they always do. "!word" at the end rejects a
 * match that this operation follows. Kernels that only move data are passed over.
 */
#ifndef PROF_ADVISE_SEQUENCES_PATTERN_H
#define PROF_ADVISE_SEQUENCES_PATTERN_H

#include "tools/prof-advise/findings/findings.h"

enum { PATTERN_WORD_LIMIT = 64 };

/* Each member but the last is a set of the pattern's words, which are numbered from the left. */
struct pattern {
    uint64_t first, last;                /* with which a match may begin, and end */
    uint64_t follow[PATTERN_WORD_LIMIT]; /* that may come after each word */
    uint64_t accepting[OPERATION_LIMIT]; /* that stand for each operation */
    uint64_t forbidden_next;             /* a set of operations */
};

/* A faulty pattern is fatal. */
void pattern_compile(struct pattern *pattern, const char *source);
/* Returns how many kernels the longest match at the start has, or 0. The first kernel must be no move. */
size_t pattern_match(const struct pattern *pattern, const struct kernel *kernels, size_t count);

static inline bool pattern_may_start(const struct pattern *pattern, unsigned operation)
{
    return pattern->first & pattern->accepting[operation];
}

#endif
