#include "tools/prof-import/database/counters.h"

#include <fnmatch.h>

/* The database has every metric for both kinds of core, but op_summary only those of the units that each has.
 */
static const char metrics_of_absent_units[] =
    "@(aic_@(vec_*|vector_fops|ub_*_bw|ub_*_bw_vector|l0c_*_bw)|"
    "aiv_@(mac_*|mte1_*|fixpipe_*|cube_fops|l1_*_bw|l0[ab]_*_bw|l0c_*_bw_cube))";

/* Values of one task that were neighbours in the table. The minor key is their run, once that is known. */
struct pack {
    struct sort_key key;
    size_t count;
    int64_t values[]; /* and then a byte for each, which is its column */
};

/* A pack that is being filled. */
struct packer {
    struct sorter *packs;
    struct sort_key key;
    size_t count;
    int64_t values[COLUMN_LIMIT];
    uint8_t columns[COLUMN_LIMIT];
};

struct counter_reader {
    struct import *import;
    struct strings *strings;
    string_id names[COLUMN_LIMIT]; /* of the prologue's columns */
    size_t latest;                 /* the column of the latest row */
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
                                   sizeof *pack + count * (sizeof(int64_t) + 1));
    pack->count = count;
    memcpy(mempcpy(pack->values, packer->values, count * sizeof(int64_t)), packer->columns, count);
    packer->count = 0;
}

static void pack_value(struct packer *packer, uint64_t task, uint64_t run, size_t column, int64_t value)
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
    struct import *import = reader->import;
    size_t count = import->prologue.columns.count;
    for (size_t i = 0; i < count; i++, reader->latest = reader->latest + 1 < count ? reader->latest + 1 : 0)
        if (reader->names[reader->latest] == name)
            return true;
    if (count == COLUMN_LIMIT)
        return import_fail(import, "TASK_PMU_INFO has more than %d metrics, which is the limit",
                           COLUMN_LIMIT);
    reader->names[reader->latest = count] = name;
    struct column column = column_named(&import->texts, string_of(reader->strings, name)->bytes);
    if (fnmatch(metrics_of_absent_units, column.name->bytes, FNM_EXTMATCH) == 0)
        column.heading = &empty_text;
    *ARRAY_PUSH(import->prologue.columns) = column;
    strings_trim(reader->strings);
    return true;
}

static void take_value(void *context, const union value *row)
{
    enum { TASK, NAME, VALUE };
    struct counter_reader *reader = context;
    if (find_column(reader, optional(row[NAME])))
        pack_value(&reader->packer, (uint64_t)row[TASK].number, 0, reader->latest,
                   column_given(&reader->import->prologue.columns.items[reader->latest], row[VALUE].real));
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
                                  size_t column_count)
{
    struct packer packer = {.packs = sorter_new(0)};
    uint64_t runs[COLUMN_LIMIT] = {0};
    for (const struct pack *pack; (pack = sorter_next(packs));) {
        if (pack->key.major != packer.key.major)
            memset(runs, 0, column_count * sizeof *runs);
        for (size_t i = 0; i < pack->count; i++) {
            size_t column = places[columns_of(pack)[i]];
            pack_value(&packer, pack->key.major, ++runs[column], column, pack->values[i]);
        }
    }
    flush(&packer);
    sorter_free(packs);
    return packer.packs;
}

struct sorter *counters_read(struct database_file *file, struct strings *strings)
{
    struct counter_reader reader = {
        .import = file->import, .strings = strings, .packer.packs = sorter_new(0)};
    file_scan(file, "TASK_PMU_INFO", "!globalTaskId !name !~value", take_value, &reader);
    flush(&reader.packer);
    uint8_t places[COLUMN_LIMIT] = {0};
    order_columns(&file->import->prologue, places);
    return number_runs(reader.packer.packs, places, file->import->prologue.columns.count);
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
            given[columns_of(pack)[i]] = pack->values[i];
    }
    return found;
}
