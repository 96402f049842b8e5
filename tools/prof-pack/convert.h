/* Turns one line of JSON into a record, as the schema directs. */
#ifndef PROF_PACK_CONVERT_H
#define PROF_PACK_CONVERT_H

#include "common/stream/record.h"

struct converter;

struct converter *converter_new(void);
/*
 * The record's texts and lists hold until the next call. A capture's line sets the origin of the times in the
 * lines that follow it.
 */
bool convert_line(struct converter *converter, const char *line, struct record *record,
                  struct failure *failure);
void converter_free(struct converter *converter);

#endif
