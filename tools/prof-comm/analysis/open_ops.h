/* The operators in flight: those that may still get tasks from the stream. */
#ifndef PROF_COMM_ANALYSIS_OPEN_OPS_H
#define PROF_COMM_ANALYSIS_OPEN_OPS_H

#include "tools/prof-comm/analysis/analysis.h"

struct flight;

struct flight *flight_new(void);
/* False if too much is in flight. */
bool flight_add(struct flight *flight, const struct comm_task *task);
/*
 * Analyzes and forgets the next operator whose tasks all start before `now_ns`, or returns NULL. Pass
 * INT64_MAX at the end of a capture. The result holds until the next call.
 */
struct analysis *flight_land(struct flight *flight, int64_t now_ns);
/* All operators must have landed. */
void flight_free(struct flight *flight);

#endif
