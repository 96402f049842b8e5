/* Takes one level of a JSON object or array apart, with SQLite's json_each. */
#ifndef PROF_PACK_JSON_MEMBERS_H
#define PROF_PACK_JSON_MEMBERS_H

#include <stdint.h>

#include "common/base/json.h"

enum { MEMBER_LIMIT = 1 << 16 }; /* in one object or array */

struct json_member {
    const char *key; /* "" in an array */
    enum json_type type;
    bool is_integer; /* a number without a point or an exponent, that fits `integer` */
    int64_t integer; /* also a truth value */
    double real;     /* any other number */
    /* A string's content, the JSON of an array or object, or the spelling of `real` if it is known. */
    const char *text;
    size_t length;
};

struct members {
    const struct json_member *items;
    size_t count;
};

struct splitter;

struct splitter *splitter_new(void);
/* `json` is NUL-terminated. The members go into the arena. */
bool split_json(struct splitter *splitter, const char *json, struct arena *arena, struct members *members,
                struct failure *failure);
void splitter_free(struct splitter *splitter);

#endif
