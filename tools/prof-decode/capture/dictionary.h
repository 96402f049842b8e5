/* The two dictionaries that name the numbers in host records. Any thread may look up. */
#ifndef PROF_DECODE_CAPTURE_DICTIONARY_H
#define PROF_DECODE_CAPTURE_DICTIONARY_H

#include "tools/prof-decode/capture/capture_files.h"

struct dictionary *dictionary_read(struct directory *host);
/* The string behind a hash, or else the number in decimal. */
struct text *hashed_name(const struct capture_files *files, uint64_t hash);
bool hash_is_known(const struct capture_files *files, uint64_t hash);
/*
 * A loop that reads the texts of names calls this in each round. It keeps the names of a very large
 * dictionary from gathering in memory.
 */
void names_used(const struct capture_files *files);
/* The name of a record type, or else the type in decimal. */
struct text *type_name(const struct capture_files *files, uint32_t level, uint64_t type);
/* These two make texts that no dictionary holds. The texts live as long as the capture's files. */
struct text *intern_name(const struct capture_files *files, const char *name);
struct text *decimal_text(const struct capture_files *files, uint64_t number);
/* Reports damage if a name was looked up in a dictionary whose file is missing. */
void dictionary_check(const struct capture_files *files);
void dictionary_free(struct dictionary *dictionary);

#endif
