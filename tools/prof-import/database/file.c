#include "tools/prof-import/database/file.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/sqlite.h"

enum { CELL_LIMIT = 24, LISTED_TABLE_LIMIT = 200 };
/* No row takes fewer bytes. A file that gives more rows than it has room for uses a page twice. */
enum { LEAST_ROW_SIZE = 4 };
/* SQLite's header has big-endian numbers. The count of pages holds if the two counts of changes are equal. */
enum { PAGE_SIZE_AT = 16, CHANGES_AT = 24, PAGES_AT = 28, CHANGES_SEEN_AT = 92, HEADER_SIZE = 100 };

static uint64_t big_endian(const unsigned char *bytes, size_t size)
{
    uint64_t number = 0;
    while (size--)
        number = number << 8 | *bytes++;
    return number;
}

/* SQLite calls a truncated file malformed, and reads a cut in the last page as zeros. */
static bool check_length(struct database_file *file)
{
    unsigned char header[HEADER_SIZE] = {0};
    int fd = open(file->import->path, O_RDONLY | O_CLOEXEC);
    bool is_read = fd >= 0 && read(fd, header, sizeof header) >= 0;
    if (!is_read)
        import_fail(file->import, "%s", strerror(errno));
    if (fd >= 0)
        close(fd);
    uint64_t page_size = big_endian(header + PAGE_SIZE_AT, 2), whole = HEADER_SIZE;
    if (memcmp(header + CHANGES_AT, header + CHANGES_SEEN_AT, 4) == 0)
        whole = MAX(whole, big_endian(header + PAGES_AT, 4) * (page_size == 1 ? 1 << 16 : page_size));
    if (is_read && file->bytes < whole)
        import_fail(file->import,
                    "the database is truncated: it has %" PRIu64 " of its %" PRIu64 " bytes; copy it again",
                    file->bytes, whole);
    return !file->import->failed;
}

static uint64_t size_of(const char *path, const char *suffix)
{
    struct stat status;
    char *name = xasprintf("%s%s", path, suffix);
    uint64_t size = stat(name, &status) == 0 ? (uint64_t)status.st_size : 0;
    free(name);
    return size;
}

/*
 * Even to read, SQLite makes files beside a database in WAL mode. It makes none for an immutable one, but
 * then it ignores a log. To read a log without them, it needs to take no locks and believe that it holds them
 * all.
 */
static char *uri_of(const char *real_path, bool has_log)
{
    sqlite3_str *uri = sqlite3_str_new(NULL);
    sqlite3_str_appendall(uri, "file:");
    for (const char *next = real_path; *next; next++)
        sqlite3_str_appendf(uri, strchr("%?#", *next) ? "%%%02X" : "%c", *next);
    sqlite3_str_appendall(uri, has_log ? "?vfs=unix-none" : "?immutable=1");
    char *text = sqlite3_str_finish(uri);
    if (!text)
        die("out of memory");
    return text;
}

bool file_open(struct database_file *file, struct import *import)
{
    *file = (struct database_file){.import = import};
    char *path = realpath(import->path, NULL);
    if (!path)
        return import_fail(import, "%s", strerror(errno));
    uint64_t log_bytes = size_of(path, "-wal") + size_of(path, "-journal");
    file->bytes = size_of(path, "") + log_bytes;
    char *uri = uri_of(path, log_bytes > 0);
    if (check_length(file) &&
        file_check(file,
                   sqlite3_open_v2(uri, &file->db,
                                   SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, NULL))) {
        sqlite3_limit(file->db, SQLITE_LIMIT_LENGTH, TEXT_LIMIT);
        sqlite3_db_config(file->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
        file_check(file, sqlite3_exec(file->db,
                                      "PRAGMA locking_mode = EXCLUSIVE; PRAGMA trusted_schema = OFF; "
                                      "PRAGMA cell_size_check = ON; PRAGMA cache_size = -2000; "
                                      "PRAGMA temp_store = FILE; BEGIN",
                                      NULL, NULL, NULL));
    }
    sqlite3_free(uri);
    free(path);
    return !import->failed;
}

void file_close(struct database_file *file)
{
    sqlite3_close(file->db);
}

bool file_check(struct database_file *file, int status)
{
    if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE)
        return true;
    struct failure failure;
    sqlite_failure(file->db, &failure);
    if (status == SQLITE_CORRUPT || status == SQLITE_NOTADB)
        return import_fail(file->import, "the database is corrupt (%s); copy or export it again",
                           failure.reason);
    if (status == SQLITE_TOOBIG)
        return import_fail(file->import, "it has a value of more than 1 MB, which is the limit");
    if (sqlite3_extended_errcode(file->db) == SQLITE_READONLY_ROLLBACK)
        return import_fail(file->import,
                           "its journal shows that a change to it is unfinished; open it once with "
                           "sqlite3 when no program is writing it");
    return import_fail(file->import, "%s", failure.reason);
}

/* Returns NULL after a failure. Other functions take that as a query without rows. */
static sqlite3_stmt *prepare(struct database_file *file, char *sql)
{
    sqlite3_stmt *query = NULL;
    if (!sql)
        die("out of memory");
    if (!file->import->failed)
        file_check(file, sqlite3_prepare_v2(file->db, sql, -1, &query, NULL));
    sqlite3_free(sql);
    return query;
}

static bool next_row(struct database_file *file, sqlite3_stmt *query)
{
    int status = query ? sqlite3_step(query) : SQLITE_DONE;
    return file_check(file, status) && status == SQLITE_ROW;
}

bool file_has_table(struct database_file *file, const char *table)
{
    sqlite3_stmt *query =
        prepare(file, sqlite3_mprintf("SELECT sql LIKE 'CREATE TABLE%%' FROM sqlite_master "
                                      "WHERE name = %Q COLLATE NOCASE AND type <> 'trigger'",
                                      table));
    bool exists = next_row(file, query);
    if (exists && !sqlite3_column_int(query, 0))
        exists = import_fail(file->import, "%s is no plain table, and a view or the like could run any query",
                             table);
    sqlite3_finalize(query);
    return exists;
}

static bool is_listed(const struct prologue *prologue, const char *table)
{
    for (size_t i = 0; i < prologue->sources.count; i++)
        if (sqlite3_stricmp(prologue->sources.items[i].file->bytes, table) == 0)
            return true;
    return false;
}

/* The tables that are left out here say nothing that the others do not. */
void file_list_unread_tables(struct database_file *file)
{
    sqlite3_stmt *query = prepare(
        file, sqlite3_mprintf("SELECT name FROM sqlite_master WHERE type = 'table' AND name GLOB '[A-Z]*' "
                              "AND length(name) < 100 AND name NOT GLOB 'ENUM_*' "
                              "AND name NOT IN ('OVERLAP_ANALYSIS', 'STEP_TIME') LIMIT %d",
                              LISTED_TABLE_LIMIT));
    while (next_row(file, query))
        if (!is_listed(&file->import->prologue, sqlite_column_string(query, 0)))
            import_source(file->import, sqlite_column_string(query, 0));
    sqlite3_finalize(query);
}

struct scan {
    struct database_file *file;
    const char *table;
    struct scanned_column {
        char kind;        /* '~', '$' or 0 */
        const char *name; /* in the list that file_scan was given */
        size_t cell;
    } columns[CELL_LIMIT]; /* those that the table has */
    size_t column_count;
    const char *missing; /* the first column that it must have and lacks */
    union value row[CELL_LIMIT];
    uint64_t rows;
    bool is_rounded; /* a whole number was stored as a real that is too short for it */
    row_taker *take;
    void *context;
};

static int name_length(const char *name)
{
    return (int)strcspn(name, "| ");
}

/* The first releases of torch_npu's tables have names such as time_stamp. */
static bool is_named(const char *column, const char *name)
{
    for (const char *end = name + name_length(name);; column++, name++) {
        column += *column == '_';
        if (name == end || tolower((unsigned char)*column) != tolower((unsigned char)*name))
            return name == end && !*column;
    }
}

/* Appends to the query the table's column that has one of the names, and returns that name, or NULL. */
static const char *select_column(struct scan *scan, sqlite3_stmt *columns, const char *name, sqlite3_str *sql)
{
    for (;; name += name_length(name) + 1) {
        for (sqlite3_reset(columns); next_row(scan->file, columns);) {
            if (is_named(sqlite_column_string(columns, 1), name)) {
                sqlite3_str_appendf(sql, "%s\"%w\"", scan->column_count ? ", " : "",
                                    sqlite_column_string(columns, 1));
                return name;
            }
        }
        if (name[name_length(name)] != '|')
            return NULL;
    }
}

static union value absent_value(char kind)
{
    return kind == '$'   ? (union value){.string = ""}
           : kind == '~' ? (union value){.real = NAN}
                         : (union value){ABSENT};
}

static char *plan_scan(struct scan *scan, const char *names)
{
    sqlite3_stmt *columns =
        prepare(scan->file, sqlite3_mprintf("PRAGMA main.table_info(\"%w\")", scan->table));
    sqlite3_str *sql = sqlite3_str_new(NULL);
    sqlite3_str_appendall(sql, "SELECT take_row(");
    for (size_t cell = 0; *names; cell++, names += strcspn(names, " "), names += *names == ' ') {
        bool is_required = *names == '!';
        names += is_required;
        char kind = (char)(isalpha((unsigned char)*names) ? 0 : *names++);
        scan->row[cell] = absent_value(kind);
        const char *name = select_column(scan, columns, names, sql);
        if (name)
            scan->columns[scan->column_count++] = (struct scanned_column){kind, name, cell};
        else if (is_required && !scan->missing)
            scan->missing = names;
    }
    sqlite3_str_appendf(sql, ") FROM main.\"%w\" NOT INDEXED", scan->table);
    sqlite3_finalize(columns);
    return sqlite3_str_finish(sql);
}

/* torch_npu stores times as text. */
static bool parse_number(const char *text, char kind, union value *value)
{
    char *end;
    if (!*text || strcmp(text, "N/A") == 0) {
        *value = absent_value(kind);
        return true;
    }
    if (kind == '~') {
        value->real = strtod(text, &end);
    } else {
        value->number = strtoll(text, &end, 10);
        if (*end == '.')
            end += 1 + strspn(end + 1, "0123456789");
    }
    return !*end;
}

/* Returns false for what is no number in a column of numbers. */
static bool convert(struct scan *scan, sqlite3_value *cell, char kind, union value *value)
{
    int type = sqlite3_value_type(cell);
    if (type == SQLITE_NULL) {
        *value = absent_value(kind);
    } else if (kind == '$' || type == SQLITE_TEXT) {
        const char *text = (const char *)sqlite3_value_text(cell);
        if (kind != '$')
            return text && parse_number(text, kind, value);
        value->string = text ? text : "";
    } else if (kind == '~') {
        value->real = sqlite3_value_double(cell);
    } else {
        value->number = sqlite3_value_int64(cell);
        scan->is_rounded |=
            type == SQLITE_FLOAT && value->number >> DBL_MANT_DIG > 0 && value->number < TIME_LIMIT;
    }
    return type != SQLITE_BLOB || kind == '$';
}

/* SQLite hands rows to an aggregate function at half the cost of returning them. */
static void take_row(sqlite3_context *call, int count, sqlite3_value **cells)
{
    struct scan *scan = sqlite3_user_data(call);
    struct import *import = scan->file->import;
    for (int i = 0; i < count; i++) {
        const struct scanned_column *column = &scan->columns[i];
        if (!convert(scan, cells[i], column->kind, &scan->row[column->cell]))
            import_fail(import, "row %" PRIu64 " of %s has something other than a number as its %.*s",
                        scan->rows + 1, scan->table, name_length(column->name), column->name);
    }
    if (++scan->rows > scan->file->bytes / LEAST_ROW_SIZE)
        import_fail(import, "the database is corrupt: %s has more rows than fit in the file", scan->table);
    if (!import->failed)
        scan->take(scan->context, scan->row);
    if (import->failed)
        sqlite3_result_error_code(call, SQLITE_ABORT);
}

static void end_rows(sqlite3_context *call)
{
    sqlite3_result_null(call);
}

static bool is_essential(const char *table)
{
    return strcmp(table, "TASK") == 0 || strcmp(table, "STRING_IDS") == 0;
}

static void describe_scan(const struct scan *scan)
{
    struct import *import = scan->file->import;
    struct arena *arena = &import->texts.arena;
    struct source *source = import_source(import, scan->table);
    source->decoded = !scan->missing;
    source->lost_records = scan->file->skipped;
    source->records = scan->rows - source->lost_records;
    if (scan->missing && is_essential(scan->table))
        import_fail(import, "its table %s has no column %.*s", scan->table, name_length(scan->missing),
                    scan->missing);
    else if (scan->missing)
        source->damage = text_format(arena, "it has no column %.*s, so it is left out",
                                     name_length(scan->missing), scan->missing);
    else if (source->lost_records)
        source->damage = text_format(
            arena, "%" PRIu64 " of its rows are left out, since a time or a device is missing or impossible",
            source->lost_records);
    if (source->damage->length && !import->failed)
        warning("%s: %s: %s", import->path, scan->table, source->damage->bytes);
    if (scan->is_rounded && !import->failed)
        warning("%s: %s: its times are stored as REAL, which has rounded them to 256 ns", import->path,
                scan->table);
}

uint64_t file_scan(struct database_file *file, const char *table, const char *columns, row_taker *take,
                   void *context)
{
    if (!file_has_table(file, table))
        return 0;
    struct scan scan = {.file = file, .table = table, .take = take, .context = context};
    file->skipped = 0;
    file_check(file, sqlite3_create_function(file->db, "take_row", -1, SQLITE_UTF8, &scan, NULL, take_row,
                                             end_rows));
    sqlite3_stmt *query = prepare(file, plan_scan(&scan, columns));
    if (!scan.missing)
        next_row(file, query);
    sqlite3_finalize(query);
    describe_scan(&scan);
    return scan.rows;
}
