/* Headers, and the rows that had to wait until all columns and their widths were known. */
#include <stdlib.h>

#include "common/base/terminal_text.h"
#include "common/sort/sorter.h"
#include "common/table/internal.h"

struct held_row {
    struct sort_key key;
    size_t size;
    char cells[];
};

struct piece {
    const char *bytes;
    size_t length;
};

void table_hold_row(struct table *table)
{
    struct held_row *row = sorter_add(table->held, 0, table->rows, sizeof *row + table->row.count);
    row->size = table->row.count;
    memcpy(row->cells, table->row.items, row->size);
    table->row.count = 0;
}

static void write_spaces(struct out *out, size_t count)
{
    while (count--)
        out_char(out, ' ');
}

/* Spaces are owed until something follows them, so that no line ends in any. */
static void write_aligned(struct table *table, const struct table_column *column, struct piece piece,
                          size_t *owed)
{
    size_t width = display_width(piece.bytes, piece.length);
    size_t padding = column->width - MIN(width, column->width);
    bool to_the_right = column->has_numbers && !column->has_words;
    *owed += to_the_right ? padding : 0;
    size_t length = piece.length;
    while (length && piece.bytes[length - 1] == ' ')
        length--;
    if (length) {
        write_spaces(table->out, *owed);
        out_bytes(table->out, piece.bytes, length);
        *owed = 0;
    }
    *owed += piece.length - length + (to_the_right ? 0 : padding) + 2;
}

static void write_piece(struct table *table, size_t index, struct piece piece, size_t *owed)
{
    const struct table_column *column = &table->columns.items[index];
    if (table->format == TABLE_ALIGNED) {
        write_aligned(table, column, piece, owed);
        return;
    }
    if (table->format == TABLE_CSV && index)
        out_char(table->out, ',');
    out_bytes(table->out, piece.bytes, piece.length);
    if (table->format == TABLE_TABBED) {
        size_t width = display_width(piece.bytes, piece.length);
        write_spaces(table->out, column->width - MIN(width, column->width));
        out_char(table->out, '\t');
    }
}

/* Spells the heading after whatever the row holds. It lasts until the row changes. */
static struct piece spell_heading(struct table *table, struct table_column *column)
{
    const struct text *heading = column->heading;
    size_t start = table->row.count;
    if (table->format == TABLE_CSV) {
        table_spell_csv(table, heading->bytes, heading->length);
        size_t length = table->row.count - start;
        table->row.count = start;
        return (struct piece){table->row.items + start, length};
    }
    const char *unit = column->has_own_unit ? strrchr(heading->bytes, '(') : NULL;
    size_t length = unit ? (size_t)(unit - heading->bytes) : heading->length;
    ARRAY_RESERVE(table->row, start + length);
    char *bytes = memcpy(table->row.items + start, heading->bytes, length);
    length = disarm_text(bytes, length, true);
    size_t width = display_width(bytes, length);
    column->width = MAX(column->width, width);
    return (struct piece){bytes, length};
}

void table_write_header(struct table *table)
{
    size_t owed = 0;
    for (size_t i = 0; i < table->columns.count; i++)
        write_piece(table, i, spell_heading(table, &table->columns.items[i]), &owed);
    if (table->columns.count)
        out_char(table->out, '\n');
}

static void write_held_row(struct table *table, const struct held_row *row, struct piece *pieces)
{
    for (size_t i = 0; i < table->columns.count; i++)
        pieces[i] = (struct piece){"N/A", strlen("N/A")};
    for (size_t at = 0; at < row->size;) {
        struct held_cell cell;
        memcpy(&cell, row->cells + at, sizeof cell);
        pieces[cell.column] = (struct piece){row->cells + at + sizeof cell, cell.length};
        at += sizeof cell + cell.length;
    }
    size_t owed = 0;
    for (size_t i = 0; i < table->columns.count; i++)
        write_piece(table, i, pieces[i], &owed);
    out_char(table->out, '\n');
}

void table_write_held_rows(struct table *table)
{
    struct piece *pieces = xcalloc(table->columns.count + 1, sizeof *pieces);
    for (const struct held_row *row; (row = sorter_peek(table->held)); sorter_drop(table->held))
        write_held_row(table, row, pieces);
    free(pieces);
}
