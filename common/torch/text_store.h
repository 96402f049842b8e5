/*
 * Stores PyTorch's names, shapes and stacks, and gives each a number, so that items of a sorter can refer to
 * them. A program with dynamic shapes makes new texts without end, so beyond a limit of memory the texts go
 * to a scratch file.
 */
#ifndef COMMON_TORCH_TEXT_STORE_H
#define COMMON_TORCH_TEXT_STORE_H

#include "common/base/text.h"

/* The number of a stored text. 0 is the empty text. Equal texts may have different numbers. */
typedef uint64_t text_ref;

struct text_store *text_store_new(void);
/* Stores a text. One that is not valid UTF-8 is stored as "N/A". */
text_ref text_store_add(struct text_store *store, const char *bytes, size_t length);
/* Returns the list with one more item: "a;b" and "c" give "a;b;c". A list of 4096 bytes grows no more. */
text_ref text_store_append(struct text_store *store, text_ref list, text_ref item);
/* Returns a stored text, which is valid until text_store_free_copies. */
struct text *text_store_get(struct text_store *store, text_ref ref);
/* Frees the copies that text_store_get has read from the scratch file. Call it between records. */
void text_store_free_copies(struct text_store *store);
void text_store_free(struct text_store *store);

#endif
