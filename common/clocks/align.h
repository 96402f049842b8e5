/* prof-decode --align: puts all device times on the host's clock. */
#ifndef COMMON_CLOCKS_ALIGN_H
#define COMMON_CLOCKS_ALIGN_H

#include "common/stream/stream.h"

/* Writes the capture that the reader has just opened, with its records in their new order. */
void align_capture(const struct prologue *prologue, struct stream_reader *reader,
                   struct stream_writer *writer);

#endif
