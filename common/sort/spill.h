/*
 * The disk space of all sorters: one unlinked file in TMPDIR, in slots of a chunk's size. What one sorter has
 * read the next overwrites, which is much cheaper than new pages and keeps the file small. Safe across
 * threads.
 */
#ifndef COMMON_SORT_SPILL_H
#define COMMON_SORT_SPILL_H

#include <stddef.h>
#include <stdint.h>

/* Returns the offset of room for so many bytes. */
uint64_t spill_take(uint64_t size);
/* `size` as it was taken. */
void spill_release(uint64_t offset, uint64_t size);
void spill_write(uint64_t offset, const void *bytes, size_t size);
void spill_read(uint64_t offset, void *bytes, size_t size);

#endif
