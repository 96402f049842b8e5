/* The missions of the CCU, the unit that runs collectives on platforms 15 and 16. */
#ifndef PROF_DECODE_SAMPLERS_CCU_H
#define PROF_DECODE_SAMPLERS_CCU_H

#include "tools/prof-decode/samplers/samplers.h"

/* Makes the samples, once the join has found the missions' tasks. */
void ccu_finish(struct samplers *samplers);

#endif
