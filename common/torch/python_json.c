/*
 * SQLite refuses Python's three words or changes their values, depending on its release. So each passes
 * through SQLite as a string that begins with a control character, and gets its own spelling back afterwards.
 */
#include "common/torch/python_json.h"

#include <stdlib.h>

#include "common/base/files.h"
#include "common/base/sqlite.h"
#include "common/base/text.h"

#define DISGUISED(word) "\"\\u0001" word "\""

static const struct word {
    const char *plain, *disguised;
} words[] = {
    {"NaN", DISGUISED("NaN")}, {"Infinity", DISGUISED("Infinity")}, {"-Infinity", DISGUISED("-Infinity")}};

enum direction { DISGUISE, RESTORE };

static const char *spelling(const struct word *word, bool disguised)
{
    return disguised ? word->disguised : word->plain;
}

static const struct word *word_at(const char *text, bool disguised)
{
    for (const struct word *word = words; word < words + COUNT_OF(words); word++)
        if (strncmp(text, spelling(word, disguised), strlen(spelling(word, disguised))) == 0)
            return word;
    return NULL;
}

/* Returns a copy, for the caller to free, with the words outside strings replaced. Updates `*size`. */
static char *respell(const char *text, size_t *size, enum direction direction)
{
    ARRAY(char) copy = {0};
    bool in_string = false;
    bool escaped = false;
    for (const char *c = text; c < text + *size;) {
        const struct word *word = in_string ? NULL : word_at(c, direction == RESTORE);
        if (word) {
            for (const char *letter = spelling(word, direction == DISGUISE); *letter; letter++)
                *ARRAY_PUSH(copy) = *letter;
            c += strlen(spelling(word, direction == RESTORE));
        } else {
            in_string ^= *c == '"' && !escaped;
            escaped = *c == '\\' && !escaped;
            *ARRAY_PUSH(copy) = *c++;
        }
    }
    *size = copy.count;
    *ARRAY_PUSH(copy) = '\0';
    return copy.items;
}

char *python_json_load(const char *path, struct json *json, struct failure *failure)
{
    *json = (struct json){0};
    size_t size;
    char *text = read_text_file(path, TEXT_LIMIT, &size, failure);
    if (!text)
        return NULL;
    char *disguised = respell(text, &size, DISGUISE);
    bool usable = json_parse(json, disguised, size, failure) &&
                  (json->values.items[0].type == JSON_OBJECT || fail(failure, "not a JSON object"));
    free(disguised);
    if (usable)
        return text;
    free(text);
    return NULL;
}

void python_json_members(const char *text, void (*take)(void *context, const char *name, const char *value),
                         void *context)
{
    char *disguised = respell(text, &(size_t){strlen(text)}, DISGUISE);
    sqlite3 *db = sqlite_open_scratch();
    sqlite3_stmt *members = sqlite_prepare(db, "SELECT key, CASE WHEN type IN ('true', 'false') THEN type"
                                               " ELSE json_quote(value) END FROM json_each(?)");
    sqlite_check(db, sqlite3_bind_text(members, 1, disguised, -1, SQLITE_STATIC));
    while (sqlite_next_row(members)) {
        const char *value = sqlite_column_string(members, 1);
        char *restored = respell(value, &(size_t){strlen(value)}, RESTORE);
        take(context, sqlite_column_string(members, 0), restored);
        free(restored);
    }
    sqlite3_finalize(members);
    sqlite3_close(db);
    free(disguised);
}
