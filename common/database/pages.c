#include "common/database/pages.h"

#include <stdlib.h>

#include "common/base/sqlite.h"
#include "common/database/btree.h"
#include "common/sort/sorter.h"

/* A record that comes closer than this to the page's size needs overflow pages, which are left to SQLite. */
enum { OVERFLOW_MARGIN = 35 };
enum { INDEX_WIDTH_LIMIT = 2 };

#define ROWID_LIMIT (INT64_C(1) << 56)
/* With this bit flipped, signed numbers sort as unsigned ones. */
#define SIGN_BIT (UINT64_C(1) << 63)

/* The keys are the indexed values. Rows come in the order of their rowids, which the sorter keeps among
 * equals. */
struct index_entry {
    struct sort_key key;
    int64_t rowid;
};

struct pages {
    uint32_t root, index_root;
    struct row_format format;
    size_t key_column; /* or SIZE_MAX */
    int64_t last_rowid;

    size_t index_width, index_columns[INDEX_WIDTH_LIMIT];
    struct sorter *index; /* or NULL */
    struct btree tree;
};

/* A table's cell is the size of the record, the rowid and the record. Most sizes take one byte. */
static inline bool add_row(struct pages *pages, int64_t rowid, const struct db_cell *row)
{
    struct btree *tree = &pages->tree;
    uint8_t *cell = btree_next_cell(tree);
    uint8_t *record = put_sqlite_varint(cell + 1, (uint64_t)rowid);
    size_t record_size = row_encode(&pages->format, row, record);
    if (!record_size)
        return false;
    size_t size = (size_t)(record - cell) + record_size, more = sqlite_varint_size(record_size) - 1;
    if (more)
        memmove(cell + more, cell, size);
    put_sqlite_varint(cell, record_size);
    size += more;
    if (!btree_leaf_has_room(tree, 1, size)) {
        struct divider divider = {0};
        divider.size =
            (uint8_t)(put_sqlite_varint(divider.bytes, (uint64_t)pages->last_rowid) - divider.bytes);
        btree_end_leaf(tree, BTREE_TABLE, divider);
        memmove(btree_next_cell(tree), cell, size);
    }
    btree_keep_cell(tree, size);
    pages->last_rowid = rowid;
    return true;
}

/* Returns -1 unless the row's key is above all so far. For NULL, SQLite takes the next number. */
static inline int64_t rowid_of(const struct pages *pages, const struct db_cell *row)
{
    const struct db_cell *key = pages->key_column == SIZE_MAX ? NULL : &row[pages->key_column];
    int64_t rowid = !key || key->type == DB_NULL ? (pages->last_rowid < 0 ? 1 : pages->last_rowid + 1)
                    : key->type == DB_INTEGER    ? key->integer
                                                 : -1;
    return rowid > pages->last_rowid && rowid < ROWID_LIMIT ? rowid : -1;
}

/* Returns false unless the indexed values are all integers. */
static inline bool index_key(const struct pages *pages, const struct db_cell *row,
                             uint64_t key[INDEX_WIDTH_LIMIT])
{
    for (size_t i = 0; i < pages->index_width; i++) {
        if (row[pages->index_columns[i]].type != DB_INTEGER)
            return false;
        key[i] = (uint64_t)row[pages->index_columns[i]].integer ^ SIGN_BIT;
    }
    return true;
}

const struct db_cell *pages_add(struct pages *pages, const struct db_cell *row, const struct db_cell *end)
{
    for (; row != end && !pages->tree.failed; row += pages->format.column_count) {
        int64_t rowid = rowid_of(pages, row);
        uint64_t key[INDEX_WIDTH_LIMIT] = {0};
        if (rowid < 0 || !index_key(pages, row, key) || !add_row(pages, rowid, row))
            break;
        if (pages->index)
            ((struct index_entry *)sorter_add(pages->index, key[0], key[1], 0))->rowid = rowid;
    }
    return row;
}

/* An index's cell is the size of a record, and that record: the indexed values and the rowid. */
static void write_index(struct pages *pages)
{
    struct btree *tree = &pages->tree;
    struct row_format format = {pages->index_width + 1,
                                {AFFINITY_NUMERIC, AFFINITY_NUMERIC, AFFINITY_NUMERIC},
                                pages->format.size_limit};
    uint64_t left = sorter_count(pages->index);
    for (const struct index_entry *entry; (entry = sorter_next(pages->index));) {
        struct db_cell values[INDEX_WIDTH_LIMIT + 1] = {
            {.type = DB_INTEGER, .integer = (int64_t)(entry->key.major ^ SIGN_BIT)},
            {.type = DB_INTEGER, .integer = (int64_t)(entry->key.minor ^ SIGN_BIT)}};
        values[pages->index_width] = (struct db_cell){.type = DB_INTEGER, .integer = entry->rowid};
        uint8_t *cell = btree_next_cell(tree);
        cell[0] = (uint8_t)row_encode(&format, values, cell + 1);
        struct divider divider = {.size = (uint8_t)(1 + cell[0])};
        /* The last entry cannot be a divider, so a leaf always has room to spare for it. */
        if (!--left || btree_leaf_has_room(tree, 2, sizeof divider.bytes)) {
            btree_keep_cell(tree, divider.size);
        } else {
            memcpy(divider.bytes, cell, divider.size);
            btree_end_leaf(tree, BTREE_INDEX, divider);
        }
    }
    btree_finish(tree, BTREE_INDEX, pages->index_root);
}

bool pages_finish(struct pages *pages, struct failure *failure)
{
    btree_finish(&pages->tree, BTREE_TABLE, pages->root);
    if (pages->index)
        write_index(pages);
    bool is_written = !pages->tree.failed;
    *failure = pages->tree.failure;
    sorter_free(pages->index);
    free(pages);
    return is_written;
}

/* What SQLite knows of the table. Each of these returns false if the table is not suitable. */

static sqlite3_stmt *ask_about(const struct pages *pages, const char *sql, const char *table)
{
    sqlite3_stmt *query = NULL;
    if (sqlite3_prepare_v2(pages->tree.sqlite, sql, -1, &query, NULL) == SQLITE_OK &&
        sqlite3_bind_text(query, 1, table, -1, SQLITE_STATIC) == SQLITE_OK)
        return query;
    sqlite3_finalize(query);
    return NULL;
}

static bool describe_columns(struct pages *pages, const char *table)
{
    enum { TYPE, IS_KEY, IS_CONSTRAINED, ROOT, PAGE_BYTES };
    sqlite3_stmt *query =
        ask_about(pages,
                  "SELECT info.type, pk, \"notnull\" OR sql LIKE '%CHECK%(%', rootpage, page_size "
                  "FROM pragma_table_info(?1) AS info, pragma_page_size, sqlite_master AS master WHERE "
                  "master.name = ?1 ORDER BY cid",
                  table);
    int status = SQLITE_ERROR;
    while (query && (status = sqlite3_step(query)) == SQLITE_ROW &&
           !sqlite3_column_int(query, IS_CONSTRAINED)) {
        const char *type = (const char *)sqlite3_column_text(query, TYPE);
        if (!type)
            break;
        /* Any other kind of primary key has a unique index, which describe_index refuses. */
        bool is_key = sqlite3_column_int(query, IS_KEY);
        if (is_key)
            pages->key_column = pages->format.column_count;
        pages->format.affinities[pages->format.column_count++] = is_key ? AFFINITY_ROWID : affinity_of(type);
        pages->root = (uint32_t)sqlite3_column_int64(query, ROOT);
        pages->tree.page_size = (size_t)sqlite3_column_int(query, PAGE_BYTES);
    }
    sqlite3_finalize(query);
    return status == SQLITE_DONE && pages->root;
}

static bool describe_index(struct pages *pages, const char *table)
{
    enum { COLUMN, IS_SPECIAL, ROOT };
    sqlite3_stmt *query = ask_about(
        pages,
        "SELECT cid, \"unique\" OR partial OR \"desc\" OR seq > 0 OR cid < 0, rootpage "
        "FROM pragma_index_list(?1) AS list, pragma_index_xinfo(list.name) LEFT JOIN sqlite_master AS master "
        "ON master.name = list.name WHERE key ORDER BY seq, seqno",
        table);
    int status = SQLITE_ERROR;
    while (query && (status = sqlite3_step(query)) == SQLITE_ROW && !sqlite3_column_int(query, IS_SPECIAL)) {
        size_t column = (size_t)sqlite3_column_int(query, COLUMN);
        if (pages->index_width == INDEX_WIDTH_LIMIT || pages->format.affinities[column] != AFFINITY_NUMERIC)
            break;
        pages->index_columns[pages->index_width++] = column;
        pages->index_root = (uint32_t)sqlite3_column_int64(query, ROOT);
    }
    sqlite3_finalize(query);
    return status == SQLITE_DONE;
}

struct pages *pages_begin(sqlite3 *sqlite, int fd, const char *table)
{
    struct pages *pages = xcalloc(1, sizeof *pages);
    pages->tree.sqlite = sqlite;
    pages->tree.fd = fd;
    pages->key_column = SIZE_MAX;
    pages->last_rowid = -1;
    if (!describe_columns(pages, table) || !describe_index(pages, table)) {
        free(pages);
        return NULL;
    }
    pages->format.size_limit = pages->tree.page_size - OVERFLOW_MARGIN;
    pages->index = pages->index_width ? sorter_new(sizeof(struct index_entry)) : NULL;
    return pages;
}
