/*
 * Bytes that would take too much memory, appended to a scratch file and read back by their offset. The first
 * append creates the file, so small inputs need no TMPDIR. A failure is fatal.
 */
#ifndef COMMON_SORT_BLOB_FILE_H
#define COMMON_SORT_BLOB_FILE_H

#include <stddef.h>
#include <stdint.h>

struct blob_file;

/* `name` is for messages, usually scratch_name (common/base/files.h). It must outlive the file. */
struct blob_file *blob_file_new(const char *name);
/* Returns the offset of the bytes. They directly follow those of the previous call, or start at 0. */
uint64_t blob_file_append(struct blob_file *file, const void *bytes, size_t size);
/* Reads any part of what has been appended. */
void blob_file_read(struct blob_file *file, uint64_t offset, void *bytes, size_t size);
void blob_file_free(struct blob_file *file);

#endif
