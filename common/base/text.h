/* Strings that remember what has been worked out about them, so that it is done once and not per use. */
#ifndef COMMON_BASE_TEXT_H
#define COMMON_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "common/base/alloc.h"
#include "common/base/map.h"

enum {
    TEXT_LIMIT = 1 << 20, /* bytes */
    TEXT_STRIDE = 32 /* a text's bytes are padded to a multiple of it, so that copies can be of one size */
};

struct text {
    const char *bytes; /* valid UTF-8 without NUL, and NUL-terminated */
    uint32_t length;
    bool json_plain; /* needs no escape in JSON */
    bool csv_plain;  /* needs no quotes in CSV, and cannot be taken for a formula */
    uint64_t memo;   /* the tool's own; 0 in a new text */

    /* Private to text_keep and the stream writer: the answer they gave last, and for whom. */
    uint64_t keeper;
    struct text *kept;
    uint64_t wire_table;
    uint32_t wire_number;
};

/* Stands for "unknown" too. Its memo is shared like any other. */
extern struct text empty_text;

/*
 * A new text in the arena. NUL and each byte that is not part of valid UTF-8 become U+FFFD, and the result is
 * cut at TEXT_LIMIT.
 */
struct text *text_new(struct arena *arena, const char *bytes, size_t length);
struct text *text_format(struct arena *arena, const char *format, ...) PRINTF_LIKE(2);

/* These take NULL as the empty text. */
bool text_is_empty(const struct text *text);
bool text_starts_with(const struct text *text, const char *prefix);
bool text_ends_with(const struct text *text, const char *suffix);

/* Inlined, a comparison with a literal is mostly one of lengths. */
static inline bool text_is(const struct text *text, const char *string)
{
    size_t length = strlen(string);
    return text ? text->length == length && memcmp(text->bytes, string, length) == 0 : length == 0;
}

/* A set of texts in which equal content has one address. All zero is empty. */
struct text_pool {
    struct arena arena; /* arena.total is what the pool holds */
    struct map by_hash;
    uint64_t identity;
};

struct text *text_intern(struct text_pool *pool, const char *bytes, size_t length);
struct text *text_intern_string(struct text_pool *pool, const char *string);
/* The pool's text of the same content. Only the first call for a text hashes it. */
struct text *text_keep(struct text_pool *pool, struct text *text);
/* Leaves the pool empty and usable. */
void text_pool_free(struct text_pool *pool);

#endif
