/*
 * Builds a B-tree of an SQLite file from its leaves up, given their cells in order. The format is that of
 * https://www.sqlite.org/fileformat2.html. SQLite and this take turns to add pages at the file's end, so any
 * call may commit the connection's transaction. It must not keep pages between transactions, as it does in
 * exclusive locking mode or with a mapped file, nor use auto_vacuum, which reserves pages for maps of the
 * others. The file may get blocks beyond its end, which its owner gives back with release_allocated.
 */
#ifndef COMMON_DATABASE_BTREE_H
#define COMMON_DATABASE_BTREE_H

#include <sqlite3.h>
#include <stdint.h>

#include "common/base/alloc.h"

/* The first byte of a leaf. */
enum btree_kind { BTREE_INDEX = 10, BTREE_TABLE = 13 };

enum { LEAF_HEADER_SIZE = 8, CELL_OFFSET_SIZE = 2, LARGEST_PAGE = 64 << 10, BTREE_BUFFER_SIZE = 128 << 10 };
/* Whoever writes a cell may touch so many bytes after it. */
enum { BTREE_SLACK = 32 };

/*
 * A divider is the key by which a parent page tells one child from the next. In a table it is the first
 * child's last rowid: 3 for leaves with the rows 1-3 and 4-6. In an index it is a whole entry, which is
 * stored in the parent alone: C for leaves with A, B and D, E.
 */
struct divider {
    uint8_t size;
    uint8_t bytes[31];
};

struct btree_child {
    uint32_t page; /* 0 while it is in the buffer */
    struct divider divider;
};

/* Set the first three members, and zero the rest. It can build one tree after another. */
struct btree {
    sqlite3 *sqlite;
    int fd;
    size_t page_size;
    bool failed; /* nothing more is written then */
    struct failure failure;

    ARRAY(struct btree_child) level; /* the pages of the level that is being built */
    size_t buffered;                 /* the last so many of them are in the buffer */
    uint8_t buffer[BTREE_BUFFER_SIZE];

    /* The cells of the next page. */
    size_t cell_count, cells_size;
    uint16_t starts[LARGEST_PAGE / 4];
    uint8_t cells[LARGEST_PAGE + BTREE_SLACK];
};

static inline uint8_t *btree_next_cell(struct btree *tree)
{
    return tree->cells + tree->cells_size;
}

/* The bytes that are left for cells and their offsets. */
static inline size_t btree_leaf_room(const struct btree *tree)
{
    return tree->page_size - LEAF_HEADER_SIZE - tree->cell_count * CELL_OFFSET_SIZE - tree->cells_size;
}

/* Keeps what was written at btree_next_cell. */
static inline void btree_keep_cell(struct btree *tree, size_t size)
{
    tree->starts[tree->cell_count++] = (uint16_t)tree->cells_size;
    tree->cells_size += size;
}

/* Makes a leaf of the cells that were kept. A further cell must follow. */
void btree_end_leaf(struct btree *tree, enum btree_kind kind, struct divider divider);
/* Ends the last leaf, builds the levels above, and writes the top one over the empty root that SQLite made.
 */
void btree_finish(struct btree *tree, enum btree_kind kind, uint32_t root);

#endif
