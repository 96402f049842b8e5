/*
 * The disk space of all sorters: one unlinked file in TMPDIR, in slots of a chunk's size. A slot that has
 * been read is used again, which is much cheaper than new pages and keeps the file small. Safe across
 * threads.
 */
#ifndef COMMON_SORT_SPILL_H
#define COMMON_SORT_SPILL_H

#include <stddef.h>
#include <stdint.h>

/* Returns the offset of room for so many bytes. */
uint64_t spill_take(uint64_t size);
/* `size` is what spill_take was given. */
void spill_release(uint64_t offset, uint64_t size);
void spill_write(uint64_t offset, const void *bytes, size_t size);
void spill_read(uint64_t offset, void *bytes, size_t size);

#endif
