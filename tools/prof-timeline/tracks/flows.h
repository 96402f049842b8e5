/* The arrows between events, and the numbers that tie their ends together. */
#ifndef PROF_TIMELINE_TRACKS_FLOWS_H
#define PROF_TIMELINE_TRACKS_FLOWS_H

#include "tools/prof-timeline/trace/trace.h"

enum flow_kind {
    FLOW_LAUNCH,
    FLOW_MARK,
    FLOW_DATA_AUGMENTATION,
    FLOW_QUEUE,
    FLOW_BACKWARD,
    FLOW_OWNER,
    FLOW_KIND_COUNT
};

enum flow_phase { FLOW_START = 's', FLOW_STEP = 't', FLOW_FINISH = 'f' };

/* Ids are unique only within a capture, so each capture's ids are moved past those of the ones before it. */
struct numbering {
    uint64_t base, next_base;
};

static inline uint64_t renumber(struct numbering *numbering, uint64_t number)
{
    uint64_t moved = numbering->base + number;
    numbering->next_base = MAX(numbering->next_base, moved + 1);
    return moved;
}

static inline void numbering_end_capture(struct numbering *numbering)
{
    numbering->base = numbering->next_base;
}

/* The id of a flow in a trace with relative times: below 2^53, and apart from those of other kinds. */
uint64_t small_flow_id(enum flow_kind kind, uint64_t number);

/* Draws one end of a launch's or a mark's arrow, in the same slice as the event before it. */
void draw_flow(struct trace_process *process, uint32_t tid, enum flow_kind kind, enum flow_phase phase,
               uint64_t number, int64_t time_ns);
/* Does the same for the kinds that torch_npu has: FLOW_QUEUE, FLOW_BACKWARD and FLOW_OWNER. */
void draw_torch_flow(struct trace_process *process, uint32_t tid, enum flow_kind kind, enum flow_phase phase,
                     uint64_t number, int64_t time_ns);

#endif
