/* The capture's description: what its metadata says, and what became of its files. */
#ifndef PROF_DECODE_OUTPUT_DESCRIPTION_H
#define PROF_DECODE_OUTPUT_DESCRIPTION_H

#include "tools/prof-decode/decoder.h"

/* What is known before any record is read. */
void describe_capture(struct decoder *decoder, const char *path);
/* The devices, the end of the window, the columns and the rank, once all records are. */
void complete_description(struct decoder *decoder, const char *path);
/* Adds the sources to the prologue, and warns of each loss. Returns whether there was any. */
bool report_losses(struct decoder *decoder, const char *path);

#endif
