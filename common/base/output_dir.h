/* The directory that a tool's -o names, and the names of the files in it. */
#ifndef COMMON_BASE_OUTPUT_DIR_H
#define COMMON_BASE_OUTPUT_DIR_H

#include <stddef.h>
#include <stdint.h>

/* The arguments of -o and --stamp. Each is NULL if its option was not given. */
struct output_dir {
    const char *path;
    const char *stamp;
};

/* Refuses, as wrong usage, an empty -o, a --stamp without -o, and a stamp that is empty or has a slash. */
void output_dir_check(const struct output_dir *dir);

/* The slice number of a file that is not cut into slices. */
#define NOT_SLICED SIZE_MAX

/*
 * Returns DIR/NAME[_slice_N][_STAMP].EXTENSION, for the caller to free. It also makes the directory, so a run
 * that fails before its first file leaves nothing behind.
 */
char *output_dir_file(const struct output_dir *dir, const char *name, size_t slice, const char *extension);

/* Makes the directory unless it exists. Call it before making a subdirectory, or if no file was written. */
void output_dir_make(const struct output_dir *dir);

#endif
