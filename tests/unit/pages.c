/* The same rows, encoded in batches and bound to a plain INSERT, must be the same table. */
#include "common/database/pages.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#include "common/base/sqlite.h"
#include "common/database/insert.h"
#include "tests/unit/check.h"

#define COLUMNS "i INTEGER, n NUMERIC, r REAL, t TEXT, b, k INTEGER PRIMARY KEY"
enum { INTEGERS, NUMBERS, REALS, TEXTS, ANYTHING, KEY, WIDTH };
enum { SMALL_PAGE = 512, LARGE_PAGE = 65536 };

static const char path[] = "pages.db";
static sqlite3 *db;
static int fd;
static const char *indexed; /* the columns of an index on `paged`, or NULL */
static char letters[LARGE_PAGE];
static uint64_t seed;

static uint64_t next_random(void)
{
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return seed ^ seed >> 32;
}

static int64_t answer(const char *sql)
{
    sqlite3_stmt *query = sqlite_prepare(db, sql);
    int64_t value = sqlite_next_row(query) ? sqlite3_column_int64(query, 0) : -1;
    sqlite3_finalize(query);
    return value;
}

static bool is_sound(void)
{
    return answer("SELECT group_concat(integrity_check) = 'ok' FROM pragma_integrity_check") == 1;
}

static void open_tables(int page_size)
{
    fd = open(path, O_RDWR | O_CREAT | O_TRUNC, 0600);
    CHECK_INT(sqlite3_open(path, &db), SQLITE_OK);
    char *sql = xasprintf("PRAGMA page_size = %d; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN;"
                          "CREATE TABLE paged (" COLUMNS "); CREATE TABLE inserted (" COLUMNS ")",
                          page_size);
    sqlite_execute(db, sql);
    free(sql);
    if (indexed) {
        sqlite_execute(db, sql = xasprintf("CREATE INDEX by_value ON paged (%s)", indexed));
        free(sql);
    }
}

static void close_tables(void)
{
    sqlite3_close(db);
    close(fd);
    unlink(path);
}

/* The reference, for which SQLite does all conversions. */
static void insert_plainly(const struct db_cell *cell, const struct db_cell *end)
{
    sqlite3_stmt *statement = sqlite_prepare(db, "INSERT INTO inserted VALUES (?, ?, ?, ?, ?, ?)");
    for (int column = 1; cell != end; cell++, column = column % WIDTH + 1) {
        if (cell->type == DB_INTEGER)
            sqlite3_bind_int64(statement, column, cell->integer);
        else if (cell->type == DB_REAL)
            sqlite3_bind_double(statement, column, cell->real);
        else if (cell->type == DB_TEXT)
            sqlite3_bind_text(statement, column, cell->text, (int)cell->length, SQLITE_STATIC);
        else
            sqlite3_bind_null(statement, column);
        if (column == WIDTH)
            sqlite_run(statement);
    }
    sqlite3_finalize(statement);
}

/* Replaces the batch's rows with as many as it takes, and returns the first of the others. */
static const struct db_cell *fill(struct db_table *batch, const struct db_cell *cell,
                                  const struct db_cell *end)
{
    batch_clear(batch);
    while (cell != end) {
        for (int column = 0; column < WIDTH; column++, cell++) {
            if (cell->type == DB_INTEGER)
                db_integer(batch, cell->integer);
            else if (cell->type == DB_REAL)
                db_real(batch, cell->real);
            else if (cell->type == DB_TEXT)
                db_bytes(batch, cell->text, cell->length);
            else
                db_null(batch);
        }
        if (batch_end_row(batch))
            break;
    }
    return cell;
}

static void ensure_transaction(void)
{
    if (sqlite3_get_autocommit(db))
        sqlite_execute(db, "BEGIN");
}

static void finish(struct pages **pages)
{
    struct failure failure;
    CHECK(!*pages || pages_finish(*pages, &failure));
    *pages = NULL;
}

/* Returns how many rows the pages took. SQLite's pages come between theirs. */
static size_t write_both_ways(const struct db_cell *rows, const struct db_cell *end)
{
    struct db_table batch;
    batch_init(&batch, COLUMNS);
    struct pages *pages = pages_begin(db, fd, "paged", &batch);
    sqlite3_stmt *insert;
    CHECK_INT(insert_prepare(db, "paged", WIDTH, &insert), SQLITE_OK);
    size_t taken = 0;
    for (const struct db_cell *stop; rows != end; rows = stop) {
        stop = fill(&batch, rows, end);
        struct batch_cursor rest = pages ? pages_add(pages, &batch) : batch_start(&batch);
        taken += (size_t)(rest.row - batch.rows);
        if (rest.row != batch.row)
            finish(&pages);
        ensure_transaction();
        CHECK_INT(insert_rows(insert, &batch, rest), SQLITE_OK);
        insert_plainly(rows, stop);
    }
    finish(&pages);
    sqlite3_finalize(insert);
    batch_free(&batch);
    return taken;
}

/* EXCEPT takes 1 and 1.0 for equal, so the types are compared too. */
static void check_equal_and_sound(void)
{
#define TYPED "SELECT *, typeof(i), typeof(n), typeof(r), typeof(t), typeof(b) FROM "
    CHECK_INT(answer("SELECT count(*) FROM (" TYPED "inserted EXCEPT " TYPED "paged)"), 0);
    CHECK_INT(answer("SELECT count(*) FROM paged"), answer("SELECT count(*) FROM inserted"));
    CHECK_INT(
        answer("SELECT count(*) FROM inserted WHERE NOT EXISTS (SELECT 1 FROM paged WHERE k = inserted.k)"),
        0);
    CHECK(is_sound());
}

/* Returns how many rows the pages took. */
static size_t compare(int page_size, struct db_cell *rows, size_t count)
{
    open_tables(page_size);
    size_t taken = write_both_ways(rows, rows + count * WIDTH);
    check_equal_and_sound();
    ensure_transaction();
    /* MindStudio Insight does such things. */
    sqlite_execute(db,
                   "ALTER TABLE paged ADD depth; UPDATE paged SET depth = k, t = t || 'longer' WHERE k % 2;"
                   "DELETE FROM paged WHERE k % 3 = 0; COMMIT");
    CHECK(is_sound());
    close_tables();
    return taken;
}

static struct db_cell text_cell(size_t length)
{
    return (struct db_cell){.type = DB_TEXT, .length = (uint32_t)length, .text = letters};
}

static struct db_cell random_cell(bool may_be_real)
{
    static const double reals[] = {0.0,           -0.0,   1.0,   0.5,      0x1p63, -0x1p63,
                                   0x1p63 - 1024, 0x1p53, 1e300, INFINITY, NAN};
    uint64_t choice = next_random() % 6;
    int64_t number = (int64_t)next_random() >> next_random() % 64;
    int64_t edge = (int64_t)((UINT64_C(1) << next_random() % 64) - next_random() % 2);
    if (choice == 0)
        return (struct db_cell){.type = DB_NULL};
    if (choice == 1)
        return text_cell(next_random() % 70);
    if (choice == 2 && may_be_real)
        return (struct db_cell){.type = DB_REAL, .real = reals[next_random() % COUNT_OF(reals)]};
    if (choice == 3 && may_be_real)
        return (struct db_cell){.type = DB_REAL, .real = (double)number / 4};
    return (struct db_cell){.type = DB_INTEGER, .integer = choice == 4 ? number : number < 0 ? ~edge : edge};
}

/* Rows with one text each, and keys that SQLite chooses. */
static struct db_cell *plain_rows(size_t count, size_t length)
{
    struct db_cell *rows = xcalloc(count * WIDTH + 1, sizeof *rows);
    for (size_t i = 0; i < count * WIDTH; i++)
        rows[i] = i % WIDTH == TEXTS ? text_cell(length) : (struct db_cell){.type = DB_NULL};
    return rows;
}

static void random_values_keep_their_types(void)
{
    enum { COUNT = 12000 };
    for (uint64_t round = 1; round <= 3; round++) {
        seed = round;
        struct db_cell *rows = plain_rows(COUNT, 0);
        for (int64_t i = 0; i < COUNT; i++) {
            struct db_cell *row = &rows[i * WIDTH];
            for (size_t column = 0; column < KEY; column++)
                row[column] = random_cell(column != TEXTS);
            if (i % 3 == 0)
                row[KEY] = (struct db_cell){.type = DB_INTEGER, .integer = i * i * i * i};
        }
        CHECK_UINT(compare(round == 1 ? SMALL_PAGE : round == 2 ? 16384 : LARGE_PAGE, rows, COUNT), COUNT);
        /* After this row, all have to be read back for INSERT. */
        rows[KEY].integer = -1;
        CHECK_UINT(compare(SMALL_PAGE, rows, COUNT), 0);
        free(rows);
    }
}

/* Two of these rows fill a small page, a parent has up to 35 children, and the buffer holds 256 pages. */
static void every_size_around_a_page_or_level(void)
{
    static const size_t leaves[] = {1, 2, 35, 70, 256, (size_t)35 * 35};
    for (size_t i = 0; i < COUNT_OF(leaves); i++) {
        for (size_t count = 2 * leaves[i] - 2; count <= 2 * leaves[i] + 3; count++) {
            struct db_cell *rows = plain_rows(count, 200);
            CHECK_UINT(compare(SMALL_PAGE, rows, count), count);
            free(rows);
        }
    }
}

/* The record has 8 bytes of header, and overflows a small page from 478 bytes on. */
static void every_length_around_an_overflow(void)
{
    for (size_t length = 230; length <= 480; length += length == 250 ? 210 : 1) {
        struct db_cell *rows = plain_rows(5, length);
        CHECK_UINT(compare(SMALL_PAGE, rows, 5), length + 8 <= 477 ? 5 : 0);
        free(rows);
    }
}

static void other_rows_are_left_to_sqlite(void)
{
    const struct {
        size_t column;
        struct db_cell cell;
    } others[] = {
        {KEY, {.type = DB_INTEGER, .integer = 0}},
        {KEY, {.type = DB_INTEGER, .integer = -7}},
        {KEY, {.type = DB_INTEGER, .integer = INT64_C(1) << 60}},
        {KEY, {.type = DB_REAL, .real = 5000}},
        {TEXTS, {.type = DB_REAL, .real = 0.1}},
        {TEXTS, text_cell(5000)},
        {NUMBERS, {.type = DB_TEXT, .length = 3, .text = " 12"}},
        {REALS, {.type = DB_TEXT, .length = 4, .text = "-1e3"}},
    };
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        struct db_cell *rows = plain_rows(300, 20);
        rows[(size_t)200 * WIDTH + others[i].column] = others[i].cell;
        CHECK_UINT(compare(SMALL_PAGE, rows, 300), 200);
        free(rows);
    }
}

/* The integrity check compares an index with its table. A small page has about 20 entries, and 13 children.
 */
static void an_index_of_integers_is_filled_too(void)
{
    for (size_t count = 0; count < 9000; count += count < 90 ? 1 : count / 7) {
        seed = count;
        struct db_cell *rows = plain_rows(count + 1, 3);
        for (size_t i = 0; i < count; i++) {
            rows[i * WIDTH + INTEGERS] = (struct db_cell){
                .type = DB_INTEGER, .integer = (int64_t)next_random() >> (count % 2 ? 60 : 0)};
            rows[i * WIDTH + NUMBERS] = (struct db_cell){
                .type = DB_INTEGER, .integer = (int64_t)next_random() >> (count % 3 ? 0 : 62)};
        }
        /* One more row has NULL there, and is left to SQLite. */
        indexed = count % 5 ? "i, n" : "n";
        CHECK_UINT(compare(SMALL_PAGE, rows, count + (count % 4 == 0)), count);
        free(rows);
    }
    indexed = NULL;
}

static void constraints_are_left_to_sqlite(void)
{
    open_tables(SMALL_PAGE);
    sqlite_execute(db, "CREATE TABLE a (x TEXT PRIMARY KEY); CREATE TABLE b (x, y NOT NULL);"
                       "CREATE TABLE c (x CHECK (x)); CREATE TABLE d (x INT PRIMARY KEY);"
                       "CREATE TABLE e (x TEXT); CREATE INDEX e1 ON e (x);"
                       "CREATE TABLE f (x INT); CREATE INDEX f1 ON f (x DESC);"
                       "CREATE TABLE g (x INT); CREATE INDEX g1 ON g (x); CREATE INDEX g2 ON g (x);"
                       "CREATE TABLE h (x INT, y INT, z INT); CREATE INDEX h1 ON h (x, y, z);"
                       "CREATE TABLE i (x INT); CREATE INDEX i1 ON i (x + 1);"
                       "CREATE TABLE j (x INTEGER PRIMARY KEY) WITHOUT ROWID");
    struct db_table batch;
    for (char name[] = "a"; name[0] <= 'j'; name[0]++) {
        batch_init(&batch, name[0] == 'e' ? "x TEXT" : "x INT, y INT, z INT");
        CHECK(!pages_begin(db, fd, name, &batch));
        batch_free(&batch);
    }
    close_tables();
}

static bool add_large_rows(size_t count, struct failure *failure)
{
    struct db_cell *rows = plain_rows(count, LARGE_PAGE / 2);
    struct db_table batch;
    batch_init(&batch, COLUMNS);
    struct pages *pages = pages_begin(db, fd, "paged", &batch);
    for (const struct db_cell *cell = rows, *end = rows + count * WIDTH; cell != end;) {
        cell = fill(&batch, cell, end);
        pages_add(pages, &batch);
    }
    batch_free(&batch);
    free(rows);
    return pages_finish(pages, failure);
}

static void the_page_at_one_gibibyte_stays_unused(void)
{
    enum { COUNT = (1 << 30) / LARGE_PAGE + 40 };
    struct failure failure;
    open_tables(LARGE_PAGE);
    CHECK(add_large_rows(COUNT, &failure));
    CHECK_INT(answer("SELECT count(*) FROM paged"), COUNT);
    CHECK(is_sound());
    close_tables();
}

static void a_full_disk_is_a_failure(void)
{
    struct rlimit before;
    struct failure failure;
    open_tables(LARGE_PAGE);
    signal(SIGXFSZ, SIG_IGN);
    CHECK(getrlimit(RLIMIT_FSIZE, &before) == 0);
    CHECK(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1500000, before.rlim_max}) == 0);
    CHECK(!add_large_rows(100, &failure));
    CHECK(setrlimit(RLIMIT_FSIZE, &before) == 0);
    CHECK_STRING(failure.reason, "cannot write: File too large");
    close_tables();
}

int main(void)
{
    memset(letters, 'x', sizeof letters);
    RUN(random_values_keep_their_types);
    RUN(every_size_around_a_page_or_level);
    RUN(every_length_around_an_overflow);
    RUN(other_rows_are_left_to_sqlite);
    RUN(an_index_of_integers_is_filled_too);
    RUN(constraints_are_left_to_sqlite);
    RUN(the_page_at_one_gibibyte_stays_unused);
    RUN(a_full_disk_is_a_failure);
    return check_status();
}
