/* Files that appear whole or not at all, scratch files, and checked I/O. A failure is fatal unless noted. */
#ifndef COMMON_BASE_FILES_H
#define COMMON_BASE_FILES_H

#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#include "common/base/diag.h"

/*
 * Creates an empty hidden file beside `path`, with mode 0640, and returns its descriptor. Its name ends in
 * ".part" and is left in `*staged_path` (if not NULL) until it is published. Exit and fatal signals remove
 * it.
 */
int stage_file(const char *path, const char **staged_path);
/* The file that was staged for `path` will be published as `new_path`, in the same directory. */
void restage_file(const char *path, const char *new_path);
/* Has publish_staged_files remove this file, if it exists, before it renames any. */
void stage_removal(const char *path);
/* Renames all staged files to their final names, in the order of staging. Close them first. */
void publish_staged_files(void);

/* Creates the directory with mode 0750, unless it exists. */
void ensure_directory(const char *path);

/* Opens a file in TMPDIR that has no name, and so vanishes when it is closed. */
int open_scratch_file(void);
/* The name of a scratch file in messages. */
extern const char scratch_name[];

/* `name` is for messages. A closed pipe ends the process quietly, as SIGPIPE does. */
void write_all(int fd, const void *bytes, size_t size, const char *name);
void read_all_at(int fd, void *bytes, size_t size, off_t offset, const char *name);

/*
 * Call it before `more` bytes are appended to a file of that size. It allocates blocks beyond the end, in
 * steps, since ext4 writes to those in a third less time. That is only a hint: a full disk shows in the
 * write. Returns whether it got any.
 */
bool allocate_ahead(int fd, uint64_t size, size_t more);
/* Gives back the blocks beyond the file's end. Returns false, with errno set, if that fails. */
bool release_allocated(int fd);
/*
 * Call it whenever the last reading of a scratch file moves on from one offset to another. It gives back the
 * room before `to`, in steps, if the file system can.
 */
void discard_behind(int fd, uint64_t from, uint64_t to);

/* Enlarges a pipe's buffer, for fewer reads and writes. It does nothing to other kinds of file. */
void widen_pipe(int fd);

/*
 * Returns the content of a regular file, NUL-terminated and without a byte order mark, for the caller to
 * free. On failure it returns NULL, and the reason does not name the file.
 */
char *read_text_file(const char *path, size_t size_limit, size_t *size, struct failure *failure);

enum { ARCHIVE_HEAD_SIZE = 512 };
/* Whether a file that starts with these bytes is of tar, zip, gzip, bzip2 or xz. */
bool is_archive(const unsigned char head[ARCHIVE_HEAD_SIZE]);

#endif
