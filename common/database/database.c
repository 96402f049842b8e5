/* Rows gather in batches. Once a table is large, a second thread stores them, as whole pages if it can. */
#include "common/database/database.h"

#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/base/files.h"
#include "common/base/sqlite.h"
#include "common/base/worker.h"
#include "common/database/insert.h"
#include "common/database/pages.h"

enum {
    FIRST_BATCH_ROWS = 8,
    BATCH_CELLS = 4096,
    BATCH_TEXT_BYTES = 1 << 18,
    INSERTER_LIMIT = 4, /* each has a thread and a queue, and a capture may have dozens of databases */
};

static unsigned inserter_count;

struct table {
    struct db_table rows; /* first, so that one pointer serves as both */
    struct database *database;
    char *name, *columns, *create_index;
    struct db_cell *cells;
    size_t capacity; /* in rows */
    struct arena texts;
    bool is_required;

    /* Only the inserter uses these. */
    sqlite3_stmt *insert; /* NULL until the table is in the file */
    struct pages *pages;  /* or NULL if rows go through `insert` */
};

struct database {
    char *path;
    ARRAY(struct table *) tables;
    struct worker *inserter; /* or NULL; while there is one, it alone calls SQLite */

    int fd;
    sqlite3 *sqlite;
    char *_Atomic error; /* the first error, after which SQLite is not called again */
};

/* Rows on their way into the file. */
struct insertion {
    struct table *table;
    struct db_cell *cells, *end;
    struct arena texts;
    bool is_last;
};

/* Records an error instead of dying, because it may run on the inserter's thread. */
static bool check(struct database *database, int status)
{
    if (status != SQLITE_OK && !database->error) {
        struct failure failure;
        sqlite_failure(database->sqlite, &failure);
        database->error = xstrdup(failure.reason);
    }
    return !database->error;
}

static void die_if_failed(const struct database *database)
{
    const char *error = database->error;
    if (error)
        die("%s: %s", database->path, error);
}

static bool execute(struct database *database, const char *sql)
{
    return !database->error && check(database, sqlite3_exec(database->sqlite, sql, NULL, NULL, NULL));
}

static void create_table(struct table *table)
{
    struct database *database = table->database;
    char *create = xasprintf("CREATE TABLE %s (%s)", table->name, table->columns);
    if (execute(database, create) && (!table->create_index || execute(database, table->create_index)))
        check(database,
              insert_prepare(database->sqlite, table->name, table->rows.column_count, &table->insert));
    free(create);
}

static void finish_pages(struct table *table)
{
    struct failure failure;
    if (!pages_finish(table->pages, &failure) && !table->database->error)
        table->database->error = xstrdup(failure.reason);
    table->pages = NULL;
}

static void insert_rows(void *argument)
{
    struct insertion *insertion = argument;
    struct table *table = insertion->table;
    struct database *database = table->database;
    if (!table->insert) {
        create_table(table);
        if (!insertion->is_last && !database->error)
            table->pages = pages_begin(database->sqlite, database->fd, table->name);
    }
    const struct db_cell *rest = insertion->cells;
    if (table->pages) {
        rest = pages_add(table->pages, rest, insertion->end);
        if (rest != insertion->end || insertion->is_last)
            finish_pages(table);
    }
    if (!database->error)
        check(database, insert_cells(table->insert, rest, insertion->end));
    arena_free(&insertion->texts);
    free(insertion->cells);
    free(insertion);
}

/* Tables. */

static void resize_batch(struct table *table, size_t capacity, size_t used_cells)
{
    size_t width = table->rows.column_count;
    table->capacity = capacity;
    table->cells = xreallocarray(table->cells, capacity * width, sizeof *table->cells);
    table->rows.cursor = table->cells + used_cells;
    table->rows.row_end = table->rows.cursor + width;
    table->rows.limit = table->cells + capacity * width;
}

struct db_table *database_table(struct database *database, const char *name, const char *columns)
{
    for (size_t i = 0; i < database->tables.count; i++)
        if (strcmp(database->tables.items[i]->name, name) == 0)
            return &database->tables.items[i]->rows;

    struct table *table = xmalloc(sizeof *table);
    *table = (struct table){.rows = {.column_count = 1, .greatest_key = -1},
                            .database = database,
                            .name = xstrdup(name),
                            .columns = xstrdup(columns)};
    for (const char *c = columns; *c; c++)
        table->rows.column_count += *c == ',';
    assert(table->rows.column_count <= DB_COLUMN_LIMIT);
    resize_batch(table, FIRST_BATCH_ROWS, 0);
    *ARRAY_PUSH(database->tables) = table;
    return &table->rows;
}

void db_index(struct db_table *table, const char *name, const char *columns)
{
    struct table *state = (struct table *)table;
    assert(!state->create_index);
    state->create_index = xasprintf("CREATE INDEX %s ON %s (%s)", name, state->name, columns);
}

void db_require(struct db_table *table)
{
    ((struct table *)table)->is_required = true;
}

/* Hands the waiting rows over for insertion. The table has no room for cells until resize_batch. */
static void send_batch(struct table *table, bool is_last)
{
    struct insertion *insertion = xmalloc(sizeof *insertion);
    *insertion = (struct insertion){table, table->cells, table->rows.cursor, table->texts, is_last};
    table->cells = NULL;
    table->is_required = true;
    table->texts = (struct arena){0};
    if (table->database->inserter)
        worker_add(table->database->inserter, insert_rows, insertion);
    else
        insert_rows(insertion);
    die_if_failed(table->database);
}

void db_make_room(struct db_table *table)
{
    struct table *state = (struct table *)table;
    size_t used_cells = (size_t)(table->cursor - state->cells);
    if (used_cells < BATCH_CELLS && state->texts.total < BATCH_TEXT_BYTES) {
        resize_batch(state, 2 * state->capacity, used_cells);
        return;
    }
    /* Batches with very long texts must not queue up in memory, so it waits for the inserter after one. */
    bool is_bulky = state->texts.total >= 2 * BATCH_TEXT_BYTES;
    if (!state->database->inserter && inserter_count < INSERTER_LIMIT) {
        state->database->inserter = worker_new();
        inserter_count++;
    }
    send_batch(state, false);
    if (is_bulky && state->database->inserter)
        worker_await(state->database->inserter, 1);
    resize_batch(state, state->capacity, 0);
}

void db_bytes(struct db_table *table, const char *bytes, size_t length)
{
    struct table *state = (struct table *)table;
    assert(table->cursor < table->row_end && length <= INT32_MAX);
    const char *copy = memcpy(arena_alloc(&state->texts, length + 1), bytes, length);
    *table->cursor++ = (struct db_cell){.type = DB_TEXT, .length = (uint32_t)length, .text = copy};
    if (state->texts.total >= BATCH_TEXT_BYTES)
        table->limit = table->row_end;
}

void db_string(struct db_table *table, const char *string)
{
    db_bytes(table, string, strlen(string));
}

void db_text(struct db_table *table, const struct text *text)
{
    db_bytes(table, text->bytes, text->length);
}

void db_null(struct db_table *table)
{
    assert(table->cursor < table->row_end);
    *table->cursor++ = (struct db_cell){.type = DB_NULL};
}

static void free_table(struct table *table)
{
    sqlite3_finalize(table->insert);
    arena_free(&table->texts);
    free(table->cells);
    free(table->create_index);
    free(table->columns);
    free(table->name);
    free(table);
}

/* The file. */

static sqlite3_vfs *lockless;

/* SQLite's own file system must not see the greater length of paths, since its buffers are of a fixed size.
 */
static int open_lockless(sqlite3_vfs *vfs, const char *path, sqlite3_file *file, int flags, int *flags_used)
{
    (void)vfs;
    return lockless->xOpen(lockless, path, file, flags, flags_used);
}

static int keep_path(sqlite3_vfs *vfs, const char *path, int size, char *kept)
{
    (void)vfs;
    return snprintf(kept, (size_t)size, "%s", path) < size ? SQLITE_OK : SQLITE_CANTOPEN;
}

/*
 * Nobody else opens a staged file, so it needs no locks, which NFS and Lustre may refuse. Its path need not
 * be made absolute either, which SQLite does only up to 512 bytes.
 */
static const char *private_file_system(void)
{
    static sqlite3_vfs vfs;
    if (!vfs.zName) {
        lockless = sqlite3_vfs_find("unix-none");
        if (!lockless)
            die("SQLite lacks its unix-none file system");
        vfs = *lockless;
        vfs.zName = "staged";
        vfs.mxPathname = PATH_MAX;
        vfs.xOpen = open_lockless;
        vfs.xFullPathname = keep_path;
        sqlite_check(NULL, sqlite3_vfs_register(&vfs, false));
    }
    return vfs.zName;
}

struct database *database_create(const char *path)
{
    struct database *database = xcalloc(1, sizeof *database);
    database->path = xstrdup(path);
    const char *staged_path;
    database->fd = stage_file(path, &staged_path);
    /* SQLite would apply a journal that an earlier file of this name has left behind. */
    static const char *const journals[] = {"-wal", "-shm", "-journal"};
    for (size_t i = 0; i < COUNT_OF(journals); i++) {
        char *journal = xasprintf("%s%s", path, journals[i]);
        stage_removal(journal);
        free(journal);
    }

    /* Many builds of SQLite take a name that starts with "file:" for a URI. */
    char *plain_path = xasprintf("%s%s", staged_path[0] == '/' ? "" : "./", staged_path);
    int status = sqlite3_open_v2(plain_path, &database->sqlite, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX,
                                 private_file_system());
    free(plain_path);
    check(database, status);
    /*
     * Nobody sees the file before it is whole, so it needs no journal. The last three settings are what
     * btree.h requires, and a build of SQLite may have other defaults for them.
     */
    execute(database, "PRAGMA page_size = 16384; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;"
                      "PRAGMA secure_delete = OFF; PRAGMA locking_mode = NORMAL; PRAGMA auto_vacuum = NONE;"
                      "PRAGMA mmap_size = 0; BEGIN");
    die_if_failed(database);
    return database;
}

void database_close(struct database *database)
{
    for (size_t i = 0; i < database->tables.count; i++) {
        struct table *table = database->tables.items[i];
        if (table->is_required || table->rows.cursor > table->cells)
            send_batch(table, true);
    }
    if (database->inserter) {
        worker_free(database->inserter);
        inserter_count--;
    }
    for (size_t i = 0; i < database->tables.count; i++)
        free_table(database->tables.items[i]);
    if (execute(database, "COMMIT"))
        check(database, sqlite3_close(database->sqlite));
    die_if_failed(database);
    if (close(database->fd) != 0)
        die_errno("%s", database->path);
    free(database->tables.items);
    free(database->path);
    free(database);
}
