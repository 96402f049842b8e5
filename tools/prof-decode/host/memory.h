/* The memory that operators allocate and release. */
#ifndef PROF_DECODE_HOST_MEMORY_H
#define PROF_DECODE_HOST_MEMORY_H

#include "tools/prof-decode/capture/capture_files.h"
#include "tools/prof-decode/capture/record_queue.h"

void operator_memory_read(const struct capture_files *files, struct record_queue *queue);

#endif
