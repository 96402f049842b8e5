#include "tools/prof-import/database/strings.h"

#include <inttypes.h>
#include <stdlib.h>

#include "common/base/sqlite.h"
#include "tools/prof-import/result/kernels.h"

enum { CACHE_BYTES = 6 << 20, NAME_COUNT_LIMIT = 1 << 10, NAME_LENGTH_LIMIT = 128 };

struct cached_string {
    struct text *text, *unquoted;
};

struct strings {
    struct database_file *file;
    sqlite3 *copy; /* or NULL */
    sqlite3_stmt *lookup, *insert;
    struct map cache; /* struct cached_string, by id */
    struct arena arena;
    bool lacks_some;
};

/* Only a table whose rowid is its id can be searched quickly. SQLite makes an index for any other key. */
static bool is_keyed_by_id(struct database_file *file)
{
    sqlite3_stmt *query = NULL;
    bool is_keyed =
        sqlite3_prepare_v2(
            file->db,
            "SELECT (SELECT group_concat(name) FROM pragma_table_info('STRING_IDS') WHERE pk) = 'id' "
            "AND EXISTS (SELECT 1 FROM pragma_table_info('STRING_IDS') WHERE name = 'value') "
            "AND NOT EXISTS (SELECT 1 FROM pragma_index_list('STRING_IDS') WHERE origin = 'pk') "
            "AND NOT EXISTS (SELECT 1 FROM sqlite_master WHERE name LIKE 'pragma%')",
            -1, &query, NULL) == SQLITE_OK &&
        sqlite3_step(query) == SQLITE_ROW && sqlite3_column_int(query, 0);
    sqlite3_finalize(query);
    return is_keyed;
}

static void copy_string(void *context, const union value *row)
{
    struct strings *strings = context;
    if (!strings->copy)
        return;
    sqlite_check(strings->copy, sqlite3_bind_int64(strings->insert, 1, row[0].number));
    sqlite_check(strings->copy, sqlite3_bind_text(strings->insert, 2, row[1].string, -1, SQLITE_STATIC));
    sqlite_run(strings->insert);
}

struct strings *strings_open(struct database_file *file)
{
    struct strings *strings = xmalloc(sizeof *strings);
    *strings = (struct strings){.file = file, .cache = MAP_OF(struct cached_string)};
    if (!is_keyed_by_id(file)) {
        strings->copy = sqlite_open_scratch();
        sqlite_execute(strings->copy, "CREATE TABLE STRING_IDS (id INTEGER PRIMARY KEY, value TEXT)");
        strings->insert = sqlite_prepare(strings->copy, "INSERT OR IGNORE INTO STRING_IDS VALUES (?, ?)");
    }
    /* Damage must show now, while the database can still be left out. */
    file_scan(file, "STRING_IDS", "!id !$value", copy_string, strings);
    file_check(file, sqlite3_prepare_v2(strings->copy ? strings->copy : file->db,
                                        "SELECT value FROM STRING_IDS NOT INDEXED WHERE id = ?", -1,
                                        &strings->lookup, NULL));
    return strings;
}

static struct text *look_up(struct strings *strings, string_id id)
{
    if (strings->file->import->failed)
        return &empty_text;
    sqlite3_bind_int64(strings->lookup, 1, id);
    int status = sqlite3_step(strings->lookup);
    const char *value = status == SQLITE_ROW ? (const char *)sqlite3_column_text(strings->lookup, 0) : NULL;
    struct text *text = text_new(&strings->arena, value ? value : "", value ? strlen(value) : 0);
    strings->lacks_some |= status == SQLITE_DONE;
    if (strings->copy)
        sqlite_check(strings->copy, status);
    file_check(strings->file, status);
    sqlite3_reset(strings->lookup);
    return text;
}

static struct cached_string *cached(struct strings *strings, string_id id)
{
    struct cached_string *entry = map_find(&strings->cache, id, 0);
    if (!entry) {
        entry = map_insert(&strings->cache, id, 0, NULL);
        entry->text = look_up(strings, id);
    }
    return entry;
}

struct text *string_of(struct strings *strings, string_id id)
{
    return id == NONE ? &empty_text : cached(strings, id)->text;
}

struct text *known_string_of(struct strings *strings, string_id id)
{
    struct text *text = string_of(strings, id);
    return text_is(text, "N/A") ? &empty_text : text;
}

struct text *shapes_of(struct strings *strings, string_id id, bool has_tensors)
{
    if (id == NONE)
        return &empty_text;
    struct cached_string *entry = cached(strings, id);
    if (!entry->unquoted)
        entry->unquoted = unquoted_shapes(&strings->arena, entry->text);
    return has_tensors || !text_is(entry->text, "N/A") ? entry->unquoted : &empty_text;
}

void strings_trim(struct strings *strings)
{
    if (strings->arena.total > CACHE_BYTES) {
        map_free(&strings->cache);
        arena_clear(&strings->arena);
    }
}

void strings_close(struct strings *strings)
{
    if (strings->lacks_some && !strings->file->import->failed)
        warning("%s: STRING_IDS lacks some of the texts that other tables refer to, so those are unknown",
                strings->file->import->path);
    sqlite3_finalize(strings->lookup);
    sqlite3_finalize(strings->insert);
    sqlite3_close(strings->copy);
    map_free(&strings->cache);
    arena_free(&strings->arena);
    free(strings);
}

struct name_reader {
    struct text_pool *texts;
    struct map names;
};

static void take_name(void *context, const union value *row)
{
    struct name_reader *reader = context;
    if (reader->names.count < NAME_COUNT_LIMIT)
        *(struct text **)map_insert(&reader->names, (uint64_t)row[0].number, 0, NULL) =
            text_intern(reader->texts, row[1].string, strnlen(row[1].string, NAME_LENGTH_LIMIT));
}

struct map names_read(struct database_file *file, const char *table)
{
    struct name_reader reader = {&file->import->texts, MAP_OF(struct text *)};
    file_scan(file, table, "!id !$name", take_name, &reader);
    return reader.names;
}

struct text *name_of(const struct map *names, int64_t number)
{
    struct text *const *name = map_find(names, (uint64_t)number, 0);
    return name ? *name : NULL;
}

struct text *name_or_string(struct strings *strings, const struct map *names, union value number)
{
    struct text *name = name_of(names, number.number);
    return name ? name : string_of(strings, optional(number));
}
