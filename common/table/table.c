#include "common/table/table.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/base/terminal_text.h"
#include "common/sort/sorter.h"
#include "common/table/internal.h"

enum { WIDEST_ALIGNED_TEXT = 80 };

enum table_format table_parse_format(const char *name)
{
    static const char *const names[] = {
        [TABLE_CSV] = "csv", [TABLE_JSON] = "json", [TABLE_ALIGNED] = "table", [TABLE_MARKDOWN] = "markdown"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(name, names[i]) == 0)
            return (enum table_format)i;
    die_usage("--format takes csv, json, table or markdown, not '%s'", name);
}

void table_format_option(const char *option, const char *name, void *format)
{
    (void)option;
    *(enum table_format *)format = table_parse_format(name);
}

enum table_format table_default_format(void)
{
    return isatty(STDOUT_FILENO) ? TABLE_ALIGNED : TABLE_CSV;
}

struct table *table_new(struct out *out, enum table_format format)
{
    struct table *table = xmalloc(sizeof *table);
    *table = (struct table){
        .out = out, .format = format, .on_terminal = isatty(out->fd), .column_by_heading = MAP_OF(uint32_t)};
    table->plain_csv = format == TABLE_CSV && !table->on_terminal;
    if (table_is_readable(format) || format == TABLE_TABBED || format == TABLE_LINES)
        table->held = sorter_new(0);
    ARRAY_RESERVE(table->row, OUT_RESERVE_LIMIT);
    return table;
}

void table_let_columns_vary(struct table *table)
{
    if (table->format == TABLE_CSV && !table->held)
        table->held = sorter_new(0);
}

void table_set_row_order(struct table *table, uint64_t key)
{
    if (!table->held)
        table->held = sorter_new(0);
    if (table->format == TABLE_JSON && !table->escaped)
        table->escaped = out_in_memory();
    table->row_order = key;
}

void table_hide_column(struct table *table, const char *heading)
{
    for (size_t i = 0; i < table->columns.count; i++)
        if (table->columns.items[i].repeat == 1 && text_is(table->columns.items[i].heading, heading))
            table->columns.items[i].is_hidden = true;
}

void table_set_origin(struct table *table, int64_t origin_ns)
{
    table->origin_ns = origin_ns;
}

void table_set_last_cell(struct table *table, const char *string)
{
    table->last_cell = string;
}

void table_finish(struct table *table)
{
    if (table->format != TABLE_JSON && table->format != TABLE_LINES && (table->held || !table->rows))
        table_write_header(table);
    if (table->held)
        table_write_held_rows(table);
    if (table->format == TABLE_JSON)
        out_string(table->out, table->rows ? "\n]\n" : "[]\n");
    if (table->escaped)
        out_close(table->escaped);
    sorter_free(table->held);
    text_pool_free(&table->headings);
    map_free(&table->column_by_heading);
    free(table->columns.items);
    free(table->order.items);
    free(table->row.items);
    free(table);
}

static void add_column(struct table *table, const char *bytes, size_t length)
{
    struct text *heading = text_intern(&table->headings, bytes, length);
    uint64_t repeat = ++text_cache(heading, &table->heading_uses)->number;
    bool added;
    uint32_t *index = map_insert(&table->column_by_heading, (uintptr_t)heading, repeat, &added);
    if (added) {
        *index = (uint32_t)table->columns.count;
        *ARRAY_PUSH(table->columns) = (struct table_column){.heading = heading, .repeat = repeat};
    }
    table->is_reordered |= *index != table->order.count;
    *ARRAY_PUSH(table->order) = *index;
}

void table_column(struct table *table, const char *heading)
{
    add_column(table, heading, strlen(heading));
}

void table_columns(struct table *table, const char *headings)
{
    for (const char *end;; headings = end + 1) {
        end = strchrnul(headings, ',');
        add_column(table, headings, (size_t)(end - headings));
        if (!*end)
            break;
    }
}

void table_forget_columns(struct table *table)
{
    for (size_t i = 0; i < table->order.count; i++)
        text_cache(table->columns.items[table->order.items[i]].heading, &table->heading_uses)->number = 0;
    table->order.count = 0;
    table->is_reordered = false;
}

/* The row. */

static char *reserve(struct table *table, size_t size)
{
    ARRAY_RESERVE(table->row, table->row.count + size);
    return table->row.items + table->row.count;
}

static void fill_to(struct table *table, const char *end)
{
    table->row.count = (size_t)(end - table->row.items);
}

static void append(struct table *table, const char *bytes, size_t length)
{
    fill_to(table, mempcpy(reserve(table, length), bytes, length));
}

static void write_row(struct table *table)
{
    out_bytes(table->out, table->row.items, table->row.count);
    table->row.count = 0;
}

static struct table_column *current_column(const struct table *table)
{
    if (table->cells >= table->order.count)
        die("internal error: a row has more cells than its table has columns");
    return &table->columns.items[table->order.items[table->cells]];
}

void table_write_json_key(struct table *table, const struct table_column *column, uint64_t row, size_t cell)
{
    out_string(table->out, cell ? ",\"" : row ? ",\n{\"" : "[\n{\"");
    out_json_inside(table->out, column->heading);
    if (column->repeat > 1) {
        out_char(table->out, ' ');
        out_u64(table->out, column->repeat);
    }
    out_string(table->out, "\":");
}

static bool holds_cells(const struct table *table)
{
    return table->held && table->format != TABLE_CSV;
}

static void open_cell(struct table *table)
{
    if (holds_cells(table))
        fill_to(table, reserve(table, sizeof(struct held_cell)) + sizeof(struct held_cell));
    else if (table->format == TABLE_JSON)
        table_write_json_key(table, current_column(table), table->rows, table->cells);
    table->cell_start = table->row.count;
}

static void close_held_cell(struct table *table, bool is_number)
{
    struct table_column *column = current_column(table);
    char *bytes = table->row.items + table->cell_start;
    size_t length = table->row.count - table->cell_start;
    struct held_cell cell = {table->order.items[table->cells], (uint32_t)length};
    memcpy(bytes - sizeof cell, &cell, sizeof cell);
    column->has_numbers |= is_number;
    /* N/A and "host" appear in columns of numbers, so texts that short do not change the alignment. */
    column->has_words |= !is_number && length > strlen("host");
    if (table->format == TABLE_ALIGNED || table->format == TABLE_TABBED) {
        size_t width = display_width(bytes, length);
        column->width = MAX(column->width, width);
    }
}

static void close_cell(struct table *table, bool is_number)
{
    if (holds_cells(table))
        close_held_cell(table, is_number);
    else if (table->format == TABLE_JSON)
        write_row(table);
    else
        append(table, ",", 1);
    table->cells++;
}

/* Every number passes through begin_number and end_number, so plain CSV has a fast path in both. */
static inline char *begin_number(struct table *table)
{
    if (!table->plain_csv)
        open_cell(table);
    return reserve(table, 2 * (size_t)READABLE_LIMIT);
}

static inline void end_number(struct table *table, char *end)
{
    if (table->plain_csv) {
        *end = ',';
        fill_to(table, end + 1);
        table->cells++;
    } else {
        fill_to(table, end);
        close_cell(table, true);
    }
}

void table_end_row(struct table *table)
{
    while (table->cells + (table->last_cell != NULL) < table->order.count)
        table_missing(table);
    if (table->last_cell)
        table_optional_string(table, table->last_cell);
    if (table->held) {
        table_hold_row(table);
    } else if (table->format == TABLE_JSON) {
        out_char(table->out, '}');
    } else {
        if (!table->rows)
            table_write_header(table);
        table->row.items[table->row.count - 1] = '\n';
        write_row(table);
    }
    table->cells = 0;
    table->rows++;
}

/* Texts. */

static void disarm_from(struct table *table, size_t start, bool one_line)
{
    table->row.count = start + disarm_text(table->row.items + start, table->row.count - start, one_line);
}

/* Spreadsheets skip leading white space before they look for a formula. */
static bool looks_like_formula(const char *bytes)
{
    char first = bytes[strspn(bytes, " \t\r\n")];
    return first && strchr("=+-@", first);
}

/* `bytes` is NUL-terminated. Inside `own_quotes` no formula can start. */
static void append_csv(struct table *table, const char *bytes, size_t length, bool own_quotes)
{
    size_t start = table->row.count;
    const char *quotes = own_quotes ? "\"\"\"" : strpbrk(bytes, ",\"\r\n") ? "\"" : "";
    char *to = stpcpy(reserve(table, 2 * length + 8), quotes);
    if (!own_quotes && looks_like_formula(bytes))
        *to++ = '\'';
    const char *end = bytes + length;
    for (const char *quote; (quote = memchr(bytes, '"', (size_t)(end - bytes))); bytes = quote + 1) {
        to = mempcpy(to, bytes, (size_t)(quote + 1 - bytes));
        *to++ = '"';
    }
    fill_to(table, stpcpy(mempcpy(to, bytes, (size_t)(end - bytes)), quotes));
    if (table->on_terminal)
        disarm_from(table, start, false);
}

void table_append_csv(struct table *table, const char *bytes, size_t length)
{
    append_csv(table, bytes, length, false);
}

static void append_padded(struct table *table, const char *bytes, size_t length)
{
    size_t start = table->row.count;
    append(table, bytes, length);
    disarm_from(table, start, true);
    bool is_last = table->cells + 1 + (table->last_cell != NULL) >= table->order.count;
    if (table->format == TABLE_ALIGNED && !is_last)
        table->row.count =
            start + shorten_text(table->row.items + start, table->row.count - start, WIDEST_ALIGNED_TEXT);
}

/* An underscore between two letters or digits is no markup, and names are full of those. */
static bool is_markdown(const char *bytes, size_t length, size_t at)
{
    if (bytes[at] == '_')
        return !at || at + 1 == length || !isalnum((unsigned char)bytes[at - 1]) ||
               !isalnum((unsigned char)bytes[at + 1]);
    return strchr("\\`*[]<>|&~$", bytes[at]) != NULL;
}

void table_append_markdown(struct table *table, const char *bytes, size_t length)
{
    size_t start = table->row.count;
    char *to = reserve(table, 2 * length);
    for (size_t i = 0; i < length; i++) {
        if (is_markdown(bytes, length, i))
            *to++ = '\\';
        *to++ = bytes[i];
    }
    fill_to(table, to);
    disarm_from(table, start, true);
}

static void add_json_string(struct table *table, const char *bytes, size_t length, bool own_quotes)
{
    struct out *out = table->held ? table->escaped : table->out;
    out_string(out, own_quotes ? "\"\\\"" : "\"");
    out_json_escaped(out, bytes, length);
    out_string(out, own_quotes ? "\\\"\"" : "\"");
    if (table->held) {
        append(table, out->buffer, (size_t)(out->cursor - out->buffer));
        out->cursor = out->buffer;
    }
}

static void add_text(struct table *table, const char *bytes, size_t length, bool own_quotes)
{
    open_cell(table);
    if (table->format == TABLE_CSV) {
        append_csv(table, bytes, length, own_quotes);
    } else if (table->format == TABLE_JSON) {
        add_json_string(table, bytes, length, own_quotes);
    } else if (table->format == TABLE_LINES) {
        append(table, bytes, length);
    } else if (table->format == TABLE_MARKDOWN) {
        table_append_markdown(table, bytes, length);
    } else {
        append_padded(table, bytes, length);
    }
    close_cell(table, false);
}

/* The text must need neither quotes nor a guard against formulas in CSV. */
static inline void add_plain_text(struct table *table, const char *bytes, size_t length)
{
    if (table->plain_csv)
        end_number(table, mempcpy(reserve(table, length + 1), bytes, length));
    else
        add_text(table, bytes, length, false);
}

void table_text(struct table *table, const struct text *text)
{
    if (!table->plain_csv || text->csv_form == CSV_SPECIAL) {
        add_text(table, text->bytes, text->length, false);
        return;
    }
    /* Each quote is stored in any case, and overwritten if the text needs none. */
    char *to = reserve(table, text->length + TEXT_STRIDE + sizeof "\"\",");
    bool is_quoted = text->csv_form == CSV_QUOTED;
    *to = '"';
    to = put_text_bytes(to + is_quoted, text);
    *to = '"';
    end_number(table, to + is_quoted);
}

void table_optional_text(struct table *table, const struct text *text)
{
    if (text->length)
        table_text(table, text);
    else
        table_missing(table);
}

void table_quoted_text(struct table *table, const struct text *text)
{
    /* A text that is plain in JSON has no quote to double. */
    if (text->json_plain && table->plain_csv) {
        char *to = put_literal(reserve(table, text->length + TEXT_STRIDE + 8), "\"\"\"");
        end_number(table, put_literal(put_text_bytes(to, text), "\"\"\""));
    } else {
        add_text(table, text->bytes, text->length, true);
    }
}

void table_string(struct table *table, const char *string)
{
    /* Most are words or numbers, and no letter or digit starts a formula. */
    size_t length = strcspn(string, ",\"\r\n");
    if (isalnum((unsigned char)*string) && !string[length])
        add_plain_text(table, string, length);
    else
        add_text(table, string, strlen(string), false);
}

void table_optional_string(struct table *table, const char *string)
{
    if (*string)
        table_string(table, string);
    else
        table_missing(table);
}

void table_missing(struct table *table)
{
    add_plain_text(table, "N/A", strlen("N/A"));
}

/* Numbers. */

void table_u64(struct table *table, uint64_t value)
{
    end_number(table, put_u64(begin_number(table), value));
}

void table_i64(struct table *table, int64_t value)
{
    end_number(table, put_i64(begin_number(table), value));
}

void table_optional(struct table *table, uint32_t value)
{
    if (value == NONE)
        table_missing(table);
    else
        table_u64(table, value);
}

static char *put_json_quote(const struct table *table, char *to)
{
    if (table->format == TABLE_JSON)
        *to++ = '"';
    return to;
}

void table_numeral(struct table *table, uint64_t value)
{
    end_number(table, put_json_quote(table, put_u64(put_json_quote(table, begin_number(table)), value)));
}

void table_fixed(struct table *table, double value, int decimals)
{
    end_number(table, put_fixed(begin_number(table), value, decimals));
}

void table_rounded(struct table *table, double value, int decimals)
{
    if (table_is_readable(table->format))
        table_fixed(table, value, decimals);
    else
        end_number(table, put_rounded(begin_number(table), value, decimals));
}

void table_real(struct table *table, double value)
{
    if (table_is_readable(table->format))
        table_fixed(table, value, 3);
    else
        end_number(table, put_real(begin_number(table), value));
}

static char *begin_quantity(struct table *table)
{
    current_column(table)->has_own_unit = true;
    return begin_number(table);
}

void table_duration(struct table *table, int64_t ns)
{
    if (table_is_readable(table->format))
        end_number(table, put_readable_duration(begin_quantity(table), ns));
    else
        end_number(table, put_micros(begin_number(table), ns));
}

void table_time(struct table *table, int64_t ns)
{
    if (ns == 0) {
        table_missing(table);
    } else if (table_is_readable(table->format)) {
        double seconds = (double)(int64_t)((uint64_t)ns - (uint64_t)table->origin_ns) / 1e9;
        end_number(table, stpcpy(put_fixed(begin_quantity(table), seconds, 6), " s"));
    } else {
        char *to = put_micros(put_json_quote(table, begin_number(table)), ns);
        if (table->format == TABLE_CSV)
            *to++ = '\t';
        else if (table->format == TABLE_JSON)
            to = stpcpy(to, "\\t\"");
        end_number(table, to);
    }
}

void table_size(struct table *table, double bytes, double unit)
{
    if (table_is_readable(table->format))
        end_number(table, put_readable_size(begin_quantity(table), bytes));
    else
        table_rounded(table, bytes / unit, 3);
}

void table_share(struct table *table, double percent)
{
    if (table_is_readable(table->format))
        end_number(table, put_bar(stpcpy(put_fixed(begin_quantity(table), percent, 1), "% "), percent));
    else
        table_fixed(table, percent, 3);
}

void table_device(struct table *table, uint32_t device)
{
    if (device == NONE)
        add_plain_text(table, "host", strlen("host"));
    else
        table_u64(table, device);
}

void table_rank(struct table *table, const struct capture *capture)
{
    if (capture->rank == NONE)
        table_optional_text(table, capture->directory);
    else
        table_u64(table, capture->rank);
}
