/*
 * Pairs each forward operator with the backward node that computes its gradient, such as aten::mm with
 * MmBackward0. The two have the same sequence number.
 */
#ifndef COMMON_TORCH_BACKWARD_H
#define COMMON_TORCH_BACKWARD_H

#include "common/torch/recorded.h"

/*
 * What an operator does for its pair: it is an end of the timeline's arrow (ROLE_FLOW), or one of the two
 * rows that the database links (ROLE_LINK).
 */
enum backward_role { ROLE_FLOW, ROLE_LINK };

/* Returns an empty sorter for backward_note to fill. */
struct sorter *backward_new(void);
/* Adds an operator to `sequences` if it has a sequence number. Ids must rise with the operators' starts. */
void backward_note(struct sorter *sequences, const struct raw_operator *op, uint64_t id);
/* Empties `sequences`. Returns a sorter of struct sort_key: an operator's id, and an enum backward_role. */
struct sorter *backward_pair(struct sorter *sequences);

#endif
