#include "tools/prof-import/database/counters.h"

#include <fnmatch.h>
#include <stdlib.h>

#include "common/base/worker.h"

/* The database has every metric for both kinds of core; op_summary has those of the units that each has. */
static const char metrics_of_absent_units[] =
    "@(aic_@(vec_*|vector_fops|ub_*_bw|ub_*_bw_vector|l0c_*_bw)|"
    "aiv_@(mac_*|mte1_*|fixpipe_*|cube_fops|l1_*_bw|l0[ab]_*_bw|l0c_*_bw_cube))";

/* Values of one task that were neighbours in the table. The minor key is their run, once that is known. */
struct pack {
    struct sort_key key;
    size_t count;
    union value
        values[]; /* reals at first, and then given numbers; a byte for each follows, which is its column */
};

/* A pack that is being filled. */
struct packer {
    struct sorter *packs;
    struct sort_key key;
    size_t count;
    union value values[COLUMN_LIMIT];
    uint8_t columns[COLUMN_LIMIT];
};

/* The second thread shares nothing with the first: it has its own connection and its own import. */
struct counter_reader {
    struct worker *worker;
    struct import import;
    struct failure failure;
    string_id names[COLUMN_LIMIT];
    size_t name_count, latest; /* `latest` is the column of the latest row */
    struct packer packer;
};

static const uint8_t *columns_of(const struct pack *pack)
{
    return (const uint8_t *)(pack->values + pack->count);
}

static void flush(struct packer *packer)
{
    size_t count = packer->count;
    if (!count)
        return;
    struct pack *pack = sorter_add(packer->packs, packer->key.major, packer->key.minor,
                                   sizeof *pack + count * (sizeof(union value) + 1));
    pack->count = count;
    memcpy(mempcpy(pack->values, packer->values, count * sizeof(union value)), packer->columns, count);
    packer->count = 0;
}

static void pack_value(struct packer *packer, uint64_t task, uint64_t run, size_t column, union value value)
{
    if (task != packer->key.major || run != packer->key.minor || packer->count == COLUMN_LIMIT) {
        flush(packer);
        packer->key = (struct sort_key){task, run};
    }
    packer->values[packer->count] = value;
    packer->columns[packer->count++] = (uint8_t)column;
}

/* A row mostly has the metric of the row before it or the next one, so the search starts there. */
static bool find_column(struct counter_reader *reader, string_id name)
{
    size_t count = reader->name_count;
    for (size_t i = 0; i < count; i++, reader->latest = reader->latest + 1 < count ? reader->latest + 1 : 0)
        if (reader->names[reader->latest] == name)
            return true;
    if (count == COLUMN_LIMIT)
        return import_fail(&reader->import, "TASK_PMU_INFO has more than %d metrics, which is the limit",
                           COLUMN_LIMIT);
    reader->names[reader->latest = reader->name_count++] = name;
    return true;
}

static void take_value(void *context, const union value *row)
{
    enum { TASK, NAME, VALUE };
    struct counter_reader *reader = context;
    if (find_column(reader, optional(row[NAME])))
        pack_value(&reader->packer, (uint64_t)row[TASK].number, 0, reader->latest, row[VALUE]);
}

static void scan_values(void *argument)
{
    struct counter_reader *reader = argument;
    struct database_file file;
    if (file_open(&file, &reader->import))
        file_scan(&file, "TASK_PMU_INFO", "!globalTaskId !name !~value", take_value, reader);
    flush(&reader->packer);
    file_close(&file);
}

struct counter_reader *counters_begin(const char *path)
{
    struct counter_reader *reader = xcalloc(1, sizeof *reader);
    import_begin(&reader->import, path, FROM_DATABASE);
    reader->import.held_failure = &reader->failure;
    reader->packer.packs = sorter_new(0);
    reader->worker = worker_new();
    worker_add(reader->worker, scan_values, reader);
    return reader;
}

static void describe_table(const struct counter_reader *reader, struct strings *strings,
                           struct import *import)
{
    if (reader->import.failed)
        import_fail(import, "%s", reader->failure.reason);
    for (size_t i = 0; i < reader->import.prologue.sources.count; i++) {
        struct source source = reader->import.prologue.sources.items[i];
        source.file = text_intern_string(&import->texts, source.file->bytes);
        source.damage = text_intern_string(&import->texts, source.damage->bytes);
        *ARRAY_PUSH(import->prologue.sources) = source;
    }
    for (size_t i = 0; i < reader->name_count; i++, strings_trim(strings)) {
        struct column column = column_named(&import->texts, string_of(strings, reader->names[i])->bytes);
        if (fnmatch(metrics_of_absent_units, column.name->bytes, FNM_EXTMATCH) == 0)
            column.heading = &empty_text;
        *ARRAY_PUSH(import->prologue.columns) = column;
    }
}

/* As in op_summary, the cube comes before the vector cores, and each begins with its time and its cycles. */
static unsigned rank_of(const struct column *column)
{
    return 3U * column->vector + (column->formula == FORMULA_TIME     ? 0
                                  : column->formula == FORMULA_CYCLES ? 1
                                                                      : 2);
}

/* Gives the new place of each column. */
static void order_columns(struct prologue *prologue, uint8_t places[COLUMN_LIMIT])
{
    struct column ordered[COLUMN_LIMIT];
    size_t count = 0;
    for (unsigned rank = 0; count < prologue->columns.count; rank++) {
        for (size_t i = 0; i < prologue->columns.count; i++) {
            if (rank_of(&prologue->columns.items[i]) == rank) {
                places[i] = (uint8_t)count;
                ordered[count++] = prologue->columns.items[i];
            }
        }
    }
    for (size_t i = 0; i < count; i++)
        prologue->columns.items[i] = ordered[i];
}

static struct sorter *number_runs(struct sorter *packs, const uint8_t places[COLUMN_LIMIT],
                                  const struct prologue *prologue)
{
    struct packer packer = {.packs = sorter_new(0)};
    uint64_t runs[COLUMN_LIMIT] = {0};
    for (const struct pack *pack; (pack = sorter_next(packs));) {
        if (pack->key.major != packer.key.major)
            memset(runs, 0, prologue->columns.count * sizeof *runs);
        for (size_t i = 0; i < pack->count; i++) {
            size_t column = places[columns_of(pack)[i]];
            union value given = {column_given(&prologue->columns.items[column], pack->values[i].real)};
            pack_value(&packer, pack->key.major, ++runs[column], column, given);
        }
    }
    flush(&packer);
    sorter_free(packs);
    return packer.packs;
}

struct sorter *counters_finish(struct counter_reader *reader, struct strings *strings, struct import *import)
{
    worker_free(reader->worker);
    describe_table(reader, strings, import);
    uint8_t places[COLUMN_LIMIT] = {0};
    order_columns(&import->prologue, places);
    struct sorter *counters = number_runs(reader->packer.packs, places, &import->prologue);
    import_free(&reader->import);
    free(reader);
    return counters;
}

bool counters_take(struct sorter *counters, uint64_t task, uint64_t run, size_t count, int64_t *given)
{
    bool found = false;
    for (const struct pack *pack;
         (pack = sorter_peek(counters)) &&
         (pack->key.major < task || (pack->key.major == task && pack->key.minor <= run));
         sorter_drop(counters)) {
        if (pack->key.major != task || pack->key.minor != run)
            continue;
        if (!found)
            memset(given, 0, count * sizeof *given);
        found = true;
        for (size_t i = 0; i < pack->count; i++)
            given[columns_of(pack)[i]] = pack->values[i].number;
    }
    return found;
}
