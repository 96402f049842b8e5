/* For health: which tables and columns of a capture are empty, why, and what would fill them. */
#ifndef PROF_SUMMARY_ANSWERS_HEALTH_ADVICE_H
#define PROF_SUMMARY_ANSWERS_HEALTH_ADVICE_H

#include "tools/prof-summary/report.h"

/* A set of the features that health_advice.c lists. All zero is empty. */
typedef uint32_t feature_set;

struct advice {
    const char *what, *state, *remedy;
    bool is_lost; /* it was collected, but its file is damaged */
};

feature_set features_of_record(const struct record *record);
/* Gives the next piece of advice, or returns false. `position` starts at 0. */
bool next_advice(const struct prologue *prologue, feature_set features, size_t *position,
                 struct advice *advice);
/* Likewise gives the next thing that an imported result does not record. */
bool next_lack(const struct capture *capture, size_t *position, struct advice *advice);

#endif
