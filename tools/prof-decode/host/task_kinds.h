/* The runtime's task types and core kinds. Type numbers differ between versions, so types go by their names.
 */
#ifndef PROF_DECODE_TASK_KINDS_H
#define PROF_DECODE_TASK_KINDS_H

#include "tools/prof-decode/host/launch.h"

struct task_kinds *task_kinds_new(struct decoder *decoder);
/* The result lives as long as the decoder. */
const struct task_kind *task_kind(struct decoder *decoder, uint32_t type);
/* A known core always gives the same pointer, so callers may compare the pointers. */
struct text *core_name(struct decoder *decoder, uint32_t core);
void task_kinds_free(struct task_kinds *kinds);

#endif
