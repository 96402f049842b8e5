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
/* Returns the number of a thread's lane. `place` is what stands between its events' names and times. */
uint32_t draft_lane(struct draft *draft, uint32_t pid, uint32_t tid, const char *place);

void draft_begin(struct draft *draft, uint32_t lane);
/*
 * May come before `text` is written as the last part of a slice's name, and saves looking that name up. What
 * the name has before it must be nothing, or a prefix that its first four bytes tell from all others.
 */
void draft_name(struct draft *draft, struct text *text);
/* Comes directly after the event's name. The times are as they are written; only a slice has a duration. */
void draft_place(struct draft *draft, char phase, int64_t time_ns, int64_t duration_ns);
/* Tells one of a counter's values. */
void draft_value(struct draft *draft, const char *key, double value);
/* Tells which arrow the event is an end of. An arrow's head must directly follow the slice it points to. */
void draft_arrow(struct draft *draft, uint32_t family, uint64_t number);
void draft_end(struct draft *draft);

#endif
