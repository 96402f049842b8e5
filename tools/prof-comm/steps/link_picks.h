/* torch_npu's matrix of a step: for each type of operator, group and link, its best, middle and worst runs.
 */
#ifndef PROF_COMM_STEPS_LINK_PICKS_H
#define PROF_COMM_STEPS_LINK_PICKS_H

#include "common/collectives/analysis.h"

struct link_pick {
    const struct text *title; /* such as allreduce-top1 */
    const struct text *group;
    bool is_first;           /* of the picks with this title and group, which come together */
    struct traffic_sum pair; /* the key is the two ranks */
    const char *op_name;     /* NULL in a total */
};

struct link_picks;

/* Add all operators, then take the picks. */
struct link_picks *link_picks_new(void);
void link_picks_add(struct link_picks *picks, struct analysis *analysis);
/* Returns NULL after the last. The result is valid until the next call. */
const struct link_pick *link_picks_next(struct link_picks *picks);
void link_picks_free(struct link_picks *picks);

#endif
