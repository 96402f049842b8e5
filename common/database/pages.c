#include "common/database/pages.h"

#include <endian.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/base/sqlite.h"
#include "common/database/row_format.h"

/* The file's header. Its numbers, and those of pages, are big-endian. */
enum { CHANGES_AT = 24, PAGE_COUNT_AT = 28, COUNT_VALID_FOR_AT = 92, FILE_HEADER_SIZE = 100 };
/* A page has a header and then the offsets of its cells, which fill it from the end. */
enum {
    CELL_COUNT_AT = 3,
    CELLS_START_AT = 5,
    LAST_CHILD_AT = 8,
    LEAF_HEADER_SIZE = 8,
    INTERIOR_HEADER_SIZE = 12
};
enum { INTERIOR_PAGE = 5, LEAF_PAGE = 13 };
/* A record that comes closer than this to the page's size needs overflow pages, which are left to SQLite. */
enum { OVERFLOW_MARGIN = 35 };
/* An interior cell is a page number and a rowid, and has an offset. */
enum { INTERIOR_CELL_LIMIT = 4 + 8 + 2 };
/* SQLite locks bytes at this offset, and leaves the page there unused. */
enum { LOCK_OFFSET = 1 << 30 };
enum { LARGEST_PAGE = 64 << 10, BUFFER_SIZE = 256 << 10 };

#define ROWID_LIMIT (INT64_C(1) << 56)

struct child {
    uint32_t page; /* 0 while it is in the buffer */
    int64_t last_rowid;
};

struct pages {
    sqlite3 *sqlite;
    int fd;
    size_t page_size;
    uint32_t root;
    struct row_format format;
    size_t key_column; /* or SIZE_MAX */
    int64_t last_rowid;
    bool failed;
    struct failure failure;

    ARRAY(struct child) level; /* the pages of the level of the tree that is being built */
    size_t buffered;           /* the last so many of them are in the buffer */
    uint8_t buffer[BUFFER_SIZE];

    /* The cells of the next page, and of one more. A cell's size is known only once it has been written. */
    size_t cell_count, cells_size;
    uint16_t starts[LARGEST_PAGE / 4];
    uint8_t cells[2 * LARGEST_PAGE + ROW_SLACK];
};

static void put_u16_at(uint8_t *bytes, size_t offset, size_t value)
{
    memcpy(bytes + offset, &(uint16_t){htobe16((uint16_t)value)}, sizeof(uint16_t));
}

static void put_u32_at(uint8_t *bytes, size_t offset, uint32_t value)
{
    memcpy(bytes + offset, &(uint32_t){htobe32(value)}, sizeof value);
}

static uint32_t u32_at(const uint8_t *bytes, size_t offset)
{
    uint32_t value;
    memcpy(&value, bytes + offset, sizeof value);
    return be32toh(value);
}

/* The file. After a failure these do nothing. */

static void execute(struct pages *pages, const char *sql)
{
    if (!pages->failed && sqlite3_exec(pages->sqlite, sql, NULL, NULL, NULL) != SQLITE_OK)
        pages->failed = !sqlite_failure(pages->sqlite, &pages->failure);
}

static void write_at(struct pages *pages, const uint8_t *bytes, size_t size, uint32_t page)
{
    off_t offset = (off_t)(page - 1) * (off_t)pages->page_size;
    while (size && !pages->failed) {
        ssize_t written = pwrite(pages->fd, bytes, size, offset);
        if (written < 0 && errno != EINTR)
            pages->failed = !fail(&pages->failure, "cannot write: %s", strerror(errno));
        if (written > 0)
            bytes += written, offset += written, size -= (size_t)written;
    }
}

/* Appends the buffered pages after the file's last one, and returns the new last. */
static uint32_t append_buffer(struct pages *pages, uint32_t last)
{
    uint32_t unused = (uint32_t)(LOCK_OFFSET / pages->page_size) + 1;
    struct child *children = pages->level.items + pages->level.count - pages->buffered;
    for (size_t done = 0, count; done < pages->buffered; done += count) {
        last += last + 1 == unused;
        count = last < unused ? MIN(pages->buffered - done, unused - 1 - last) : pages->buffered - done;
        write_at(pages, pages->buffer + done * pages->page_size, count * pages->page_size, last + 1);
        for (size_t i = 0; i < count; i++)
            children[done + i].page = ++last;
    }
    return last;
}

/* SQLite's turn ends with a commit. The new count of changes then makes it forget what it has cached. */
static void write_buffer(struct pages *pages, bool is_root)
{
    uint8_t header[FILE_HEADER_SIZE] = {0};
    execute(pages, "COMMIT");
    if (!pages->failed && pread(pages->fd, header, sizeof header, 0) != sizeof header)
        pages->failed = !fail(&pages->failure, "cannot read its header back");
    uint32_t last = u32_at(header, PAGE_COUNT_AT), changes = u32_at(header, CHANGES_AT) + 1;
    if (!pages->failed && last > INT32_MAX)
        pages->failed = !fail(&pages->failure, "it has more pages than SQLite allows");
    if (is_root)
        write_at(pages, pages->buffer, pages->page_size, pages->root);
    else
        put_u32_at(header, PAGE_COUNT_AT, append_buffer(pages, last));
    put_u32_at(header, CHANGES_AT, changes);
    put_u32_at(header, COUNT_VALID_FOR_AT, changes);
    write_at(pages, header, sizeof header, 1);
    execute(pages, "BEGIN");
    pages->buffered = 0;
}

/* Pages. */

/* Makes a page of the waiting cells, and returns it. */
static uint8_t *add_page(struct pages *pages, uint8_t kind, int64_t last_rowid)
{
    if ((pages->buffered + 1) * pages->page_size > BUFFER_SIZE)
        write_buffer(pages, false);
    uint8_t *page = pages->buffer + pages->buffered++ * pages->page_size;
    size_t start = pages->page_size - pages->cells_size;
    memset(page, 0, start);
    page[0] = kind;
    put_u16_at(page, CELL_COUNT_AT, pages->cell_count);
    put_u16_at(page, CELLS_START_AT, start);
    uint8_t *offsets = page + (kind == LEAF_PAGE ? LEAF_HEADER_SIZE : INTERIOR_HEADER_SIZE);
    for (size_t i = 0; i < pages->cell_count; i++)
        put_u16_at(offsets, i * sizeof(uint16_t), start + pages->starts[i]);
    memcpy(page + start, pages->cells, pages->cells_size);
    pages->cell_count = pages->cells_size = 0;
    *ARRAY_PUSH(pages->level) = (struct child){0, last_rowid};
    return page;
}

static inline void keep_cell(struct pages *pages, size_t size)
{
    pages->starts[pages->cell_count++] = (uint16_t)pages->cells_size;
    pages->cells_size += size;
}

/* A leaf's cell is the size of the record, the rowid and the record. Most sizes take one byte. */
static inline bool add_row(struct pages *pages, int64_t rowid, const struct db_cell *row)
{
    uint8_t *cell = pages->cells + pages->cells_size;
    uint8_t *record = put_sqlite_varint(cell + 1, (uint64_t)rowid);
    size_t record_size = row_encode(&pages->format, row, record);
    if (!record_size)
        return false;
    size_t size = (size_t)(record - cell) + record_size, more = sqlite_varint_size(record_size) - 1;
    if (more)
        memmove(cell + more, cell, size);
    put_sqlite_varint(cell, record_size);
    size += more;
    if (LEAF_HEADER_SIZE + (pages->cell_count + 1) * sizeof(uint16_t) + pages->cells_size + size >
        pages->page_size) {
        add_page(pages, LEAF_PAGE, pages->last_rowid);
        memmove(pages->cells, cell, size);
    }
    keep_cell(pages, size);
    pages->last_rowid = rowid;
    return true;
}

/* Returns -1 unless the row's key is above all so far. For NULL, SQLite takes the next number. */
static inline int64_t rowid_of(const struct pages *pages, const struct db_cell *row)
{
    const struct db_cell *key = pages->key_column == SIZE_MAX ? NULL : &row[pages->key_column];
    int64_t rowid = !key || key->type == DB_NULL ? (pages->cell_count ? pages->last_rowid + 1 : 1)
                    : key->type == DB_INTEGER    ? key->integer
                                                 : -1;
    return rowid > pages->last_rowid && rowid < ROWID_LIMIT ? rowid : -1;
}

const struct db_cell *pages_add(struct pages *pages, const struct db_cell *row, const struct db_cell *end)
{
    for (; row != end && !pages->failed; row += pages->format.column_count) {
        int64_t rowid = rowid_of(pages, row);
        if (rowid < 0 || !add_row(pages, rowid, row))
            break;
    }
    return row;
}

/* The children are shared out evenly, because a page with only one would have no cell, which is not allowed.
 */
static void build_next_level(struct pages *pages)
{
    struct child *children = pages->level.items;
    size_t count = pages->level.count;
    size_t most = (pages->page_size - INTERIOR_HEADER_SIZE) / INTERIOR_CELL_LIMIT;
    size_t parents = (count + most - 1) / most;
    memset(&pages->level, 0, sizeof pages->level);
    for (size_t parent = 0; parent < parents; parent++) {
        const struct child *last = &children[count * (parent + 1) / parents - 1];
        for (const struct child *child = &children[count * parent / parents]; child != last; child++) {
            uint8_t *cell = pages->cells + pages->cells_size;
            put_u32_at(cell, 0, child->page);
            keep_cell(
                pages,
                (size_t)(put_sqlite_varint(cell + sizeof child->page, (uint64_t)child->last_rowid) - cell));
        }
        put_u32_at(add_page(pages, INTERIOR_PAGE, last->last_rowid), LAST_CHILD_AT, last->page);
    }
    free(children);
}

bool pages_finish(struct pages *pages, struct failure *failure)
{
    if (pages->cell_count) {
        add_page(pages, LEAF_PAGE, pages->last_rowid);
        for (; pages->level.count > 1; build_next_level(pages))
            write_buffer(pages, false);
        write_buffer(pages, true);
    }
    bool is_written = !pages->failed;
    *failure = pages->failure;
    free(pages->level.items);
    free(pages);
    return is_written;
}

/* The table. */

static bool describe_table(struct pages *pages, const char *table)
{
    enum { TYPE, IS_KEY, IS_CONSTRAINED, ROOT, PAGE_SIZE_BYTES };
    static const char sql[] =
        "SELECT info.type, pk, \"notnull\" OR sql LIKE '%CHECK%(%' OR EXISTS (SELECT 1 FROM "
        "pragma_index_list(?1)), "
        "rootpage, page_size FROM pragma_table_info(?1) AS info, pragma_page_size, sqlite_master AS master "
        "WHERE master.name = ?1 ORDER BY cid";
    sqlite3_stmt *query = NULL;
    int status = sqlite3_prepare_v2(pages->sqlite, sql, -1, &query, NULL);
    if (status == SQLITE_OK && sqlite3_bind_text(query, 1, table, -1, SQLITE_STATIC) == SQLITE_OK) {
        while ((status = sqlite3_step(query)) == SQLITE_ROW && !sqlite3_column_int(query, IS_CONSTRAINED)) {
            const char *type = (const char *)sqlite3_column_text(query, TYPE);
            if (!type)
                break;
            /* Any other kind of primary key has an index. */
            bool is_key = sqlite3_column_int(query, IS_KEY);
            if (is_key)
                pages->key_column = pages->format.column_count;
            pages->format.affinities[pages->format.column_count++] =
                is_key ? AFFINITY_ROWID : affinity_of(type);
            pages->root = (uint32_t)sqlite3_column_int64(query, ROOT);
            pages->page_size = (size_t)sqlite3_column_int(query, PAGE_SIZE_BYTES);
        }
    }
    sqlite3_finalize(query);
    return status == SQLITE_DONE && pages->root;
}

struct pages *pages_begin(sqlite3 *sqlite, int fd, const char *table)
{
    struct pages *pages = xcalloc(1, sizeof *pages);
    pages->sqlite = sqlite;
    pages->fd = fd;
    pages->key_column = SIZE_MAX;
    pages->last_rowid = -1;
    if (!describe_table(pages, table)) {
        free(pages);
        return NULL;
    }
    pages->format.size_limit = pages->page_size - OVERFLOW_MARGIN;
    return pages;
}
