/*
 * Holds the names of a dictionary that is too large for memory, in a scratch file. The texts are mapped, so
 * their addresses last as those of any other text, but their pages leave memory again.
 */
#ifndef PROF_DECODE_CAPTURE_NAME_FILE_H
#define PROF_DECODE_CAPTURE_NAME_FILE_H

#include "common/base/text.h"

struct name_file *name_file_new(void);
/* Copies the text. Of two with the same number, the later wins. */
void name_file_add(struct name_file *file, uint64_t number, const struct text *name);
/* Ends the adding, of at least one name. From then on, any thread may call the next two. */
void name_file_finish(struct name_file *file);
/* Returns NULL if no name has that number. */
struct text *name_file_find(struct name_file *file, uint64_t number);
/* Counts one use of a few names, and now and then takes all pages out of the process's memory. */
void name_file_used(struct name_file *file);
/* Takes NULL too. */
void name_file_free(struct name_file *file);

#endif
