/* The whole trace, drawn into a scratch file, with a note of each event. */
#ifndef PROF_TIMELINE_FIT_DRAFT_H
#define PROF_TIMELINE_FIT_DRAFT_H

#include "common/base/out.h"

enum { COUNTER_VALUE_LIMIT = 20 };

struct draft;

/* Relative times are written as numbers, and others as strings. */
struct draft *draft_new(uint64_t limit, bool relative);
/*
 * Where the trace is drawn. The text of an event starts with the comma or bracket before it. Whatever is
 * written outside draft_begin and draft_end is always kept.
 */
struct out *draft_out(struct draft *draft);
/* Returns the number of a thread's lane. */
uint32_t draft_lane(struct draft *draft, uint32_t pid, uint32_t tid);

void draft_begin(struct draft *draft, uint32_t lane);
/* Comes directly after the event's name. The times are as they are written; only a slice has a duration. */
void draft_place(struct draft *draft, char phase, int64_t time_ns, int64_t duration_ns);
/* Tells one of a counter's values. */
void draft_value(struct draft *draft, const char *key, double value);
/* Tells which arrow the event is an end of. An arrow's head must directly follow the slice it points to. */
void draft_arrow(struct draft *draft, uint32_t family, uint64_t number);
void draft_end(struct draft *draft);

#endif
