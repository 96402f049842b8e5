/* Private to table.c, which formats cells, and layout.c, which arranges them. */
#ifndef COMMON_TABLE_INTERNAL_H
#define COMMON_TABLE_INTERNAL_H

#include "common/table/table.h"

struct table_column {
    struct text *heading;
    size_t repeat;               /* 1 for the first column of this heading */
    size_t width;                /* of the widest held cell */
    bool has_numbers, has_words; /* a column of numbers alone is aligned to the right */
    bool has_own_unit;           /* its cells name their units */
    bool is_hidden;
};

/* This precedes each cell's bytes in a held row, unaligned. CSV needs none: a comma ends each cell. */
struct held_cell {
    uint32_t column, length;
};

struct table {
    struct out *out;
    enum table_format format;
    bool on_terminal;
    bool plain_csv; /* CSV that is not for a terminal: the fast path */
    int64_t origin_ns;
    uint64_t rows, row_order;
    const char *last_cell; /* or NULL */

    struct text_pool headings;
    struct text_cache_owner heading_uses; /* how often each heading occurs in `order` */
    ARRAY(struct table_column) columns;   /* every one that there has been */
    struct map column_by_heading;
    ARRAY(uint32_t) order; /* the columns of the current rows */
    bool is_reordered;     /* they are not simply the first of `columns` */

    ARRAY(char) row; /* what has been formatted of the current row */
    size_t cells, cell_start;
    struct sorter *held; /* rows that wait for table_finish; NULL if rows are written as they come */
    struct out *escaped; /* in memory, for the texts of JSON rows that are held */
};

/* Appends a NUL-terminated text to the row, quoted and guarded as CSV needs. */
void table_append_csv(struct table *table, const char *bytes, size_t length);
/* Appends a text on one line, with a backslash before all that Markdown would act on. */
void table_append_markdown(struct table *table, const char *bytes, size_t length);

/* Writes what precedes a value in JSON. `row` and `cell` count from 0. */
void table_write_json_key(struct table *table, const struct table_column *column, uint64_t row, size_t cell);

void table_hold_row(struct table *table);
void table_write_header(struct table *table);
void table_write_held_rows(struct table *table);

#endif
