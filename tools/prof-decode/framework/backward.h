/* Pairs forward operators with their backward nodes, by sequence number. struct torch_op has the rule. */
#ifndef PROF_DECODE_FRAMEWORK_BACKWARD_H
#define PROF_DECODE_FRAMEWORK_BACKWARD_H

#include "tools/prof-decode/framework/operators.h"

/* The minor key of a role. Its major key is the operator's id. */
enum backward_role { ROLE_FLOW, ROLE_LINK };

struct sorter *backward_new(void);
/* Takes every operator, in order of their ids. */
void backward_note(struct sorter *sequences, const struct raw_operator *op, uint64_t id);
/* Uses up the sequences, and returns the roles, which are bare keys. */
struct sorter *backward_pair(struct sorter *sequences);

#endif
