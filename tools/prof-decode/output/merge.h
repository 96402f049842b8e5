/* Merges all that was decoded into the stream, by time. */
#ifndef PROF_DECODE_OUTPUT_MERGE_H
#define PROF_DECODE_OUTPUT_MERGE_H

#include "tools/prof-decode/output/results.h"

void write_capture(const struct results *results, const struct prologue *prologue,
                   struct stream_writer *writer);

#endif
