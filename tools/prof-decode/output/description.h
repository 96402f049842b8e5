/* The capture's description: what its metadata says, and what became of its files. */
#ifndef PROF_DECODE_OUTPUT_DESCRIPTION_H
#define PROF_DECODE_OUTPUT_DESCRIPTION_H

#include "tools/prof-decode/decoder.h"

/* Fills in what the metadata says, before any record is read. */
void describe_capture(struct decoder *decoder, const char *path);
/* Adds the devices, the end of the collection, the columns and the rank, after all records are read. */
void complete_description(struct decoder *decoder, const char *path);
/* Adds the sources to the prologue, and warns of each loss. Returns whether there was any. */
bool report_losses(struct decoder *decoder, const char *path);

#endif
