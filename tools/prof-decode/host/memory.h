/* The memory that operators allocate and release. */
#ifndef PROF_DECODE_MEMORY_H
#define PROF_DECODE_MEMORY_H

#include "tools/prof-decode/decoder.h"

void operator_memory_read(struct decoder *decoder);

#endif
