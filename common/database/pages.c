#include "common/database/pages.h"

#include <stdlib.h>

#include "common/base/sqlite.h"
#include "common/database/btree.h"
#include "common/sort/sorter.h"

/* A record that comes closer than this to the page's size needs overflow pages, which are left to SQLite. */
enum { OVERFLOW_MARGIN = 35 };
enum { INDEX_WIDTH_LIMIT = 2 };
enum { COPY_STEP = 32 };
static_assert(COPY_STEP <= (int)BTREE_SLACK && COPY_STEP <= (int)BATCH_SLACK,
              "a copy must stay in both buffers");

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
    int64_t last_rowid;

    size_t index_width, index_columns[INDEX_WIDTH_LIMIT];
    struct sorter *index; /* or NULL */
    struct btree tree;
};

/* A table's cell is the size of the record, the rowid and the record. */
static inline void add_row(struct pages *pages, int64_t rowid, const uint8_t *record, size_t record_size)
{
    struct btree *tree = &pages->tree;
    size_t size = sqlite_varint_size(record_size) + sqlite_varint_size((uint64_t)rowid) + record_size;
    if (size + CELL_OFFSET_SIZE > btree_leaf_room(tree)) {
        struct divider divider = {0};
        divider.size =
            (uint8_t)(put_sqlite_varint(divider.bytes, (uint64_t)pages->last_rowid) - divider.bytes);
        btree_end_leaf(tree, BTREE_TABLE, divider);
    }
    uint8_t *cell = btree_next_cell(tree);
    btree_keep_cell(tree, size);
    pages->last_rowid = rowid;
    memcpy(put_sqlite_varint(put_sqlite_varint(cell, record_size), (uint64_t)rowid), record, record_size);
}

/* Returns -1 unless the row's key is above all so far. Without a key, SQLite takes the next number. */
static inline int64_t rowid_of(const struct pages *pages, const struct batch_row *row)
{
    int64_t rowid = row->has_key ? row->key : MAX(pages->last_rowid, 0) + 1;
    return rowid > pages->last_rowid && rowid < ROWID_LIMIT ? rowid : -1;
}

/*
 * A faster add_row for the rows from `at` on that need nothing special: each is short, has no key, and fits
 * into the leaf. It stops before a rowid whose varint differs from the last one's in more than its last byte.
 */
static inline struct batch_cursor add_plain_rows(struct pages *pages, struct batch_cursor at,
                                                 const struct batch_row *end)
{
    struct btree *tree = &pages->tree;
    uint8_t key[sizeof(uint64_t)] = {0};
    size_t key_size = (size_t)(put_sqlite_varint(key, (uint64_t)pages->last_rowid) - key);
    uint8_t last_byte = key[key_size - 1];
    const struct batch_row *first = at.row;
    end = first + MIN(end - first, 0x7F - last_byte);
    size_t count = tree->cell_count, used = tree->cells_size, room = btree_leaf_room(tree);
    for (; at.row != end && !at.row->has_key && !at.row->needs_insert; batch_advance(&at)) {
        size_t record_size = at.row->size, size = 1 + key_size + record_size;
        if (record_size > 0x7F || size + CELL_OFFSET_SIZE > room)
            break;
        uint8_t *cell = tree->cells + used;
        cell[0] = (uint8_t)record_size;
        memcpy(cell + 1, key, sizeof key);
        cell[key_size] = ++last_byte;
        /* Copies of a fixed size need no call, and both buffers have room for the excess. */
        for (size_t i = 0; i < record_size; i += COPY_STEP)
            memcpy(cell + 1 + key_size + i, at.record + i, COPY_STEP);
        tree->starts[count++] = (uint16_t)used;
        used += size;
        room -= size + CELL_OFFSET_SIZE;
    }
    tree->cell_count = count;
    tree->cells_size = used;
    pages->last_rowid += at.row - first;
    return at;
}

/* Returns false, and adds nothing, unless the indexed values are all integers. */
static bool add_to_index(struct pages *pages, struct row_reader reader, int64_t rowid)
{
    uint64_t key[INDEX_WIDTH_LIMIT] = {0};
    for (size_t column = 0, found = 0; found < pages->index_width; column++) {
        struct db_cell cell = row_next_cell(&reader);
        for (size_t i = 0; i < pages->index_width; i++) {
            if (pages->index_columns[i] != column)
                continue;
            if (cell.type != DB_INTEGER)
                return false;
            key[i] = (uint64_t)cell.integer ^ SIGN_BIT;
            found++;
        }
    }
    ((struct index_entry *)sorter_add(pages->index, key[0], key[1], 0))->rowid = rowid;
    return true;
}

struct batch_cursor pages_add(struct pages *pages, const struct db_table *batch)
{
    struct batch_cursor at = batch_start(batch);
    size_t size_limit = pages->tree.page_size - OVERFLOW_MARGIN;
    while (at.row != batch->row && !pages->tree.failed) {
        int64_t rowid = rowid_of(pages, at.row);
        if (rowid < 0 || at.row->needs_insert || at.row->size > size_limit ||
            (pages->index && !add_to_index(pages, batch_read_row(batch, at), rowid)))
            break;
        add_row(pages, rowid, at.record, at.row->size);
        batch_advance(&at);
        if (!pages->index && !at.row->has_key && at.row->size <= 0x7F)
            at = add_plain_rows(pages, at, batch->row);
    }
    return at;
}

/* An index's cell is the size of a record, and that record: the indexed values and the rowid. */
static void write_index(struct pages *pages)
{
    struct btree *tree = &pages->tree;
    uint64_t left = sorter_count(pages->index);
    for (const struct index_entry *entry; (entry = sorter_next(pages->index));) {
        uint8_t *cell = btree_next_cell(tree), *record = cell + 1;
        record[0] = (uint8_t)(pages->index_width + 2);
        struct row_writer to = {record + 1, record + record[0]};
        row_put_integer(&to, (int64_t)(entry->key.major ^ SIGN_BIT));
        if (pages->index_width > 1)
            row_put_integer(&to, (int64_t)(entry->key.minor ^ SIGN_BIT));
        row_put_integer(&to, entry->rowid);
        cell[0] = (uint8_t)(to.body - record);
        struct divider divider = {.size = (uint8_t)(1 + cell[0])};
        /* The last entry cannot be a divider, so a leaf always has room to spare for it. */
        if (!--left || 2 * (sizeof divider.bytes + CELL_OFFSET_SIZE) <= btree_leaf_room(tree)) {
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
    enum { IS_CONSTRAINED, ROOT, PAGE_BYTES };
    sqlite3_stmt *query =
        ask_about(pages,
                  "SELECT \"notnull\" OR sql LIKE '%CHECK%(%', rootpage, page_size "
                  "FROM pragma_table_info(?1), pragma_page_size, sqlite_master AS master WHERE "
                  "master.name = ?1",
                  table);
    int status = SQLITE_ERROR;
    while (query && (status = sqlite3_step(query)) == SQLITE_ROW &&
           !sqlite3_column_int(query, IS_CONSTRAINED)) {
        pages->root = (uint32_t)sqlite3_column_int64(query, ROOT);
        pages->tree.page_size = (size_t)sqlite3_column_int(query, PAGE_BYTES);
    }
    sqlite3_finalize(query);
    return status == SQLITE_DONE && pages->root;
}

/* A primary key that is not the rowid has a unique index, and is refused here. */
static bool describe_index(struct pages *pages, const char *table, const uint8_t *affinities)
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
        if (pages->index_width == INDEX_WIDTH_LIMIT || affinities[column] != AFFINITY_NUMERIC)
            break;
        pages->index_columns[pages->index_width++] = column;
        pages->index_root = (uint32_t)sqlite3_column_int64(query, ROOT);
    }
    sqlite3_finalize(query);
    return status == SQLITE_DONE;
}

struct pages *pages_begin(sqlite3 *sqlite, int fd, const char *table, const struct db_table *batch)
{
    struct pages *pages = xcalloc(1, sizeof *pages);
    pages->tree.sqlite = sqlite;
    pages->tree.fd = fd;
    pages->last_rowid = -1;
    if (!describe_columns(pages, table) || !describe_index(pages, table, batch->affinities)) {
        free(pages);
        return NULL;
    }
    pages->index = pages->index_width ? sorter_new(sizeof(struct index_entry)) : NULL;
    return pages;
}
