#include "common/metrics/sample_store.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/sqlite.h"

enum {
    FIRST_VALUE_PARAMETER = 5,
    TOTAL_LIMIT = 4096,               /* running totals in memory; more are set aside in the database */
    COUNTER_NAMES_LIMIT = 256 * 1024, /* bytes */
};

/* A program may have a store open for every metric at once, so each has a small cache. */
#define SET_UP                                                                                               \
    "PRAGMA cache_size = -256;"                                                                              \
    "CREATE VIEW samples AS SELECT * FROM all_samples WHERE NOT early;"
#define SET_UP_TOTALS                                                                                        \
    "CREATE TABLE subtotals(device, unit, position, name, subtotal);"                                        \
    "CREATE VIEW counter_totals AS SELECT device, unit, min(position) AS position, name, total(subtotal) "   \
    "AS total"                                                                                               \
    "  FROM subtotals GROUP BY device, unit, name"

/* This query writes another, which turns the rows of `long_form` into at most 64 columns. */
#define WRITE_PIVOT                                                                                          \
    "SELECT 'SELECT device, label' || ifnull(group_concat("                                                  \
    "    printf(', max(CASE heading WHEN %Q THEN value END) AS \"%w\"', heading, heading), ''), '')"         \
    "  || ' FROM long_form GROUP BY device, label ORDER BY min(rowid)' "                                     \
    "FROM (SELECT substr(heading, 1, 200) AS heading FROM long_form GROUP BY 1 ORDER BY min(rowid) LIMIT "   \
    "64)"

/* The running total of one of an open-ended metric's further values. */
struct counter_total {
    struct text *name;
    size_t position;
    double total;
};

struct sample_store {
    const struct metric *metric;
    sqlite3 *db;
    sqlite3_stmt *insert, *query;
    struct map counter_totals; /* by device and unit, and by the address of the name */
    struct text_pool counter_names;
    struct arena row_texts;
};

static void sql_ratio(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    sqlite3_result_double(context,
                          safe_ratio(sqlite3_value_double(arguments[0]), sqlite3_value_double(arguments[1])));
}

static void sql_rounded(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    sqlite3_result_double(
        context, round_decimals(sqlite3_value_double(arguments[0]), sqlite3_value_int(arguments[1])));
}

/* A blob marks its value as a point in time: nothing else in a store is a blob. */
static void sql_instant(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    int64_t ns = sqlite3_value_int64(arguments[0]);
    sqlite3_result_blob(context, &ns, sizeof ns, SQLITE_TRANSIENT); /* NOLINT(performance-no-int-to-ptr) */
}

static void define_functions(struct sample_store *store)
{
    static const struct {
        const char *name;
        int argument_count;
        void (*call)(sqlite3_context *, int, sqlite3_value **);
    } functions[] = {{"ratio", 2, sql_ratio}, {"rounded", 2, sql_rounded}, {"instant", 1, sql_instant}};

    for (size_t i = 0; i < COUNT_OF(functions); i++)
        sqlite_check(store->db, sqlite3_create_function(
                                    store->db, functions[i].name, functions[i].argument_count,
                                    SQLITE_UTF8 | SQLITE_DETERMINISTIC, NULL, functions[i].call, NULL, NULL));
}

/* The caller frees the result with sqlite3_free. */
static char *finish_sql(sqlite3_str *sql)
{
    char *text = sqlite3_str_finish(sql);
    if (!text)
        die("out of memory");
    return text;
}

static void create_sample_table(struct sample_store *store)
{
    sqlite3_str *create = sqlite3_str_new(store->db), *insert = sqlite3_str_new(store->db);
    sqlite3_str_appendall(
        create, "CREATE TABLE all_samples(n INTEGER PRIMARY KEY, device, start_ns, duration_ns, early");
    sqlite3_str_appendall(insert, "INSERT INTO all_samples VALUES(NULL, ?, ?, ?, ?");
    for (const char *const *value = store->metric->values; *value; value++) {
        sqlite3_str_appendf(create, ", \"%.*s\"", (int)value_name_length(*value), *value);
        sqlite3_str_appendall(insert, ", ?");
    }
    sqlite3_str_appendall(create, ")");
    sqlite3_str_appendall(insert, ")");

    char *sql = finish_sql(create);
    sqlite_execute(store->db, sql);
    sqlite3_free(sql);
    sql = finish_sql(insert);
    store->insert = sqlite_prepare(store->db, sql);
    sqlite3_free(sql);
}

struct sample_store *store_new(const struct metric *metric)
{
    struct sample_store *store = xcalloc(1, sizeof *store);
    store->metric = metric;
    store->counter_totals = MAP_OF(struct counter_total);
    store->db = sqlite_open_scratch();
    define_functions(store);
    sqlite_execute(store->db, SET_UP);
    if (metric->open_ended)
        sqlite_execute(store->db, SET_UP_TOTALS);
    create_sample_table(store);
    return store;
}

static int bind_device(sqlite3_stmt *statement, int parameter, uint32_t device)
{
    if (device == NONE)
        return sqlite3_bind_text(statement, parameter, "host", -1, SQLITE_STATIC);
    return sqlite3_bind_int64(statement, parameter, device);
}

static int bind_cell(sqlite3_stmt *statement, int parameter, const struct cell *cell)
{
    int64_t whole;
    if (!cell)
        return sqlite3_bind_null(statement, parameter);
    if (cell->kind == CELL_TEXT)
        return sqlite3_bind_text(statement, parameter, cell->text->bytes, (int)cell->text->length,
                                 SQLITE_STATIC);
    if (cell_is_whole(cell, &whole))
        return sqlite3_bind_int64(statement, parameter, whole);
    return sqlite3_bind_double(statement, parameter, cell->real);
}

static void spill_totals(struct sample_store *store)
{
    sqlite3_stmt *insert = sqlite_prepare(store->db, "INSERT INTO subtotals VALUES(?, ?, ?, ?, ?)");
    for (size_t i = 0; i < store->counter_totals.count; i++) {
        const struct counter_total *counter = map_value_at(&store->counter_totals, i);
        uint64_t owner = map_key_at(&store->counter_totals, i)[0];
        sqlite_check(store->db, bind_device(insert, 1, (uint32_t)(owner >> 32)));
        sqlite_check(store->db, sqlite3_bind_int64(insert, 2, (uint32_t)owner));
        sqlite_check(store->db, sqlite3_bind_int64(insert, 3, (int64_t)counter->position));
        sqlite_check(store->db, sqlite3_bind_text(insert, 4, counter->name->bytes, -1, SQLITE_STATIC));
        sqlite_check(store->db, sqlite3_bind_double(insert, 5, counter->total));
        sqlite_run(insert);
    }
    sqlite3_finalize(insert);
    map_free(&store->counter_totals);
    text_pool_free(&store->counter_names);
}

static bool is_declared(const struct metric *metric, const char *name)
{
    for (const char *const *value = metric->values; *value; value++)
        if (same_value_name(*value, name))
            return true;
    return false;
}

static void total_further_values(struct sample_store *store, const struct sample *sample)
{
    const struct cell *unit_cell = sample_value(sample, store->metric->values[0]);
    int64_t unit;
    if (!unit_cell || !cell_is_whole(unit_cell, &unit))
        return;
    uint64_t owner = (uint64_t)sample->device << 32 | (uint32_t)unit;
    for (size_t i = 0; i < sample->values.count; i++) {
        const struct cell *cell = &sample->values.items[i];
        if (is_declared(store->metric, cell->name->bytes))
            continue;
        struct text *name = text_keep(&store->counter_names, cell->name);
        struct counter_total *counter = map_insert(&store->counter_totals, owner, (uintptr_t)name, NULL);
        *counter = (struct counter_total){name, i, counter->total + cell_number(cell)};
        if (store->counter_totals.count >= TOTAL_LIMIT ||
            store->counter_names.arena.total >= COUNTER_NAMES_LIMIT)
            spill_totals(store);
    }
}

void store_add(struct sample_store *store, const struct sample *sample)
{
    sqlite3_stmt *insert = store->insert;
    sqlite_check(store->db, bind_device(insert, 1, sample->device));
    sqlite_check(store->db, sqlite3_bind_int64(insert, 2, sample->start_ns));
    sqlite_check(store->db, sqlite3_bind_int64(insert, 3, sample->duration_ns));
    sqlite_check(store->db, sqlite3_bind_int(insert, 4, sample->early));
    int parameter = FIRST_VALUE_PARAMETER;
    for (const char *const *value = store->metric->values; *value; value++)
        sqlite_check(store->db, bind_cell(insert, parameter++, sample_value(sample, *value)));
    sqlite_run(insert);
    if (store->metric->open_ended)
        total_further_values(store, sample);
}

static sqlite3_stmt *prepare_pivot(struct sample_store *store, const char *select)
{
    char *fill =
        xasprintf("DROP TABLE IF EXISTS long_form; CREATE TABLE long_form(device, label, heading, value);"
                  "INSERT INTO long_form %s",
                  select);
    sqlite_execute(store->db, fill);
    free(fill);

    sqlite3_stmt *writer = sqlite_prepare(store->db, WRITE_PIVOT);
    sqlite_next_row(writer);
    sqlite3_stmt *pivot = sqlite_prepare(store->db, sqlite_column_string(writer, 0));
    sqlite3_finalize(writer);
    return pivot;
}

size_t store_query(struct sample_store *store, const struct metric_query *query)
{
    sqlite3_finalize(store->query);
    store->query = NULL;
    if (store->counter_totals.count)
        spill_totals(store);
    store->query =
        query->pivot ? prepare_pivot(store, query->select) : sqlite_prepare(store->db, query->select);
    return (size_t)sqlite3_column_count(store->query);
}

const char *store_heading(const struct sample_store *store, size_t column)
{
    const char *heading = sqlite3_column_name(store->query, (int)column);
    if (!heading)
        die("out of memory");
    return heading;
}

bool store_next_row(struct sample_store *store)
{
    arena_clear(&store->row_texts);
    return sqlite_next_row(store->query);
}

/* The column must hold a text or a blob. */
static const void *column_bytes(sqlite3_stmt *query, int column, size_t *size)
{
    const void *bytes = sqlite3_column_text(query, column);
    if (!bytes)
        die("out of memory");
    *size = (size_t)sqlite3_column_bytes(query, column);
    return bytes;
}

bool store_cell(struct sample_store *store, size_t column, struct cell *cell)
{
    int index = (int)column;
    size_t size;
    const void *bytes;
    switch (sqlite3_column_type(store->query, index)) {
    case SQLITE_INTEGER:
        *cell = (struct cell){.kind = CELL_INTEGER, .integer = sqlite3_column_int64(store->query, index)};
        return true;
    case SQLITE_FLOAT:
        *cell = (struct cell){.kind = CELL_REAL, .real = sqlite3_column_double(store->query, index)};
        return isfinite(cell->real);
    case SQLITE_TEXT:
        bytes = column_bytes(store->query, index, &size);
        *cell = (struct cell){.kind = CELL_TEXT, .text = text_new(&store->row_texts, bytes, size)};
        return true;
    case SQLITE_BLOB:
        bytes = column_bytes(store->query, index, &size);
        *cell = (struct cell){.kind = CELL_TIME};
        memcpy(&cell->integer, bytes, MIN(size, sizeof cell->integer));
        return true;
    default:
        return false;
    }
}

void store_free(struct sample_store *store)
{
    if (!store)
        return;
    sqlite3_finalize(store->insert);
    sqlite3_finalize(store->query);
    sqlite3_close(store->db);
    map_free(&store->counter_totals);
    text_pool_free(&store->counter_names);
    arena_free(&store->row_texts);
    free(store);
}
