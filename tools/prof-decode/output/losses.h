/* Accounts for every raw file, and says what is missing. */
#ifndef PROF_DECODE_OUTPUT_LOSSES_H
#define PROF_DECODE_OUTPUT_LOSSES_H

#include "tools/prof-decode/output/results.h"

/* Adds the sources to the prologue, and warns of each loss. Returns whether there was any. */
bool report_losses(const struct results *results, struct prologue *to);

#endif
