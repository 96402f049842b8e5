/*
 * Reads a JSON file, with SQLite, into a flat list of values that are found by their paths. Only one thread
 * at a time may parse.
 */
#ifndef COMMON_BASE_JSON_H
#define COMMON_BASE_JSON_H

#include <stdbool.h>
#include <stddef.h>

#include "common/base/alloc.h"

enum { JSON_DEPTH_LIMIT = 64, JSON_VALUE_LIMIT = 100000 };

enum json_type { JSON_NULL, JSON_BOOL, JSON_NUMBER, JSON_STRING, JSON_ARRAY, JSON_OBJECT };

/* Translates the `type` column of SQLite's json_each and json_tree. */
enum json_type json_type_named(const char *name);

struct json_value {
    const char *path; /* such as DeviceInfo[0].aiv_num; "" for the root. Keys stand as they are, unquoted. */
    enum json_type type;
    const char *text; /* a string's content, a number in decimal, "true" or "false"; otherwise "" */
};

/* All values, each parent before its members. All zero is an empty document. */
struct json {
    ARRAY(struct json_value) values;
    struct arena arena;
};

enum json_result { JSON_OK, JSON_UNREADABLE, JSON_MALFORMED };

/*
 * Reads a regular file of at most `size_limit` bytes, with or without a byte order mark. The reason for a
 * failure does not name the file.
 */
enum json_result json_load(struct json *json, const char *path, size_t size_limit, struct failure *failure);
/* Parses a text of `size` bytes, which a NUL follows. After a failure, the document is empty. */
bool json_parse(struct json *json, const char *text, size_t size, struct failure *failure);
/* Returns NULL if no value has that path. */
const struct json_value *json_find(const struct json *json, const char *path);
/* Returns "" if no value has that path. */
const char *json_text(const struct json *json, const char *path);
/* Returns `fallback` unless the value is a finite number, or a string that holds one. */
double json_number(const struct json *json, const char *path, double fallback);
void json_free(struct json *json);

#endif
