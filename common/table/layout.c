/* Headers, and the rows that had to wait until all columns and their widths were known. */
#include <stdlib.h>

#include "common/base/terminal_text.h"
#include "common/sort/sorter.h"
#include "common/table/internal.h"

struct held_row {
    struct sort_key key;
    size_t size;
    uint32_t cell_count;
    bool lists_columns; /* a copy of the table's `order` follows the cells, unaligned */
    char cells[];
};

struct cell_text {
    const char *bytes;
    size_t length;
};

void table_hold_row(struct table *table)
{
    bool lists_columns = table->format == TABLE_CSV && table->is_reordered;
    size_t list_size = lists_columns ? table->order.count * sizeof *table->order.items : 0;
    struct held_row *row =
        sorter_add(table->held, table->row_order, table->rows, sizeof *row + table->row.count + list_size);
    row->size = table->row.count;
    row->cell_count = (uint32_t)table->order.count;
    row->lists_columns = lists_columns;
    memcpy(row->cells, table->row.items, row->size);
    if (lists_columns)
        memcpy(row->cells + row->size, table->order.items, list_size);
    table->row.count = 0;
}

static void write_spaces(struct out *out, size_t count)
{
    while (count--)
        out_char(out, ' ');
}

static bool is_right_aligned(const struct table_column *column)
{
    return column->has_numbers && !column->has_words;
}

/* Spaces are written only when something follows them, so that no line ends in a space. */
static void write_aligned(struct table *table, const struct table_column *column, struct cell_text text,
                          size_t *pending_spaces)
{
    size_t width = display_width(text.bytes, text.length);
    size_t padding = column->width - MIN(width, column->width);
    bool to_the_right = is_right_aligned(column);
    *pending_spaces += to_the_right ? padding : 0;
    size_t length = text.length;
    while (length && text.bytes[length - 1] == ' ')
        length--;
    if (length) {
        write_spaces(table->out, *pending_spaces);
        out_bytes(table->out, text.bytes, length);
        *pending_spaces = 0;
    }
    *pending_spaces += text.length - length + (to_the_right ? 0 : padding) + 2;
}

static void write_markdown(struct table *table, size_t index, struct cell_text text)
{
    out_string(table->out, index ? " " : "| ");
    out_bytes(table->out, text.bytes, text.length);
    out_string(table->out, " |");
}

/* How far a line has been written. */
struct line {
    size_t cells, pending_spaces;
};

static void write_cell(struct table *table, const struct table_column *column, struct cell_text text,
                       struct line *line)
{
    if (column->is_hidden)
        return;
    size_t index = line->cells++;
    if (table->format == TABLE_ALIGNED) {
        write_aligned(table, column, text, &line->pending_spaces);
        return;
    }
    if (table->format == TABLE_MARKDOWN) {
        write_markdown(table, index, text);
        return;
    }
    if (table->format == TABLE_CSV && index)
        out_char(table->out, ',');
    out_bytes(table->out, text.bytes, text.length);
    if (table->format == TABLE_TABBED) {
        size_t width = display_width(text.bytes, text.length);
        write_spaces(table->out, column->width - MIN(width, column->width));
        out_char(table->out, '\t');
    }
}

/* Formats the heading in the spare end of the row's buffer, so the result is valid until the row changes. */
static struct cell_text format_heading(struct table *table, struct table_column *column)
{
    const struct text *heading = column->heading;
    size_t start = table->row.count;
    const char *unit = column->has_own_unit ? strrchr(heading->bytes, '(') : NULL;
    /* Words in brackets, as in Communication(Not Overlapped), are no unit. */
    size_t length = unit && !strchr(unit, ' ') ? (size_t)(unit - heading->bytes) : heading->length;
    if (table->format == TABLE_CSV || table->format == TABLE_MARKDOWN) {
        (table->format == TABLE_CSV ? table_append_csv : table_append_markdown)(table, heading->bytes,
                                                                                length);
        length = table->row.count - start;
        table->row.count = start;
        return (struct cell_text){table->row.items + start, length};
    }
    ARRAY_RESERVE(table->row, start + length);
    char *bytes = memcpy(table->row.items + start, heading->bytes, length);
    length = disarm_text(bytes, length, true);
    size_t width = display_width(bytes, length);
    column->width = MAX(column->width, width);
    return (struct cell_text){bytes, length};
}

void table_write_header(struct table *table)
{
    struct line line = {0};
    for (size_t i = 0; i < table->columns.count; i++)
        write_cell(table, &table->columns.items[i], format_heading(table, &table->columns.items[i]), &line);
    if (!line.cells)
        return;
    out_char(table->out, '\n');
    if (table->format != TABLE_MARKDOWN)
        return;
    for (size_t i = 0; i < table->columns.count; i++)
        if (!table->columns.items[i].is_hidden)
            out_string(table->out, is_right_aligned(&table->columns.items[i]) ? "|--:" : "|---");
    out_string(table->out, "|\n");
}

static void read_held_row(const struct held_row *row, struct cell_text *texts)
{
    for (size_t at = 0; at < row->size;) {
        struct held_cell cell;
        memcpy(&cell, row->cells + at, sizeof cell);
        texts[cell.column] = (struct cell_text){row->cells + at + sizeof cell, cell.length};
        at += sizeof cell + cell.length;
    }
}

/* Returns the comma that ends the cell at `at`. The row's last byte is one. */
static const char *csv_cell_end(const struct held_row *row, const char *at)
{
    const char *last = row->cells + row->size - 1;
    for (bool quoted = false; at < last && (quoted || *at != ','); at++)
        quoted ^= *at == '"';
    return at;
}

static void read_csv_row(const struct held_row *row, struct cell_text *texts)
{
    const char *at = row->cells;
    for (uint32_t i = 0; i < row->cell_count; i++) {
        uint32_t column = i;
        if (row->lists_columns)
            memcpy(&column, row->cells + row->size + i * sizeof column, sizeof column);
        const char *end = csv_cell_end(row, at);
        texts[column] = (struct cell_text){at, (size_t)(end - at)};
        at = end + 1;
    }
}

/* Most CSV rows have all columns in their order, and need not be taken apart. */
static bool write_csv_as_held(struct table *table, const struct held_row *row)
{
    if (table->format != TABLE_CSV || row->lists_columns || row->cell_count != table->columns.count ||
        row->cell_count < 2)
        return false;
    for (size_t i = 1; i < table->columns.count; i++)
        if (table->columns.items[i].is_hidden)
            return false;
    const char *start = table->columns.items[0].is_hidden ? csv_cell_end(row, row->cells) + 1 : row->cells;
    out_bytes(table->out, start, (size_t)(row->cells + row->size - 1 - start));
    out_char(table->out, '\n');
    return true;
}

static void write_line(struct table *table, const struct cell_text *texts)
{
    static const struct cell_text missing = {"N/A", sizeof "N/A" - 1};
    struct line line = {0};
    for (size_t i = 0; i < table->columns.count; i++)
        write_cell(table, &table->columns.items[i], texts[i].bytes ? texts[i] : missing, &line);
    out_char(table->out, '\n');
}

/* An object has only the keys of its own row. */
static void write_object(struct table *table, const struct cell_text *texts, uint64_t row)
{
    for (size_t i = 0, cells = 0; i < table->columns.count; i++) {
        if (texts[i].bytes && !table->columns.items[i].is_hidden) {
            table_write_json_key(table, &table->columns.items[i], row, cells++);
            out_bytes(table->out, texts[i].bytes, texts[i].length);
        }
    }
    out_char(table->out, '}');
}

void table_write_held_rows(struct table *table)
{
    struct cell_text *texts = xcalloc(table->columns.count + 1, sizeof *texts);
    uint64_t rows = 0;
    for (const struct held_row *row; (row = sorter_next(table->held)); rows++) {
        if (write_csv_as_held(table, row))
            continue;
        memset(texts, 0, table->columns.count * sizeof *texts);
        (table->format == TABLE_CSV ? read_csv_row : read_held_row)(row, texts);
        if (table->format == TABLE_JSON)
            write_object(table, texts, rows);
        else
            write_line(table, texts);
    }
    free(texts);
}
