/*
 * Queries look a string's id up by its value, so each must be stored once however many there are. The first
 * ones are remembered in memory, and the rest in a temporary database.
 */
#include "tools/prof-db/strings.h"

#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>

enum {
    MEMORY_BUDGET = 32 << 20, /* bytes, for all databases together */
    ENTRY_OVERHEAD = 64,      /* bytes in the map, which is between half full and full */
    MEMO_ID_BITS = 40, /* the rest of a memo says whose id it is, and whether that of the quoted text */
};

struct entry {
    const char *bytes;
    int64_t id;
};

struct strings {
    struct db_table *table;
    int64_t count;
    uint64_t memo_tag;

    struct map remembered; /* by hash and length */
    struct arena arena;
    size_t memory;

    sqlite3 *overflow; /* or NULL */
    sqlite3_stmt *find, *insert;
};

static size_t memory_in_use;

struct strings *strings_new(struct database *database)
{
    static uint64_t serial;
    struct strings *strings = xmalloc(sizeof *strings);
    *strings = (struct strings){
        .table = database_table(database, "STRING_IDS", "id INTEGER PRIMARY KEY, value TEXT"),
        .memo_tag = 2 * ++serial,
        .remembered = MAP_OF(struct entry),
    };
    if (strings->memo_tag >> (64 - MEMO_ID_BITS))
        die("too many captures for one run");
    db_require(strings->table);
    return strings;
}

static int64_t store(struct strings *strings, const char *bytes, size_t length)
{
    db_integer(strings->table, strings->count);
    db_bytes(strings->table, bytes, length);
    db_end_row(strings->table);
    return strings->count++;
}

static int check(const struct strings *strings, int status)
{
    if (status != SQLITE_OK && status != SQLITE_ROW && status != SQLITE_DONE)
        die("the temporary database of strings: %s (TMPDIR names another place)",
            sqlite3_errmsg(strings->overflow));
    return status;
}

static void open_overflow(struct strings *strings)
{
    check(strings, sqlite3_open_v2("", &strings->overflow,
                                   SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, NULL));
    check(strings, sqlite3_exec(strings->overflow,
                                "PRAGMA temp_store = FILE; PRAGMA journal_mode = OFF; BEGIN;"
                                "CREATE TABLE ids (value TEXT PRIMARY KEY, id INTEGER) WITHOUT ROWID",
                                NULL, NULL, NULL));
    check(strings, sqlite3_prepare_v2(strings->overflow, "SELECT id FROM ids WHERE value = ?", -1,
                                      &strings->find, NULL));
    check(strings,
          sqlite3_prepare_v2(strings->overflow, "INSERT INTO ids VALUES (?, ?)", -1, &strings->insert, NULL));
}

static int64_t overflow_id(struct strings *strings, const char *bytes, size_t length)
{
    if (!strings->overflow)
        open_overflow(strings);
    check(strings, sqlite3_bind_text(strings->find, 1, bytes, (int)length, SQLITE_STATIC));
    bool is_known = check(strings, sqlite3_step(strings->find)) == SQLITE_ROW;
    int64_t id = is_known ? sqlite3_column_int64(strings->find, 0) : store(strings, bytes, length);
    check(strings, sqlite3_reset(strings->find));
    if (!is_known) {
        check(strings, sqlite3_bind_text(strings->insert, 1, bytes, (int)length, SQLITE_STATIC));
        check(strings, sqlite3_bind_int64(strings->insert, 2, id));
        check(strings, sqlite3_step(strings->insert));
        check(strings, sqlite3_reset(strings->insert));
    }
    return id;
}

static int64_t bytes_id(struct strings *strings, const char *bytes, size_t length)
{
    uint64_t hash = hash_bytes(bytes, length);
    const struct entry *known = map_find(&strings->remembered, hash, length);
    if (known && memcmp(known->bytes, bytes, length) == 0)
        return known->id;
    if (known || strings->overflow || memory_in_use > MEMORY_BUDGET)
        return overflow_id(strings, bytes, length);

    strings->memory += ENTRY_OVERHEAD + length;
    memory_in_use += ENTRY_OVERHEAD + length;
    struct entry entry = {memcpy(arena_alloc(&strings->arena, length + 1), bytes, length),
                          store(strings, bytes, length)};
    *(struct entry *)map_insert(&strings->remembered, hash, length, NULL) = entry;
    return entry.id;
}

int64_t string_id(struct strings *strings, const char *string)
{
    return bytes_id(strings, string, strlen(string));
}

static int64_t id_in_memo(const struct text *text)
{
    return (int64_t)(text->memo & ((UINT64_C(1) << MEMO_ID_BITS) - 1));
}

int64_t text_id(struct strings *strings, struct text *text)
{
    if (text->memo >> MEMO_ID_BITS != strings->memo_tag)
        text->memo =
            strings->memo_tag << MEMO_ID_BITS | (uint64_t)bytes_id(strings, text->bytes, text->length);
    return id_in_memo(text);
}

int64_t quoted_text_id(struct strings *strings, struct text *text)
{
    uint64_t tag = strings->memo_tag + 1;
    if (text->memo >> MEMO_ID_BITS != tag) {
        size_t length = (size_t)text->length + 2;
        char *quoted = xmalloc(length);
        quoted[0] = quoted[length - 1] = '"';
        memcpy(quoted + 1, text->bytes, text->length);
        text->memo = tag << MEMO_ID_BITS | (uint64_t)bytes_id(strings, quoted, length);
        free(quoted);
    }
    return id_in_memo(text);
}

void strings_free(struct strings *strings)
{
    sqlite3_finalize(strings->find);
    sqlite3_finalize(strings->insert);
    sqlite3_close(strings->overflow);
    memory_in_use -= strings->memory;
    map_free(&strings->remembered);
    arena_free(&strings->arena);
    free(strings);
}
