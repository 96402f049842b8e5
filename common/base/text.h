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

/* What one part of a program has worked out about a text. See text_cache. */
union text_cache {
    uint64_t number;
    const void *pointer;
};

/* What a text needs in CSV: nothing, only quotes around it, or a closer look for quotes and formulas. */
enum csv_form { CSV_PLAIN, CSV_QUOTED, CSV_SPECIAL };

struct text {
    const char *bytes; /* valid UTF-8 without NUL, and NUL-terminated */
    uint32_t length;
    bool json_plain;  /* needs no escape in JSON */
    uint8_t csv_form; /* enum csv_form */

    /* text_keep, the stream writer and text_cache each remember their last answer, and whom it was for. */
    uint64_t keeper;
    struct text *kept;
    uint64_t wire_table;
    uint32_t wire_number;
    uint32_t cache_owner;
    union text_cache cache;
};

/* How many bytes a text of this length has, with its NUL and padding. */
static inline size_t text_padded_size(size_t length)
{
    return length / TEXT_STRIDE * TEXT_STRIDE + TEXT_STRIDE;
}

/* It also stands for "unknown". All users share it, and so its cache too. */
extern struct text empty_text;

/*
 * A new text in the arena. NUL and each byte that is not part of valid UTF-8 become U+FFFD, and the result is
 * cut at TEXT_LIMIT.
 */
struct text *text_new(struct arena *arena, const char *bytes, size_t length);
struct text *text_format(struct arena *arena, const char *format, ...) PRINTF_LIKE(2);

/* These take NULL as the empty text. Inlined, a comparison with a literal is mostly one of lengths. */

static inline bool text_is_empty(const struct text *text)
{
    return !text || !text->length;
}

static inline bool text_starts_with(const struct text *text, const char *prefix)
{
    size_t length = strlen(prefix);
    return !length || (text && text->length >= length && memcmp(text->bytes, prefix, length) == 0);
}

static inline bool text_ends_with(const struct text *text, const char *suffix)
{
    size_t length = strlen(suffix);
    return !length || (text && text->length >= length &&
                       memcmp(text->bytes + text->length - length, suffix, length) == 0);
}

static inline bool text_is(const struct text *text, const char *string)
{
    size_t length = strlen(string);
    return text ? text->length == length && memcmp(text->bytes, string, length) == 0 : length == 0;
}

/* Identifies one user of text_cache. Start with all zero; zeroing it again forgets all that it cached. */
struct text_cache_owner {
    uint32_t id;
};

/* The slow path of text_cache. */
void text_cache_claim(struct text *text, struct text_cache_owner *owner);

/*
 * The value that `owner` keeps in this text, to read or to write. A text has room for one value: if it holds
 * another owner's, that is dropped, and this one starts as zero. So a value that cannot be worked out again,
 * such as a count, belongs only in the texts of a pool that no other owner sees.
 */
static inline union text_cache *text_cache(struct text *text, struct text_cache_owner *owner)
{
    if (text->cache_owner != owner->id || !owner->id)
        text_cache_claim(text, owner);
    return &text->cache;
}

/* A set of texts in which equal content has one address. All zero is empty. */
struct text_pool {
    struct arena arena; /* arena.total is what the pool holds */
    struct map by_hash;
    uint64_t identity;
};

struct text *text_intern(struct text_pool *pool, const char *bytes, size_t length);
struct text *text_intern_string(struct text_pool *pool, const char *string);
/* Returns the pool's text with the same content, adding it if needed. Repeated calls cost no hashing. */
struct text *text_keep(struct text_pool *pool, struct text *text);
/* Leaves the pool empty and usable. */
void text_pool_free(struct text_pool *pool);

#endif
