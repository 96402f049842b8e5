/* Buffered text output. Numbers do not go through printf, and no locale applies. Write errors are fatal. */
#ifndef COMMON_BASE_OUT_H
#define COMMON_BASE_OUT_H

#include <stdint.h>
#include <string.h>

#include "common/base/text.h"

struct out {
    char *cursor, *limit, *buffer;
    uint64_t flushed; /* bytes */
    int fd;
    bool has_spare_space; /* allocated beyond the file's end */
    char *name;
};

struct out *out_stdout(void);
/* A staged file (common/base/files.h): it gets its name from publish_staged_files. */
struct out *out_create(const char *path);
/* out_close will close the descriptor. */
struct out *out_from_fd(int fd, const char *name);
/* It grows and writes nowhere. The text is from `buffer` to `cursor`, which the caller may set back. */
struct out *out_in_memory(void);
void out_flush(struct out *out);
/* Flushes, closes and frees. */
void out_close(struct out *out);

enum { OUT_RESERVE_LIMIT = 4096, NUMBER_TEXT_LIMIT = 40 };

/* For out_reserve, when fewer than OUT_RESERVE_LIMIT bytes are free. */
void out_make_room(struct out *out);

/* For hot paths: room for up to OUT_RESERVE_LIMIT bytes. Set `out->cursor` to the end of what was written. */
static inline char *out_reserve(struct out *out, size_t size)
{
    if ((size_t)(out->limit - out->cursor) < size)
        out_make_room(out);
    return out->cursor;
}

void out_large(struct out *out, const void *bytes, size_t size);

static inline void out_bytes(struct out *out, const void *bytes, size_t size)
{
    if ((size_t)(out->limit - out->cursor) < size) {
        out_large(out, bytes, size);
        return;
    }
    memcpy(out->cursor, bytes, size);
    out->cursor += size;
}

static inline void out_string(struct out *out, const char *string)
{
    out_bytes(out, string, strlen(string));
}

/* For a string whose length the compiler knows. */
static inline char *put_literal(char *to, const char *string)
{
    return __builtin_mempcpy(to, string, strlen(string));
}

/* Needs room for TEXT_STRIDE bytes more than the text has. */
static inline char *put_text_bytes(char *to, const struct text *text)
{
    const char *bytes = text->bytes;
    size_t length = text->length;
    size_t done = 0;
    do
        memcpy(to + done, bytes + done, TEXT_STRIDE);
    while ((done += TEXT_STRIDE) < length);
    return to + length;
}

static inline void out_char(struct out *out, char c)
{
    *out_reserve(out, 1) = c;
    out->cursor++;
}

static inline uint64_t out_size(const struct out *out)
{
    return out->flushed + (uint64_t)(out->cursor - out->buffer);
}

void out_format(struct out *out, const char *format, ...) PRINTF_LIKE(2);

/*
 * The put functions need room for NUMBER_TEXT_LIMIT bytes, write no NUL, and return the end of the text. They
 * write infinity and NaN as 0.
 */
char *put_u64(char *to, uint64_t value);
char *put_i64(char *to, int64_t value);
/* Nanoseconds as microseconds with three decimals. */
char *put_micros(char *to, int64_t ns);
/* These return how many bytes put_u64 and put_micros write. */
size_t u64_length(uint64_t value);
size_t micros_length(int64_t ns);
/*
 * put_nearby_micros is put_micros for a series of times that are close together. It reuses their leading
 * digits, which it keeps here. Start with all zero.
 */
struct leading_digits {
    int64_t from_ns;
    size_t count;
    char text[NUMBER_TEXT_LIMIT];
};
char *put_nearby_micros(char *to, struct leading_digits *leading, int64_t ns);
/* Rounds to `decimals` places, from 0 to 9, and writes them all. From 10^18 on it acts as put_real. */
char *put_fixed(char *to, double value, int decimals);
/* As put_fixed, but it drops trailing zeros after the first decimal. */
char *put_rounded(char *to, double value, int decimals);
/* The shortest text that reads back as the same double: "3", "0.1", "4e-06". */
char *put_real(char *to, double value);

#define OUT_NUMBER(out, put, ...) ((out)->cursor = put(out_reserve(out, NUMBER_TEXT_LIMIT), __VA_ARGS__))

static inline void out_u64(struct out *out, uint64_t value)
{
    OUT_NUMBER(out, put_u64, value);
}

static inline void out_i64(struct out *out, int64_t value)
{
    OUT_NUMBER(out, put_i64, value);
}

static inline void out_micros(struct out *out, int64_t ns)
{
    OUT_NUMBER(out, put_micros, ns);
}

static inline void out_fixed(struct out *out, double value, int decimals)
{
    OUT_NUMBER(out, put_fixed, value, decimals);
}

static inline void out_real(struct out *out, double value)
{
    OUT_NUMBER(out, put_real, value);
}

/* Writes valid UTF-8 with JSON's escapes, and without the quotes. */
void out_json_escaped(struct out *out, const char *bytes, size_t length);

enum { OUT_SHORT_TEXT_ROOM = 1024 };

/* Tells whether the text needs no JSON escapes, and put_text_bytes fits it into OUT_SHORT_TEXT_ROOM. */
static inline bool is_short_json(const struct text *text)
{
    return text->json_plain && text->length < OUT_SHORT_TEXT_ROOM - TEXT_STRIDE;
}

static inline void out_json_inside(struct out *out, const struct text *text)
{
    if (is_short_json(text))
        out->cursor = put_text_bytes(out_reserve(out, OUT_SHORT_TEXT_ROOM), text);
    else
        out_json_escaped(out, text->bytes, text->length);
}

/* Writes the text as a JSON string, with the quotes. */
static inline void out_json_text(struct out *out, const struct text *text)
{
    out_char(out, '"');
    out_json_inside(out, text);
    out_char(out, '"');
}

#endif
