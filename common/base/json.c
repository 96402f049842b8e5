#include "common/base/json.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/files.h"
#include "common/base/sqlite.h"

/* A path repeats the keys of all its parents, so the flat form of a small file can be very large. */
enum { FLATTENED_LIMIT = 32 << 20 };

static bool malformed_at(const char *text, const char *place, const char *what, struct failure *failure)
{
    size_t line = 1;
    const char *line_start = text;
    for (const char *c = text; c != place; c++) {
        if (*c == '\n') {
            line++;
            line_start = c + 1;
        }
    }
    return fail(failure, "%s at line %zu, column %td", what, line, place - line_start + 1);
}

/* What the syntax check wants next. */
enum expect { EXPECT_VALUE, EXPECT_KEY, EXPECT_COLON, EXPECT_SEPARATOR };

/* The end of the string, number or word that starts here, or NULL. */
static const char *skip_token(const char *c)
{
    if (*c != '"') {
        size_t length = strspn(c, "+-.0123456789Ee");
        if (!length)
            length = !strncmp(c, "true", 4) || !strncmp(c, "null", 4) ? 4 : !strncmp(c, "false", 5) ? 5 : 0;
        return length ? c + length : NULL;
    }
    for (c++; *c && *c != '"' && *c != '\n'; c++)
        c += *c == '\\' && c[1];
    return *c == '"' ? c + 1 : NULL;
}

/*
 * Checks the punctuation before SQLite parses the text, for two reasons. SQLite before 3.42 says only
 * "malformed JSON", without the place, which is no help with a file that was edited by hand. And it builds
 * its whole tree before the first row, so the limit on values could not keep its memory small.
 */
static bool check_syntax(const char *text, size_t size, struct failure *failure)
{
    char closers[JSON_DEPTH_LIMIT + 1] = "";
    size_t depth = 0;
    size_t values = 0;
    enum expect expect = EXPECT_VALUE;
    bool just_opened = false;
    const char *c = text;
    while (*(c += strspn(c, " \t\r\n"))) {
        const char *next = c + 1;
        bool opens = expect == EXPECT_VALUE && (*c == '{' || *c == '[');
        if (expect == EXPECT_VALUE && ++values > JSON_VALUE_LIMIT)
            return malformed_at(text, c, "beyond the limit of 100000 values", failure);
        if (*c == closers[depth] && (just_opened || expect == EXPECT_SEPARATOR)) {
            depth--;
            expect = EXPECT_SEPARATOR;
        } else if (opens) {
            if (depth == JSON_DEPTH_LIMIT)
                return malformed_at(text, c, "nested beyond the limit of 64 levels", failure);
            closers[++depth] = *c == '{' ? '}' : ']';
            expect = *c == '{' ? EXPECT_KEY : EXPECT_VALUE;
        } else if (expect == EXPECT_SEPARATOR && *c == ',' && depth) {
            expect = closers[depth] == '}' ? EXPECT_KEY : EXPECT_VALUE;
        } else if (expect == EXPECT_COLON && *c == ':') {
            expect = EXPECT_VALUE;
        } else if ((expect == EXPECT_VALUE || (expect == EXPECT_KEY && *c == '"')) &&
                   (next = skip_token(c))) {
            expect = expect == EXPECT_KEY ? EXPECT_COLON : EXPECT_SEPARATOR;
        } else {
            return malformed_at(text, c, "not valid JSON", failure);
        }
        just_opened = opens;
        c = next;
    }
    if (c != text + size)
        return malformed_at(text, c, "not valid JSON (a NUL byte: save it as UTF-8)", failure);
    return (!depth && expect == EXPECT_SEPARATOR) ||
           malformed_at(text, c, "not valid JSON: it ends too soon", failure);
}

static char *join(struct arena *arena, const char *const parts[4])
{
    char *joined =
        arena_alloc(arena, strlen(parts[0]) + strlen(parts[1]) + strlen(parts[2]) + strlen(parts[3]) + 1);
    stpcpy(stpcpy(stpcpy(stpcpy(joined, parts[0]), parts[1]), parts[2]), parts[3]);
    return joined;
}

enum json_type json_type_named(const char *name)
{
    switch (name[0]) {
    case 'i': /* integer */
    case 'r': /* real */
        return JSON_NUMBER;
    case 't':
        return name[1] == 'e' ? JSON_STRING : JSON_BOOL; /* text or true */
    case 'f':
        return JSON_BOOL;
    case 'a':
        return JSON_ARRAY;
    case 'o':
        return JSON_OBJECT;
    default:
        return JSON_NULL;
    }
}

/* The rows come depth first, so the containers that are open form a stack. */
static bool read_rows(struct json *json, sqlite3_stmt *rows, struct failure *failure)
{
    enum { ID, PARENT, KEY, TYPE, ATOM };
    struct {
        sqlite3_int64 id;
        struct json_value value;
    } open[JSON_DEPTH_LIMIT + 1];
    size_t depth = 0;
    int step;
    while ((step = sqlite3_step(rows)) == SQLITE_ROW) {
        while (depth && open[depth - 1].id != sqlite3_column_int64(rows, PARENT))
            depth--;
        if (depth > JSON_DEPTH_LIMIT || json->arena.total > FLATTENED_LIMIT)
            return fail(failure, "its keys and strings are beyond the limit of %d MB", FLATTENED_LIMIT >> 20);
        struct json_value value = {.path = "", .type = json_type_named(sqlite_column_string(rows, TYPE))};
        if (depth) {
            const struct json_value *parent = &open[depth - 1].value;
            bool indexed = parent->type == JSON_ARRAY;
            const char *separator = indexed ? "[" : depth > 1 ? "." : "";
            value.path =
                join(&json->arena, (const char *[]){parent->path, separator, sqlite_column_string(rows, KEY),
                                                    indexed ? "]" : ""});
        }
        value.text = join(
            &json->arena,
            (const char *[]){sqlite_column_string(rows, value.type == JSON_BOOL ? TYPE : ATOM), "", "", ""});
        *ARRAY_PUSH(json->values) = value;
        open[depth].id = sqlite3_column_int64(rows, ID);
        open[depth].value = value;
        depth += value.type == JSON_ARRAY || value.type == JSON_OBJECT;
    }
    return step == SQLITE_DONE ||
           fail(failure, "not valid JSON: a number, an escape or a control byte in a string");
}

bool json_parse(struct json *json, const char *text, size_t size, struct failure *failure)
{
    *json = (struct json){0};
    if (!check_syntax(text, size, failure))
        return false;
    /* The query is kept, because preparing it takes longer than parsing a capture's small files. */
    static sqlite3_stmt *rows;
    if (!rows)
        rows = sqlite_prepare(sqlite_open_scratch(), "SELECT id, parent, key, type, atom FROM json_tree(?)");
    sqlite_check(sqlite3_db_handle(rows), sqlite3_bind_text(rows, 1, text, -1, SQLITE_STATIC));
    bool parsed = read_rows(json, rows, failure);
    sqlite3_reset(rows);
    if (!parsed)
        json_free(json);
    return parsed;
}

enum json_result json_load(struct json *json, const char *path, size_t size_limit, struct failure *failure)
{
    *json = (struct json){0};
    size_t size;
    char *text = read_text_file(path, size_limit, &size, failure);
    if (!text)
        return JSON_UNREADABLE;
    bool parsed = json_parse(json, text, size, failure);
    free(text);
    return parsed ? JSON_OK : JSON_MALFORMED;
}

const struct json_value *json_find(const struct json *json, const char *path)
{
    for (size_t i = 0; i < json->values.count; i++)
        if (strcmp(json->values.items[i].path, path) == 0)
            return &json->values.items[i];
    return NULL;
}

const char *json_text(const struct json *json, const char *path)
{
    const struct json_value *value = json_find(json, path);
    return value ? value->text : "";
}

double json_number(const struct json *json, const char *path, double fallback)
{
    const char *text = json_text(json, path);
    char *end;
    double number = strtod(text, &end);
    return end != text && !*end && isfinite(number) ? number : fallback;
}

void json_free(struct json *json)
{
    free(json->values.items);
    arena_free(&json->arena);
    *json = (struct json){0};
}
