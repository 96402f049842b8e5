/* The Communication process: a lane of operators for each group, and below it a lane for each plane. */
#ifndef PROF_TIMELINE_TRACKS_COLLECTIVES_H
#define PROF_TIMELINE_TRACKS_COLLECTIVES_H

#include "tools/prof-timeline/tracks/launches.h"

struct collectives {
    struct trace *trace;
    struct launches *launches; /* numbers the arrows that end at operators */

    /* The current capture. */
    struct map lanes; /* (group, process and block of planes) to the block's first thread id */
    uint32_t lane_blocks;
};

void collectives_init(struct collectives *collectives, struct trace *trace, struct launches *launches);
void draw_comm_op(struct collectives *collectives, const struct comm_op *op);
void draw_comm_task(struct collectives *collectives, const struct comm_task *task);
void collectives_end_capture(struct collectives *collectives);

#endif
