/* A short text that is prepared once and written often, by a copy of one size that needs no branch. */
#ifndef PROF_TIMELINE_TRACE_PHRASE_H
#define PROF_TIMELINE_TRACE_PHRASE_H

#include "common/base/out.h"

struct phrase {
    char bytes[NUMBER_TEXT_LIMIT];
    size_t length;
};

/* Initializes a phrase from a string literal. */
#define PHRASE(literal)                                                                                      \
    {                                                                                                        \
        literal, sizeof(literal) - 1                                                                         \
    }

/* Needs room for NUMBER_TEXT_LIMIT bytes. */
static inline char *put_phrase(char *to, const struct phrase *phrase)
{
    return (char *)memcpy(to, phrase->bytes, sizeof phrase->bytes) + phrase->length;
}

static inline void out_phrase(struct out *out, const struct phrase *phrase)
{
    OUT_NUMBER(out, put_phrase, phrase);
}

static inline void phrase_set_number(struct phrase *phrase, uint64_t value)
{
    phrase->length = (size_t)(put_u64(phrase->bytes, value) - phrase->bytes);
}

#endif
