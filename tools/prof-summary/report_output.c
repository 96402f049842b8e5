#include "tools/prof-summary/report_output.h"

#include <stdlib.h>

#include "common/base/files.h"

struct sheet {
    const struct report *report;
    const struct destination *destination;
    const struct capture *capture;
    ARRAY(char *) headings;
    bool table_is_current; /* it has these headings, and this capture's origin */

    struct out *out;
    struct table *table; /* NULL until there is a row */
    uint64_t rows;       /* of this table */
    unsigned slice;
};

struct sheet *sheet_new(const struct report *report, const struct destination *destination)
{
    struct sheet *sheet = xmalloc(sizeof *sheet);
    *sheet = (struct sheet){.report = report, .destination = destination};
    return sheet;
}

static void forget_headings(struct sheet *sheet)
{
    while (sheet->headings.count)
        free(sheet->headings.items[--sheet->headings.count]);
}

static void add_heading(struct sheet *sheet, const char *bytes, size_t length)
{
    char *heading = xasprintf("%.*s", (int)length, bytes);
    *ARRAY_PUSH(sheet->headings) = heading;
    sheet->table_is_current = false;
}

void sheet_column(struct sheet *sheet, const char *heading)
{
    add_heading(sheet, heading, strlen(heading));
}

void sheet_columns(struct sheet *sheet, const char *headings)
{
    do {
        size_t length = strcspn(headings, ",");
        add_heading(sheet, headings, length);
        headings += length;
    } while (*headings++);
}

void sheet_begin_capture(struct sheet *sheet, const struct capture *capture)
{
    sheet->capture = capture;
    forget_headings(sheet);
    if (sheet->destination->with_ranks)
        sheet_column(sheet, "rank");
}

/* DIR/NAME[_slice_N][_STAMP].csv, for the caller to free. */
static char *file_path(const struct sheet *sheet, bool sliced)
{
    const struct destination *to = sheet->destination;
    bool json = to->format == TABLE_JSON;
    char slice[2 * NUMBER_TEXT_LIMIT] = "";
    if (sliced)
        *put_u64(stpcpy(slice, "_slice_"), sheet->slice) = '\0';
    return xasprintf("%s/%s%s%s%s%s.%s", to->directory, sheet->report->name,
                     json && sheet->report->has_timeline ? "_summary" : "", slice, to->stamp ? "_" : "",
                     to->stamp ? to->stamp : "", json ? "json" : "csv");
}

static void open_table(struct sheet *sheet)
{
    if (sheet->destination->directory) {
        char *path = file_path(sheet, sheet->slice > 0);
        sheet->out = out_create(path);
        free(path);
    } else {
        sheet->out = out_stdout();
    }
    sheet->table = table_new(sheet->out, sheet->destination->format);
    if (sheet->destination->with_ranks || sheet->report->columns_grow)
        table_let_columns_vary(sheet->table);
    sheet->rows = 0;
    sheet->table_is_current = false;
}

static void close_table(struct sheet *sheet)
{
    table_finish(sheet->table);
    out_close(sheet->out);
    sheet->table = NULL;
}

static void set_columns(struct sheet *sheet)
{
    table_forget_columns(sheet->table);
    for (size_t i = 0; i < sheet->headings.count; i++)
        table_column(sheet->table, sheet->headings.items[i]);
}

/* The first file turns out to be a slice only when it is full. */
static void end_slice(struct sheet *sheet)
{
    close_table(sheet);
    if (sheet->slice == 0) {
        char *whole = file_path(sheet, false), *sliced = file_path(sheet, true);
        restage_file(whole, sliced);
        free(whole);
        free(sliced);
    }
    sheet->slice++;
}

struct table *sheet_row(struct sheet *sheet)
{
    if (sheet->rows == sheet->destination->slice_rows)
        end_slice(sheet);
    if (!sheet->table)
        open_table(sheet);
    if (!sheet->table_is_current) {
        set_columns(sheet);
        table_set_origin(sheet->table, sheet->capture->start_ns);
        sheet->table_is_current = true;
    }
    sheet->rows++;
    if (sheet->destination->with_ranks)
        table_rank(sheet->table, sheet->capture);
    return sheet->table;
}

void sheet_finish(struct sheet *sheet)
{
    if (!sheet->table && !sheet->destination->directory) {
        open_table(sheet);
        set_columns(sheet);
    }
    if (sheet->table)
        close_table(sheet);
    forget_headings(sheet);
    free(sheet->headings.items);
    free(sheet);
}
