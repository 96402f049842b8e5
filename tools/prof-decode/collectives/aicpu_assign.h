/* Finds the AI CPU kernel that issued each task on an engine's streams. */
#ifndef PROF_DECODE_COLLECTIVES_AICPU_ASSIGN_H
#define PROF_DECODE_COLLECTIVES_AICPU_ASSIGN_H

#include "tools/prof-decode/collectives/aicpu.h"

/* Moves `runs->engine_tasks` to the comm tasks, or to `runs->sorted` if no kernel issued them. */
void kfc_assign_tasks(struct kfc *kfc, struct runs *runs);

#endif
