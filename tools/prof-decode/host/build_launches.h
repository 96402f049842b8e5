/* Turns calls and their details into launches and collectives. */
#ifndef PROF_DECODE_HOST_BUILD_LAUNCHES_H
#define PROF_DECODE_HOST_BUILD_LAUNCHES_H

#include "tools/prof-decode/device/id_wraps.h"
#include "tools/prof-decode/host/reports.h"

/* Walks `reports->calls` and the details by time, and frees the details. */
void build_launches(struct host_reports *reports, struct sorter *details);

#endif
