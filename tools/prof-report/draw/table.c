#include "tools/prof-report/draw/table.h"

#include <math.h>
#include <stdlib.h>

enum { LONG_TEXT = 24 }; /* a longer one may be broken anywhere */

static const struct {
    const char *unit;
    double bytes;
} sizes[] = {{"(B)", 1}, {"(KB)", 1 << 10}, {"(kB)", 1 << 10}, {"(MB)", 1 << 20}};

struct table_column {
    const char *heading, *title;
    bool is_numeric;
};

static bool has_unit(const char *heading, const char *unit)
{
    const char *own = strrchr(heading, '(');
    return own && strcmp(own, unit) == 0;
}

/* Returns 0 if the column holds no size. */
static double bytes_of_unit(const char *heading)
{
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        if (has_unit(heading, sizes[i].unit))
            return sizes[i].bytes;
    return 0;
}

static void write_number(struct out *out, const char *heading, double number)
{
    if (has_unit(heading, "(us)")) {
        out_string(out, duration_label(number).text);
    } else if (bytes_of_unit(heading) > 0) {
        out_string(out, size_label(number * bytes_of_unit(heading)).text);
    } else if (has_unit(heading, "(%)")) {
        out_format(out, "%.1f%%", number);
        if (strcmp(heading, "Share(%)") == 0)
            out_format(out, "<span class=share><i style=\"width:%.1f%%\"></i></span>", fmin(number, 100));
    } else {
        bool is_whole = number == floor(number) || fabs(number) >= 1000;
        out_format(out, is_whole ? "%.0f" : fabs(number) < 10 ? "%.2f" : "%.1f", number);
    }
}

static void write_heading(struct out *out, const struct table_column *column)
{
    const char *heading = column->heading;
    bool cells_have_unit =
        has_unit(heading, "(us)") || has_unit(heading, "(%)") || bytes_of_unit(heading) > 0;
    int length = (int)(cells_have_unit ? strrchr(heading, '(') - heading : (ptrdiff_t)strlen(heading));
    out_string(out, column->is_numeric ? "<th class=n>" : "<th>");
    html_text(out, column->title ? column->title : format_label("%.*s", length, heading).text);
}

static void write_cell(struct out *out, const struct table_column *column, const struct row *row)
{
    double number = row_number(row, column->heading);
    const char *text = row_text(row, column->heading);
    out_string(out, column->is_numeric         ? "<td class=n>"
                    : strlen(text) > LONG_TEXT ? "<td class=long>"
                                               : "<td>");
    if (isnan(number))
        html_text(out, *text ? text : "N/A");
    else
        write_number(out, column->heading, number);
}

/* Returns false if no row has a value in the column. */
static bool survey_column(struct rows rows, struct table_column *column)
{
    bool has_number = false, has_text = false;
    for (size_t i = 0; i < rows.count; i++) {
        bool is_number = !isnan(row_number(&rows.items[i], column->heading));
        has_number |= is_number;
        has_text |= !is_number && *row_text(&rows.items[i], column->heading);
    }
    column->is_numeric = !has_text;
    return has_number || has_text;
}

static void write_table(struct out *out, struct rows rows, const struct table_column *columns, size_t count,
                        bool with_doubts)
{
    out_string(out, "<div class=scroll><table>\n<thead><tr>");
    for (size_t i = 0; i < count; i++)
        write_heading(out, &columns[i]);
    out_string(out, "<tbody>");
    for (const struct row *row = rows.items; row != rows.items + rows.count; row++) {
        const char *doubt = with_doubts ? row_text(row, "Doubt") : "";
        out_string(out, *doubt ? "\n<tr class=doubted>" : "\n<tr>");
        for (size_t i = 0; i < count; i++)
            write_cell(out, &columns[i], row);
        if (*doubt) {
            out_format(out, "<tr class=doubt><td colspan=%zu><div>", count);
            html_text(out, doubt);
            out_string(out, "</div>");
        }
    }
    out_string(out, "\n</table></div>\n");
}

void html_table(struct out *out, struct rows rows, const char *columns)
{
    ARRAY(struct table_column) shown = {0};
    bool with_doubts = false;
    char *copy = xstrdup(columns);
    for (char *rest = copy; rest;) {
        char *title = strsep(&rest, ",");
        struct table_column column = {.heading = strsep(&title, "=")};
        column.title = title;
        if (strcmp(column.heading, "Doubt") == 0)
            with_doubts = true;
        else if (survey_column(rows, &column))
            *ARRAY_PUSH(shown) = column;
    }
    /* A table with nothing but names says nothing. */
    if (shown.count > 1)
        write_table(out, rows, shown.items, shown.count, with_doubts);
    free(shown.items);
    free(copy);
}
