/*
 * Timed records of one type that are encoded ahead of their turn, so that another thread can do it while the
 * records between them are still being worked out. It has a string table of its own, with which the writer
 * then starts each of its tables.
 */
#ifndef COMMON_STREAM_PREPARED_H
#define COMMON_STREAM_PREPARED_H

#include "common/stream/stream.h"

struct prepared_records;

struct prepared_records *prepared_new(enum record_type type);
/* Takes records in order of time. Returns false, without taking it, once the string table is full. */
bool prepared_add(struct prepared_records *prepared, const struct record *record);

/* Call it after the last record is added, and before the writer gets the capture's description. */
void prepared_begin_writing(struct prepared_records *prepared, struct stream_writer *writer);
/* Writes the records that start at or before that time. */
void prepared_write_until(struct prepared_records *prepared, int64_t time_ns);
/* Takes NULL too. */
void prepared_free(struct prepared_records *prepared);

#endif
