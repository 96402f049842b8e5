#include "tools/prof-pack/json_members.h"

#include <stdlib.h>
#include <string.h>

#include "common/base/sqlite.h"

enum { COLUMN_KEY, COLUMN_TYPE, COLUMN_VALUE };

/* reread_real parses the whole object again, so it is done for only so many numbers of one object. */
enum { REREAD_LIMIT = 1024 };

struct splitter {
    sqlite3 *database;
    sqlite3_stmt *each, *as_written;
    ARRAY(struct json_member) found;
};

struct splitter *splitter_new(void)
{
    struct splitter *splitter = xcalloc(1, sizeof *splitter);

    splitter->database = sqlite_open_scratch();
    splitter->each = sqlite_prepare(splitter->database, "SELECT key, type, value FROM json_each(?1)");
    /* Given two paths, json_extract returns an array of the values as they were written. */
    splitter->as_written = sqlite_prepare(splitter->database, "SELECT json_extract(?1, path, path) "
                                                              "FROM (SELECT '$.\"' || ?2 || '\"' AS path)");
    return splitter;
}

void splitter_free(struct splitter *splitter)
{
    sqlite3_finalize(splitter->each);
    sqlite3_finalize(splitter->as_written);
    sqlite3_close(splitter->database);
    free(splitter->found.items);
    free(splitter);
}

static void bind_text(sqlite3_stmt *statement, int parameter, const char *text)
{
    sqlite_check(sqlite3_db_handle(statement),
                 sqlite3_bind_text(statement, parameter, text, -1, SQLITE_STATIC));
}

static const char *copy_string(struct arena *arena, const char *bytes, size_t length)
{
    char *copy = arena_alloc(arena, length + 1);

    memcpy(copy, bytes, length);
    copy[length] = '\0';
    return copy;
}

static const char *copy_column(sqlite3_stmt *statement, int column, struct arena *arena, size_t *length)
{
    const char *text = sqlite_column_string(statement, column);

    *length = (size_t)sqlite3_column_bytes(statement, column);
    return copy_string(arena, text, *length);
}

static void read_member(sqlite3_stmt *row, struct arena *arena, struct json_member *member)
{
    *member = (struct json_member){
        .key = "", .type = json_type_named(sqlite_column_string(row, COLUMN_TYPE)), .text = ""};
    if (sqlite3_column_type(row, COLUMN_KEY) == SQLITE_TEXT) {
        size_t length;
        member->key = copy_column(row, COLUMN_KEY, arena, &length);
    }
    switch (sqlite3_column_type(row, COLUMN_VALUE)) {
    case SQLITE_INTEGER:
        member->is_integer = member->type == JSON_NUMBER;
        member->integer = sqlite3_column_int64(row, COLUMN_VALUE);
        break;
    case SQLITE_FLOAT:
        member->real = sqlite3_column_double(row, COLUMN_VALUE);
        break;
    case SQLITE_TEXT:
        member->text = copy_column(row, COLUMN_VALUE, arena, &member->length);
        break;
    default:
        break;
    }
}

/*
 * SQLite's conversion of a decimal can be off in the last bit, which would show in unrounded outputs, so
 * strtod reads the number again as it was written. If no JSON path can name the key, SQLite's value stays.
 */
static void reread_real(struct splitter *splitter, const char *json, struct arena *arena,
                        struct json_member *member)
{
    sqlite3_stmt *statement = splitter->as_written;

    bind_text(statement, 1, json);
    bind_text(statement, 2, member->key);
    if (sqlite3_step(statement) == SQLITE_ROW && sqlite3_column_type(statement, 0) == SQLITE_TEXT) {
        const char *numeral = sqlite_column_string(statement, 0) + strlen("[");
        char *end;
        double value = strtod(numeral, &end);
        if (end != numeral) {
            member->real = value;
            member->length = (size_t)(end - numeral);
            member->text = copy_string(arena, numeral, member->length);
        }
    }
    sqlite3_reset(statement);
}

static bool find_members(struct splitter *splitter, const char *json, struct arena *arena,
                         struct failure *failure)
{
    int status;

    splitter->found.count = 0;
    bind_text(splitter->each, 1, json);
    while ((status = sqlite3_step(splitter->each)) == SQLITE_ROW && splitter->found.count < MEMBER_LIMIT)
        read_member(splitter->each, arena, ARRAY_PUSH(splitter->found));
    sqlite3_reset(splitter->each);

    if (status == SQLITE_ROW)
        return fail(failure, "more than %d values in one object or array", MEMBER_LIMIT);
    if (status == SQLITE_ERROR)
        return fail(failure, "malformed JSON; each record takes one line, as from jq -c");
    if (status != SQLITE_DONE)
        return fail(failure, "SQLite: %s", sqlite3_errstr(status));
    return true;
}

bool split_json(struct splitter *splitter, const char *json, struct arena *arena, struct members *members,
                struct failure *failure)
{
    if (!find_members(splitter, json, arena, failure))
        return false;

    size_t count = splitter->found.count, reread_count = 0;
    struct json_member *items = arena_alloc(arena, count * sizeof *items);
    for (size_t i = 0; i < count; i++) {
        struct json_member *member = &items[i];
        *member = splitter->found.items[i];
        if (member->type == JSON_NUMBER && !member->is_integer && *member->key &&
            reread_count++ < REREAD_LIMIT)
            reread_real(splitter, json, arena, member);
    }
    *members = (struct members){items, count};
    return true;
}
