/* Whole records as the items of a sorter, which must be one whose items have their own sizes. */
#ifndef COMMON_STREAM_RECORD_SORT_H
#define COMMON_STREAM_RECORD_SORT_H

#include "common/sort/sorter.h"
#include "common/stream/stream.h"

void sorter_add_record(struct sorter *sorter, uint64_t major, uint64_t minor, const struct record *record);
/* Unpacks an item that the sorter gave. Its texts and lists go into the arena. */
void sorter_read_record(const void *item, struct record *record, struct arena *arena);
/* Writes the item's record, and leaves `scratch` clear. */
void stream_write_sorted(struct stream_writer *writer, const void *item, struct arena *scratch);

#endif
