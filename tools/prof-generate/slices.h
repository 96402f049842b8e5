/* Raw files, cut into slices as the collector cuts them. */
#ifndef PROF_GENERATE_SLICES_H
#define PROF_GENERATE_SLICES_H

#include "tools/prof-generate/capture.h"

FILE *create_file(const char *path);
/* Dies if any write to the file has failed. */
void close_checked(FILE *file, const char *path);
/* Writes a whole file below the capture, and its .done file. */
void write_text(const struct capture *capture, const char *name, const char *format, ...) PRINTF_LIKE(3);
/* `stem` must outlive the capture. `prefix` is "aging." or "unaging." on the host, and "" on a device. */
struct raw_file *raw_file(struct capture *capture, uint32_t device, const char *prefix, const char *stem);
void raw_append(struct raw_file *file, const void *bytes, size_t size);
/* The 4-bit counter for the file's next record. */
unsigned raw_sequence(const struct raw_file *file);
void close_raw_files(struct capture *capture);

#endif
