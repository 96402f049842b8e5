#include "common/database/btree.h"

#include <endian.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/base/files.h"
#include "common/base/sqlite.h"

/* The file's header. Its numbers, and those of pages, are big-endian. */
enum { CHANGES_AT = 24, PAGE_COUNT_AT = 28, COUNT_VALID_FOR_AT = 92, FILE_HEADER_SIZE = 100 };
/* A page has a header and then the offsets of its cells, which fill it from the end. */
enum { CELL_COUNT_AT = 3, CELLS_START_AT = 5, LAST_CHILD_AT = 8, INTERIOR_HEADER_SIZE = 12, LEAF_FLAG = 8 };
/* SQLite locks bytes at this offset, and leaves the page there unused. */
enum { LOCK_OFFSET = 1 << 30 };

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

static void commit(struct btree *tree)
{
    if (!tree->failed && !sqlite3_get_autocommit(tree->sqlite) &&
        sqlite3_exec(tree->sqlite, "COMMIT", NULL, NULL, NULL) != SQLITE_OK)
        tree->failed = !sqlite_failure(tree->sqlite, &tree->failure);
}

static void write_at(struct btree *tree, const uint8_t *bytes, size_t size, uint32_t page)
{
    off_t offset = (off_t)(page - 1) * (off_t)tree->page_size;
    while (size && !tree->failed) {
        ssize_t written = pwrite(tree->fd, bytes, size, offset);
        if (written < 0 && errno != EINTR)
            tree->failed = !fail(&tree->failure, "cannot write: %s", strerror(errno));
        if (written > 0)
            bytes += written, offset += written, size -= (size_t)written;
    }
}

/* Appends the buffered pages after the file's last one, and returns the new last. */
static uint32_t append_buffer(struct btree *tree, uint32_t last)
{
    uint32_t unused = (uint32_t)(LOCK_OFFSET / tree->page_size) + 1;
    struct btree_child *children = tree->level.items + tree->level.count - tree->buffered;
    allocate_ahead(tree->fd, (uint64_t)last * tree->page_size, tree->buffered * tree->page_size);
    for (size_t done = 0, count; done < tree->buffered; done += count) {
        last += last + 1 == unused;
        count = last < unused ? MIN(tree->buffered - done, unused - 1 - last) : tree->buffered - done;
        write_at(tree, tree->buffer + done * tree->page_size, count * tree->page_size, last + 1);
        for (size_t i = 0; i < count; i++)
            children[done + i].page = ++last;
    }
    return last;
}

/*
 * Writes the buffer at the file's end, or else over the page `root`. SQLite's turn ends with a commit, and
 * the new count of changes then makes it forget what it has cached.
 */
static void write_buffer(struct btree *tree, uint32_t root)
{
    uint8_t header[FILE_HEADER_SIZE] = {0};
    commit(tree);
    if (!tree->failed && pread(tree->fd, header, sizeof header, 0) != sizeof header)
        tree->failed = !fail(&tree->failure, "cannot read its header back");
    uint32_t last = u32_at(header, PAGE_COUNT_AT), changes = u32_at(header, CHANGES_AT) + 1;
    if (!tree->failed && last > INT32_MAX)
        tree->failed = !fail(&tree->failure, "it has more pages than SQLite allows");
    if (root)
        write_at(tree, tree->buffer, tree->page_size, root);
    else
        put_u32_at(header, PAGE_COUNT_AT, append_buffer(tree, last));
    put_u32_at(header, CHANGES_AT, changes);
    put_u32_at(header, COUNT_VALID_FOR_AT, changes);
    write_at(tree, header, sizeof header, 1);
    tree->buffered = 0;
}

/* Pages. */

/* Makes a page of the waiting cells, and returns it. */
static uint8_t *add_page(struct btree *tree, uint8_t kind, struct divider divider)
{
    if ((tree->buffered + 1) * tree->page_size > BTREE_BUFFER_SIZE)
        write_buffer(tree, 0);
    uint8_t *page = tree->buffer + tree->buffered++ * tree->page_size;
    size_t start = tree->page_size - tree->cells_size;
    memset(page, 0, start);
    page[0] = kind;
    put_u16_at(page, CELL_COUNT_AT, tree->cell_count);
    put_u16_at(page, CELLS_START_AT, start);
    uint8_t *offsets = page + (kind & LEAF_FLAG ? LEAF_HEADER_SIZE : INTERIOR_HEADER_SIZE);
    for (size_t i = 0; i < tree->cell_count; i++)
        put_u16_at(offsets, i * sizeof(uint16_t), start + tree->starts[i]);
    memcpy(page + start, tree->cells, tree->cells_size);
    tree->cell_count = tree->cells_size = 0;
    *ARRAY_PUSH(tree->level) = (struct btree_child){0, divider};
    return page;
}

void btree_end_leaf(struct btree *tree, enum btree_kind kind, struct divider divider)
{
    add_page(tree, (uint8_t)kind, divider);
}

/*
 * An interior cell is a child's page and its divider; the last child has no cell. The children are shared out
 * evenly, because a page without a cell is not allowed.
 */
static void build_next_level(struct btree *tree, enum btree_kind kind)
{
    struct btree_child *children = tree->level.items;
    size_t count = tree->level.count;
    size_t divider_limit = kind == BTREE_TABLE ? sizeof(int64_t) : sizeof children->divider.bytes;
    size_t most =
        (tree->page_size - INTERIOR_HEADER_SIZE) / (sizeof(uint16_t) + sizeof children->page + divider_limit);
    size_t parents = (count + most - 1) / most;
    memset(&tree->level, 0, sizeof tree->level);
    for (size_t parent = 0; parent < parents; parent++) {
        const struct btree_child *last = &children[count * (parent + 1) / parents - 1];
        for (const struct btree_child *child = &children[count * parent / parents]; child != last; child++) {
            put_u32_at(btree_next_cell(tree), 0, child->page);
            memcpy(btree_next_cell(tree) + sizeof child->page, child->divider.bytes, child->divider.size);
            btree_keep_cell(tree, sizeof child->page + child->divider.size);
        }
        put_u32_at(add_page(tree, (uint8_t)(kind - LEAF_FLAG), last->divider), LAST_CHILD_AT, last->page);
    }
    free(children);
}

void btree_finish(struct btree *tree, enum btree_kind kind, uint32_t root)
{
    if (!tree->cell_count)
        return;
    btree_end_leaf(tree, kind, (struct divider){0});
    for (; tree->level.count > 1; build_next_level(tree, kind))
        write_buffer(tree, 0);
    write_buffer(tree, root);
    free(tree->level.items);
    memset(&tree->level, 0, sizeof tree->level);
}
