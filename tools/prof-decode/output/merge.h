/* Merges all that was decoded into the stream, by time. */
#ifndef PROF_DECODE_OUTPUT_MERGE_H
#define PROF_DECODE_OUTPUT_MERGE_H

#include "tools/prof-decode/decoder.h"

void write_capture(struct decoder *decoder, struct stream_writer *writer);

#endif
