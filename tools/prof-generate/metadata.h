/* The machines, their clocks, and the text files that describe them. */
#ifndef PROF_GENERATE_METADATA_H
#define PROF_GENERATE_METADATA_H

#include "tools/prof-generate/capture.h"

/* NULL for an unknown one. */
const struct platform *platform_find(uint64_t number);
/* Makes the capture's directories below `parent`. */
void capture_begin(struct capture *capture, const char *parent);
void capture_end(struct capture *capture);
uint64_t host_stamp(int64_t time);
int64_t monotonic_time(int64_t time);
int64_t unix_time(int64_t time);
uint64_t device_tick(const struct capture *capture, int64_t time);
uint64_t micros_since_pairing(int64_t time);
/* Rounds a time up to a multiple of the platform's time_unit_ns. */
int64_t round_up_to_unit(const struct capture *capture, int64_t time);

#endif
