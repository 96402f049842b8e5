/* Reads the changes of AI Core frequency and voltage. */
#ifndef PROF_DECODE_SAMPLERS_FREQUENCY_H
#define PROF_DECODE_SAMPLERS_FREQUENCY_H

#include "tools/prof-decode/device/core_frequency.h"
#include "tools/prof-decode/samplers/samplers.h"

/*
 * Makes the samples, with all else of soc.c, whose file has the frequencies of dies. Returns the frequency of
 * each device, in the order of the capture's devices.
 */
struct core_frequency *frequencies_read(struct samplers *samplers);
void frequencies_free(const struct capture_files *files, struct core_frequency *frequencies);

#endif
