/*
 * The framework's names, shapes and stacks, each behind a number that fits an item of a sorter. They are
 * pooled up to a limit of memory. Dynamic shapes and names never stop being new, so the rest go to a file.
 */
#ifndef PROF_DECODE_FRAMEWORK_TEXT_STORE_H
#define PROF_DECODE_FRAMEWORK_TEXT_STORE_H

#include "common/base/text.h"

/* 0 is the empty text. Equal texts may have different numbers. */
typedef uint64_t text_ref;

struct text_store *text_store_new(void);
/* Bytes that are not UTF-8 read "N/A". */
text_ref text_store_add(struct text_store *store, const char *bytes, size_t length);
/* Appends an item to a list with ";" between its items. A very long list stays as it is. */
text_ref text_store_append(struct text_store *store, text_ref list, text_ref item);
/* The text is valid until text_store_settle. */
struct text *text_store_get(struct text_store *store, text_ref ref);
/* Forgets the texts that were read back from the file. Call it between records. */
void text_store_settle(struct text_store *store);
void text_store_free(struct text_store *store);

#endif
