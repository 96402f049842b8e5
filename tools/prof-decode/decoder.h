/*
 * Decodes one capture.
 *
 * Every raw file is read once, into sorters. Launches and device records then meet in order of their task
 * ids, and the result is merged by time. So neither the order of the raw records nor the distance between a
 * launch and its runs affects memory.
 */
#ifndef PROF_DECODE_DECODER_H
#define PROF_DECODE_DECODER_H

#include "common/stream/stream.h"

enum decode_result { DECODED, DECODED_WITH_DAMAGE, DECODED_IN_PART, NOT_DECODED };

/*
 * Writes the segment of one capture, or of one directory of PyTorch's profiler, and warns of all that is
 * wrong with it. `folder`, unless it is NULL, names a capture that has no rank.
 */
enum decode_result decode_capture(const char *path, const char *folder, struct stream_writer *writer);

#endif
