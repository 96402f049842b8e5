#include "common/base/text.h"

#include <limits.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char no_bytes[TEXT_STRIDE];
struct text empty_text = {.bytes = no_bytes, .json_plain = true, .csv_form = CSV_PLAIN};

static const char replacement[] = "\xEF\xBF\xBD";
enum { REPLACEMENT_SIZE = sizeof replacement - 1 };

enum { CONTROL = 1, QUOTE = 2, BACKSLASH = 4, CSV_DELIMITER = 8, NEEDS_CHECK = 16 };

static unsigned classify(const unsigned char *bytes, size_t length)
{
    static const unsigned char special[UCHAR_MAX + 1] = {
        ['\0'] = NEEDS_CHECK,  ['"'] = QUOTE,          ['\\'] = BACKSLASH,
        [','] = CSV_DELIMITER, ['\r'] = CSV_DELIMITER, ['\n'] = CSV_DELIMITER};
    unsigned classes = 0, least = UCHAR_MAX, bits = 0;
    for (size_t i = 0; i < length; i++) {
        classes |= special[bytes[i]];
        least = MIN(least, bytes[i]);
        bits |= bytes[i];
    }
    return classes | (least < ' ' ? CONTROL : 0) | (bits >= 0x80 ? NEEDS_CHECK : 0);
}

/* Spreadsheets skip leading white space before they look for a formula. */
static enum csv_form csv_form_of(const char *bytes, unsigned classes)
{
    char first = bytes[0];
    if (classes & QUOTE || (first && strchr("=+-@ \t\r\n", first)))
        return CSV_SPECIAL;
    return classes & CSV_DELIMITER ? CSV_QUOTED : CSV_PLAIN;
}

/* The size of the valid character at the start, or 0. Overlong forms and surrogates are not valid. */
static size_t character_size(const unsigned char *bytes, size_t length)
{
    unsigned char lead = bytes[0];
    if (lead < 0x80)
        return lead != 0;
    size_t size = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    if (lead < 0xC2 || lead > 0xF4 || size > length)
        return 0;
    unsigned char lowest = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    unsigned char highest = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    if (bytes[1] < lowest || bytes[1] > highest)
        return 0;
    for (size_t i = 2; i < size; i++)
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
    return size;
}

enum { PAIR_SIZE = 6, JOINED_SIZE = 4 };

/* Old versions of SQLite read JSON's "\ud83d\ude00" as two surrogates of three bytes each. This joins them.
 */
static bool join_surrogates(const unsigned char *bytes, size_t length, unsigned char joined[JOINED_SIZE])
{
    if (length < PAIR_SIZE || bytes[0] != 0xED || bytes[1] >> 4 != 0xA || bytes[2] >> 6 != 2 ||
        bytes[3] != 0xED || bytes[4] >> 4 != 0xB || bytes[5] >> 6 != 2)
        return false;
    unsigned plane = (bytes[1] & 0xFU) + 1;
    joined[0] = (unsigned char)(0xF0 | plane >> 2);
    joined[1] = (unsigned char)(0x80 | (plane & 3) << 4 | (bytes[2] & 0x3FU) >> 2);
    joined[2] = (unsigned char)(0x80 | (bytes[2] & 3U) << 4 | (bytes[4] & 0xFU));
    joined[3] = bytes[5];
    return true;
}

/* Returns the size of the valid text, and writes it unless `to` is NULL. */
static size_t repair(char *to, const unsigned char *bytes, size_t length)
{
    size_t written = 0;
    for (size_t i = 0; i < length;) {
        const void *character = bytes + i;
        size_t size = character_size(bytes + i, length - i);
        size_t taken = size;
        unsigned char joined[JOINED_SIZE];
        if (!size) {
            bool is_pair = join_surrogates(bytes + i, length - i, joined);
            character = is_pair ? (const void *)joined : replacement;
            size = is_pair ? JOINED_SIZE : REPLACEMENT_SIZE;
            taken = is_pair ? PAIR_SIZE : 1;
        }
        if (written + size > TEXT_LIMIT)
            break;
        if (to)
            memcpy(to + written, character, size);
        written += size;
        i += taken;
    }
    return written;
}

struct text *text_new(struct arena *arena, const char *bytes, size_t length)
{
    const unsigned char *source = (const unsigned char *)bytes;
    unsigned classes = classify(source, length);
    bool suspect = classes & NEEDS_CHECK || length > TEXT_LIMIT;
    size_t size = suspect ? repair(NULL, source, length) : length;
    size_t room = text_padded_size(size);
    struct text *text = arena_alloc(arena, sizeof *text + room);
    char *copy = (char *)(text + 1);
    memset(copy + room - TEXT_STRIDE, 0, TEXT_STRIDE);
    if (suspect)
        repair(copy, source, length);
    else if (size)
        memcpy(copy, bytes, size);
    *text = (struct text){.bytes = copy,
                          .length = (uint32_t)size,
                          .json_plain = !(classes & (CONTROL | QUOTE | BACKSLASH)),
                          .csv_form = (uint8_t)csv_form_of(copy, classes)};
    return text;
}

struct text *text_format(struct arena *arena, const char *format, ...)
{
    size_t length;
    va_list arguments;
    va_start(arguments, format);
    char *string = xvasprintf(&length, format, arguments);
    va_end(arguments);
    struct text *text = text_new(arena, string, length);
    free(string);
    return text;
}

void text_cache_claim(struct text *text, struct text_cache_owner *owner)
{
    static _Atomic uint32_t last_id;
    if (!owner->id)
        owner->id = ++last_id;
    if (!owner->id)
        die("too many captures for one run");
    text->cache_owner = owner->id;
    text->cache = (union text_cache){0};
}

/*
 * A text's key in the map is its hash and a number from 0 up, which tells texts with the same hash apart.
 * If the text is not found, `*vacancy` is the first unused number.
 */
static struct text *find(const struct text_pool *pool, const char *bytes, size_t length, uint64_t hash,
                         uint64_t *vacancy)
{
    *vacancy = 0;
    for (struct text **entry; (entry = map_find(&pool->by_hash, hash, *vacancy)); ++*vacancy)
        if ((*entry)->length == length && (!length || memcmp((*entry)->bytes, bytes, length) == 0))
            return *entry;
    return NULL;
}

struct text *text_intern(struct text_pool *pool, const char *bytes, size_t length)
{
    static atomic_uint_fast64_t last_identity;
    if (!pool->identity) {
        pool->identity = ++last_identity;
        pool->by_hash = MAP_OF(struct text *);
    }
    uint64_t vacancy;
    uint64_t hash = hash_bytes(bytes, length);
    struct text *text = find(pool, bytes, length, hash, &vacancy);
    if (text)
        return text;

    /* The pool holds only valid UTF-8, so it may have these bytes in their repaired form. */
    struct arena trial = {0};
    if (length > TEXT_LIMIT || classify((const unsigned char *)bytes, length) & NEEDS_CHECK) {
        const struct text *repaired = text_new(&trial, bytes, length);
        bytes = repaired->bytes;
        length = repaired->length;
        hash = hash_bytes(bytes, length);
        text = find(pool, bytes, length, hash, &vacancy);
    }
    if (!text) {
        text = text_new(&pool->arena, bytes, length);
        *(struct text **)map_insert(&pool->by_hash, hash, vacancy, NULL) = text;
    }
    arena_free(&trial);
    return text;
}

struct text *text_intern_string(struct text_pool *pool, const char *string)
{
    return text_intern(pool, string, strlen(string));
}

struct text *text_keep(struct text_pool *pool, struct text *text)
{
    if (!text)
        text = &empty_text;
    if (!pool->identity || text->keeper != pool->identity) {
        text->kept = text_intern(pool, text->bytes, text->length);
        text->keeper = pool->identity;
    }
    return text->kept;
}

void text_pool_free(struct text_pool *pool)
{
    arena_free(&pool->arena);
    map_free(&pool->by_hash);
    pool->identity = 0;
}
