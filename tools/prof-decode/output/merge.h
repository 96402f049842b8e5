/* Merges all that was decoded into the stream, by time. */
#ifndef PROF_DECODE_OUTPUT_MERGE_H
#define PROF_DECODE_OUTPUT_MERGE_H

#include "tools/prof-decode/framework/framework.h"
#include "tools/prof-decode/output/results.h"

/* `framework` may be NULL. */
void write_capture(const struct results *results, struct framework_data *framework,
                   const struct prologue *prologue, struct stream_writer *writer);
void write_framework_alone(struct framework_data *framework, const struct prologue *prologue,
                           struct stream_writer *writer);

#endif
