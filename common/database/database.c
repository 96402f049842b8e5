/* Rows gather in batches. Once a table is large, they are stored as whole pages if they can be. */
#include "common/database/database.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/base/files.h"
#include "common/base/sqlite.h"
#include "common/database/insert.h"
#include "common/database/pages.h"

struct table {
    struct db_table rows; /* first, so that one pointer serves as both */
    struct database *database;
    char *name, *columns, *create_index;
    bool is_required;
    sqlite3_stmt *insert; /* NULL until the table is in the file */
    struct pages *pages;  /* or NULL if rows go through `insert` */
};

struct database {
    char *path;
    ARRAY(struct table *) tables;
    int fd;
    sqlite3 *sqlite;
};

static void check(const struct database *database, int status)
{
    struct failure failure;
    if (status != SQLITE_OK) {
        sqlite_failure(database->sqlite, &failure);
        die("%s: %s", database->path, failure.reason);
    }
}

static void execute(const struct database *database, const char *sql)
{
    check(database, sqlite3_exec(database->sqlite, sql, NULL, NULL, NULL));
}

/* Writing pages ends the transaction. Most of the time more pages follow, so the next one begins on demand.
 */
static void ensure_transaction(const struct database *database)
{
    if (sqlite3_get_autocommit(database->sqlite))
        execute(database, "BEGIN");
}

/* Tables. */

static void create_table(struct table *table)
{
    struct database *database = table->database;
    char *create = xasprintf("CREATE TABLE %s (%s)", table->name, table->columns);
    ensure_transaction(database);
    execute(database, create);
    free(create);
    if (table->create_index)
        execute(database, table->create_index);
    check(database, insert_prepare(database->sqlite, table->name, table->rows.column_count, &table->insert));
}

static void finish_pages(struct table *table)
{
    struct failure failure;
    if (!pages_finish(table->pages, &failure))
        die("%s: %s", table->database->path, failure.reason);
    table->pages = NULL;
}

static void store_batch(struct table *table, bool is_last)
{
    struct database *database = table->database;
    if (!table->insert) {
        create_table(table);
        if (!is_last)
            table->pages = pages_begin(database->sqlite, database->fd, table->name, &table->rows);
    }
    struct batch_cursor rest = batch_start(&table->rows);
    if (table->pages) {
        rest = pages_add(table->pages, &table->rows);
        if (rest.row != table->rows.row || is_last)
            finish_pages(table);
    }
    if (rest.row != table->rows.row) {
        ensure_transaction(database);
        check(database, insert_rows(table->insert, &table->rows, rest));
    }
    batch_clear(&table->rows);
}

void db_store_batch(struct db_table *table)
{
    store_batch((struct table *)table, false);
}

void db_named_values(struct db_table *table, int64_t key, const int64_t *names, const double *values,
                     size_t count)
{
    if (batch_add_named_values(table, key, names, values, count))
        return;
    for (size_t i = 0; i < count; i++) {
        if (names[i] < 0)
            continue;
        db_integer(table, key);
        db_integer(table, names[i]);
        db_real(table, values[i]);
        db_end_row(table);
    }
}

struct db_table *database_table(struct database *database, const char *name, const char *columns)
{
    for (size_t i = 0; i < database->tables.count; i++)
        if (strcmp(database->tables.items[i]->name, name) == 0)
            return &database->tables.items[i]->rows;

    struct table *table = xmalloc(sizeof *table);
    *table = (struct table){.database = database, .name = xstrdup(name), .columns = xstrdup(columns)};
    batch_init(&table->rows, columns);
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

static void free_table(struct table *table)
{
    sqlite3_finalize(table->insert);
    batch_free(&table->rows);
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
                      "PRAGMA mmap_size = 0");
    return database;
}

void database_close(struct database *database)
{
    for (size_t i = 0; i < database->tables.count; i++) {
        struct table *table = database->tables.items[i];
        if (table->is_required || table->insert || table->rows.row != table->rows.rows)
            store_batch(table, true);
    }
    for (size_t i = 0; i < database->tables.count; i++)
        free_table(database->tables.items[i]);
    if (!sqlite3_get_autocommit(database->sqlite))
        execute(database, "COMMIT");
    check(database, sqlite3_close(database->sqlite));
    if (!release_allocated(database->fd) || close(database->fd) != 0)
        die_errno("%s", database->path);
    free(database->tables.items);
    free(database->path);
    free(database);
}
