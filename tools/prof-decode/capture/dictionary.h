/* The two dictionaries that name the numbers in host records; see also hashed_name. Any thread may look up.
 */
#ifndef PROF_DECODE_DICTIONARY_H
#define PROF_DECODE_DICTIONARY_H

#include "tools/prof-decode/decoder.h"

void dictionary_read(struct decoder *decoder);
bool hash_is_known(const struct decoder *decoder, uint64_t hash);
/* The name of a record type, or else the type in decimal. */
struct text *type_name(struct decoder *decoder, uint32_t level, uint64_t type);
/* These two make texts that no dictionary holds. The texts live as long as the decoder. */
struct text *other_name(struct decoder *decoder, const char *name);
struct text *decimal_text(struct decoder *decoder, uint64_t number);
/* Reports damage if a name was looked up in a dictionary whose file is missing. */
void dictionary_check(struct decoder *decoder);
void dictionary_free(struct dictionary *dictionary);

#endif
