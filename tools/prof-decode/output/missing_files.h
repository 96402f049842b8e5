/* Finds the losses that only the rest of the capture reveals, and names the file that each points to. */
#ifndef PROF_DECODE_OUTPUT_MISSING_FILES_H
#define PROF_DECODE_OUTPUT_MISSING_FILES_H

#include "tools/prof-decode/output/results.h"

/* Records each loss as damage of a file. Where rows are absent or blank and nothing is damaged, it only
 * warns. */
void find_missing_files(const struct results *results);
/* Whether the host gave work to a device that the capture lacks. */
bool lacks_busy_device(const struct results *results);

#endif
