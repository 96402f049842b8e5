/* An application whose device is idle for each cause in turn. */
#ifndef PROF_GENERATE_STALLS_H
#define PROF_GENERATE_STALLS_H

#include "tools/prof-generate/runtime.h"

void play_stalls(struct capture *capture);

#endif
