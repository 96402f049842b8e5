/* The texts that a database's numbers stand for: those of STRING_IDS, and the names in its ENUM tables. */
#ifndef PROF_IMPORT_DATABASE_STRINGS_H
#define PROF_IMPORT_DATABASE_STRINGS_H

#include "tools/prof-import/database/file.h"

/* The id of a string, or NONE. Sorters keep these, and the texts are looked up when the records are made. */
typedef uint32_t string_id;

struct strings *strings_open(struct database_file *file);
/* The text, or the empty one for an id that has none. It is valid until strings_trim. */
struct text *string_of(struct strings *strings, string_id id);
/* As string_of, but "N/A" gives the empty text. */
struct text *known_string_of(struct strings *strings, string_id id);
/* As known_string_of, and without the quotes around a list of shapes. "N/A" stays if `has_tensors`. */
struct text *shapes_of(struct strings *strings, string_id id, bool has_tensors);
/* Forgets the texts if they have grown large. Call it between rows. */
void strings_trim(struct strings *strings);
/* Warns if ids had no text. */
void strings_close(struct strings *strings);

/* The names of an ENUM table, by id. The caller frees the map; it is empty if there is no such table. */
struct map names_read(struct database_file *file, const char *table);
/* NULL if the number has no name. */
struct text *name_of(const struct map *names, int64_t number);
/* For a column that has the id of a string, except in the first schema, which has a table of its names. */
struct text *name_or_string(struct strings *strings, const struct map *names, union value number);

#endif
