/* The runtime's task types and core kinds. Type numbers differ between versions, so types go by their names.
 */
#ifndef PROF_DECODE_HOST_TASK_KINDS_H
#define PROF_DECODE_HOST_TASK_KINDS_H

#include "tools/prof-decode/host/launch.h"

struct task_kinds *task_kinds_new(const struct capture_files *files);
/* The result lives as long as the capture's files. */
const struct task_kind *task_kind(struct task_kinds *kinds, uint32_t type);
/* A known core always gives the same pointer, so callers may compare the pointers. */
struct text *core_name(struct task_kinds *kinds, uint32_t core);
void task_kinds_free(struct task_kinds *kinds);

#endif
