/*
 * What limits a run, and why that may be wrong. prof-summary(1) gives the rules.
 *
 *     struct verdict_tally tally = {0};
 *     for each device of work_survey_finish, of any number of captures:
 *         verdict_tally_add(&tally, &device->work);
 *     struct verdict verdict = verdict_of_tally(&tally);
 */
#ifndef COMMON_ANALYSIS_VERDICT_H
#define COMMON_ANALYSIS_VERDICT_H

#include "common/analysis/work.h"

/* The first kinds are those of enum use: USE_COMPUTING is device-bound, and so on. */
enum {
    VERDICT_UNEXPLAINED_IDLE = USE_COUNT,
    VERDICT_AI_CPU,
    LIMIT_COUNT,
    /* These name no limit. The later is the graver. */
    VERDICT_NO_WORK = LIMIT_COUNT,
    VERDICT_TOO_LITTLE_WORK,
    VERDICT_LOG_INCOMPLETE,
    VERDICT_KIND_COUNT
};

struct verdict {
    unsigned kind;
    const char *name;   /* such as "host-bound" or "too little work" */
    double percent;     /* the limit's share of the work; 0 if it names none */
    char sentence[200]; /* "The run is host-bound: the device waits for ... 28% of the time." */
    char doubt[800];    /* clauses with "; " between them, or empty. Show it wherever the verdict is shown. */
};

void verdict_add_doubt(struct verdict *verdict, const char *format, ...) PRINTF_LIKE(2);

/* Several devices or steps together. Start with all zero. */
struct verdict_tally {
    struct work judged;     /* the sum of the parts that have a limit or were idle */
    struct verdict gravest; /* of the others */
    uint64_t parts, parts_by_kind[VERDICT_KIND_COUNT];
};

/* Returns the verdict on that work alone. */
struct verdict verdict_tally_add(struct verdict_tally *tally, const struct work *work);
struct verdict verdict_of_tally(const struct verdict_tally *tally);

#endif
