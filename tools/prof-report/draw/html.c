#include "tools/prof-report/draw/html.h"

#include <math.h>
#include <stdlib.h>

#include "common/base/terminal_text.h"

static void write_character(struct out *out, char c)
{
    if (strchr("&<>\"'", c))
        out_format(out, "&#%d;", c);
    else
        out_char(out, c);
}

void html_text(struct out *out, const char *text)
{
    while (*text)
        write_character(out, *text++);
}

void html_prose(struct out *out, const char *class, const char *lines)
{
    for (const char *c = lines; *c; c += *c == '\n') {
        bool in_code = false;
        out_format(out, "<p class=%s>", class);
        for (; *c && *c != '\n'; c++) {
            if (*c == '`')
                out_string(out, (in_code = !in_code) ? "<code>" : "</code>");
            else
                write_character(out, *c);
        }
        out_string(out, in_code ? "</code></p>\n" : "</p>\n");
    }
}

struct label format_label(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t length;
    char *text = xvasprintf(&length, format, arguments);
    va_end(arguments);
    struct label label = {{0}};
    /* A character must not be cut in two. */
    for (length = MIN(length, sizeof label.text - 1); length && (text[length] & 0xC0) == 0x80;)
        length--;
    memcpy(label.text, text, length);
    free(text);
    return label;
}

static struct label without_padding(struct label label)
{
    for (size_t length = strlen(label.text); length && label.text[length - 1] == ' ';)
        label.text[--length] = '\0';
    return label;
}

struct label duration_label(double microseconds)
{
    struct label label = {{0}};
    put_readable_duration(label.text, fabs(microseconds) < 9e15 ? llround(microseconds * 1000) : 0);
    return without_padding(label);
}

struct label size_label(double bytes)
{
    struct label label = {{0}};
    put_readable_size(label.text, bytes);
    return without_padding(label);
}

static bool has_unit(const char *heading, const char *unit)
{
    const char *own = strrchr(heading, '(');
    return own && strcmp(own, unit) == 0;
}

struct table_column {
    const char *heading;
    bool is_numeric;
};

static void write_number(struct out *out, const char *heading, double number)
{
    if (has_unit(heading, "(us)")) {
        out_string(out, duration_label(number).text);
    } else if (has_unit(heading, "(B)")) {
        out_string(out, size_label(number).text);
    } else if (has_unit(heading, "(%)")) {
        out_format(out, "%.1f%%", number);
        if (strcmp(heading, "Share(%)") == 0)
            out_format(out, "<span class=share><i style=\"width:%.1f%%\"></i></span>", number);
    } else {
        out_format(out, number == floor(number) ? "%.0f" : fabs(number) < 10 ? "%.2f" : "%.1f", number);
    }
}

static void write_heading(struct out *out, const struct table_column *column)
{
    const char *heading = column->heading;
    bool cells_have_unit = has_unit(heading, "(us)") || has_unit(heading, "(B)") || has_unit(heading, "(%)");
    const char *end = cells_have_unit ? strrchr(heading, '(') : strchr(heading, '\0');
    out_string(out, column->is_numeric ? "<th class=n>" : "<th>");
    for (const char *c = heading; c != end; c++)
        write_character(out, (char)(*c == '_' ? ' ' : *c));
}

static void write_cell(struct out *out, const struct table_column *column, const struct row *row)
{
    double number = row_number(row, column->heading);
    const char *text = row_text(row, column->heading);
    out_string(out, column->is_numeric ? "<td class=n>" : strlen(text) > 24 ? "<td class=long>" : "<td>");
    if (isnan(number))
        html_text(out, text);
    else
        write_number(out, column->heading, number);
}

/* Returns false if no row has a value in the column. */
static bool survey_column(struct rows rows, struct table_column *column)
{
    bool has_number = false, has_text = false;
    for (size_t i = 0; i < rows.count; i++) {
        const char *text = row_text(&rows.items[i], column->heading);
        bool is_number = !isnan(row_number(&rows.items[i], column->heading));
        has_number |= is_number;
        has_text |= !is_number && *text && strcmp(text, "N/A") != 0;
    }
    column->is_numeric = !has_text;
    return has_number || has_text;
}

static void write_table(struct out *out, struct rows rows, const struct table_column *columns, size_t count)
{
    out_string(out, "<div class=scroll><table>\n<tr>");
    for (size_t i = 0; i < count; i++)
        write_heading(out, &columns[i]);
    for (size_t k = 0; k < rows.count; k++) {
        out_string(out, "\n<tr>");
        for (size_t i = 0; i < count; i++)
            write_cell(out, &columns[i], &rows.items[k]);
    }
    out_string(out, "\n</table></div>\n");
}

void html_table(struct out *out, struct rows rows, const char *headings)
{
    ARRAY(struct table_column) columns = {0};
    char *copy = xstrdup(headings);
    for (char *rest = copy; rest;) {
        struct table_column column = {.heading = strsep(&rest, ",")};
        if (survey_column(rows, &column))
            *ARRAY_PUSH(columns) = column;
    }
    /* A table with nothing but names says nothing. */
    if (columns.count > 1)
        write_table(out, rows, columns.items, columns.count);
    free(columns.items);
    free(copy);
}
