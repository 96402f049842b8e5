/* The capture's description, from its metadata and from what was found in its records. */
#ifndef PROF_DECODE_OUTPUT_DESCRIPTION_H
#define PROF_DECODE_OUTPUT_DESCRIPTION_H

#include "tools/prof-decode/output/results.h"

/* Returns all of the description but its sources, for prologue_free. */
struct prologue describe_capture(const struct results *results);

#endif
