/* Puts the analyses of operators into another order, in bounded memory. */
#ifndef PROF_COMM_STEPS_ANALYSIS_QUEUE_H
#define PROF_COMM_STEPS_ANALYSIS_QUEUE_H

#include "common/collectives/analysis.h"

/* Start with all zero. Add everything, then take. Equal keys keep their order. */
struct analysis_queue {
    struct sorter *parts;
    struct analysis taken;
    struct arena texts; /* of `taken` */
};

void analysis_queue_add(struct analysis_queue *queue, struct sort_key key, struct analysis *analysis);
/* Gives the least key that is left, or returns false. */
bool analysis_queue_peek(struct analysis_queue *queue, struct sort_key *key);
/* Returns the next analysis if it has that key, and else NULL. It is valid until the next call. */
struct analysis *analysis_queue_take(struct analysis_queue *queue, struct sort_key key);
void analysis_queue_free(struct analysis_queue *queue);

#endif
