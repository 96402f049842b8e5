#include "tools/prof-summary/report_output.h"

#include <stdlib.h>

#include "common/base/files.h"
#include "common/base/terminal_text.h"

struct report_output {
    char *name;
    bool columns_grow;
    const struct destination *destination;
    const struct capture *capture;
    ARRAY(char *) headings;
    size_t late_headings;  /* how many of them come after `folder` */
    bool table_is_current; /* it has these headings, and this capture's origin */

    struct out *out;
    struct table *table; /* NULL until there is a row */
    uint64_t rows;       /* of this table */
    unsigned slice;
    uint64_t captures, captures_with_rows;
    bool capture_has_rows, has_imports;
    uint32_t rank;
    char *rowless;      /* the label of the first earlier capture without rows, or NULL */
    struct arena arena; /* holds the next two */
    const char *folder; /* tells apart a capture without a rank, in a column of its own; NULL for none */
    const char *label;  /* "rank 3", or the capture's path */
};

struct report_output *report_output_new(const struct destination *destination, const char *name,
                                        bool columns_grow)
{
    struct report_output *output = xmalloc(sizeof *output);
    *output = (struct report_output){
        .name = xasprintf("%s", name), .columns_grow = columns_grow, .destination = destination};
    return output;
}

static void forget_headings(struct report_output *output)
{
    while (output->headings.count)
        free(output->headings.items[--output->headings.count]);
}

static void add_heading(struct report_output *output, const char *bytes, size_t length)
{
    char *heading = xasprintf("%.*s", (int)length, bytes);
    *ARRAY_PUSH(output->headings) = heading;
    output->table_is_current = false;
}

void report_column(struct report_output *output, const char *heading)
{
    add_heading(output, heading, strlen(heading));
}

void report_columns(struct report_output *output, const char *headings)
{
    do {
        size_t length = strcspn(headings, ",");
        add_heading(output, headings, length);
        headings += length;
    } while (*headings++);
}

void report_late_columns(struct report_output *output, const char *headings)
{
    size_t before = output->headings.count;
    report_columns(output, headings);
    output->late_headings = output->headings.count - before;
}

bool report_is_lines(const struct report_output *output)
{
    return output->destination->format == TABLE_LINES;
}

void report_output_begin_capture(struct report_output *output, const struct capture *capture,
                                 const char *operand)
{
    if (output->captures++ && !output->capture_has_rows && !output->rowless)
        output->rowless = xstrdup(output->label);
    output->capture = capture;
    output->has_imports |= capture->made_from != FROM_RAW_DATA;
    output->rank = capture->rank;
    output->capture_has_rows = false;
    forget_headings(output);
    output->late_headings = 0;
    arena_clear(&output->arena);
    const char *folder = capture->folder->length ? capture->folder->bytes : operand;
    const struct text *label = capture->rank != NONE
                                   ? text_format(&output->arena, "rank %u", capture->rank)
                                   : text_format(&output->arena, "%s%s%s", folder ? folder : "",
                                                 folder ? "/" : "", capture->directory->bytes);
    output->label = label->bytes;
    output->folder = NULL;
    if (output->destination->ranks == RANKS_NEVER)
        return;
    report_column(output, "rank");
    if (capture->rank == NONE && folder && !report_is_lines(output))
        output->folder = text_new(&output->arena, folder, strlen(folder))->bytes;
}

/* The caller frees the path. */
static char *file_path(const struct report_output *output, bool sliced)
{
    const struct destination *to = output->destination;
    return output_dir_file(&to->dir, output->name, sliced ? output->slice : NOT_SLICED,
                           to->format == TABLE_JSON ? "json" : "csv");
}

static void open_table(struct report_output *output)
{
    if (output->destination->dir.path) {
        char *path = file_path(output, output->slice > 0);
        output->out = out_create(path);
        free(path);
    } else {
        output->out = out_stdout();
    }
    output->table = table_new(output->out, output->destination->format);
    if (output->destination->ranks != RANKS_NEVER || output->columns_grow)
        table_let_columns_vary(output->table);
    output->rows = 0;
    output->table_is_current = false;
}

static void close_table(struct report_output *output)
{
    table_finish(output->table);
    out_close(output->out);
    output->table = NULL;
    output->out = NULL;
}

static void add_columns(struct report_output *output, size_t count)
{
    table_forget_columns(output->table);
    for (size_t i = 0; i < count; i++)
        table_column(output->table, output->headings.items[i]);
    if (output->folder)
        table_column(output->table, "folder");
}

/* The header has the columns in the order in which the table first heard of them, whatever a row's order is.
 */
static void set_columns(struct report_output *output)
{
    if (output->folder)
        add_columns(output, output->headings.count - output->late_headings);
    add_columns(output, output->headings.count);
    table_set_last_cell(output->table, output->folder);
    if (output->destination->ranks != RANKS_NEVER)
        table_set_row_order(output->table, output->rank);
}

/* The first file turns out to be a slice only when it is full. */
static void end_slice(struct report_output *output)
{
    close_table(output);
    if (output->slice == 0) {
        char *whole = file_path(output, false), *sliced = file_path(output, true);
        restage_file(whole, sliced);
        free(whole);
        free(sliced);
    }
    output->slice++;
}

/* A frame can hold neither a semicolon nor a control character. */
static void add_label_frame(const struct report_output *output)
{
    char *frame = xasprintf("%s;", output->label);
    for (char *at = frame; (at = strchr(at, ';'))[1];)
        *at = ',';
    frame[*output->label ? disarm_text(frame, strlen(frame), true) : 0] = '\0';
    table_string(output->table, frame);
    free(frame);
}

struct table *report_row(struct report_output *output)
{
    if (output->rows == output->destination->slice_rows)
        end_slice(output);
    if (!output->table)
        open_table(output);
    if (!output->table_is_current) {
        set_columns(output);
        table_set_origin(output->table, output->capture->start_ns);
        output->table_is_current = true;
    }
    output->rows++;
    output->captures_with_rows += !output->capture_has_rows;
    output->capture_has_rows = true;
    if (output->destination->ranks != RANKS_NEVER && report_is_lines(output))
        add_label_frame(output);
    else if (output->destination->ranks != RANKS_NEVER)
        table_rank(output->table, output->capture);
    return output->table;
}

void report_output_explain_absence(const struct report_output *output, const char *remedy)
{
    unsigned long long rowless = output->captures - output->captures_with_rows;
    const char *first = output->rowless ? output->rowless : output->label;
    const char *doubt =
        output->has_imports ? "an exported result may not record this, as `health` tells; else " : "";
    if (!output->captures_with_rows)
        warning("%s has no rows: %s%s", output->name, doubt, remedy);
    else if (rowless == 1)
        warning("%s has no rows for %s: %s%s", output->name, first, doubt, remedy);
    else if (rowless)
        warning("%s has no rows for %llu captures, such as %s: %s%s", output->name, rowless, first, doubt,
                remedy);
}

void report_output_finish(struct report_output *output, void (*conclude)(const void *, struct out *),
                          const void *totals)
{
    const struct destination *to = output->destination;
    if (!output->table && !to->dir.path) {
        open_table(output);
        set_columns(output);
    }
    if (to->ranks == RANKS_IF_SEVERAL && output->captures <= 1) {
        table_hide_column(output->table, "rank");
        table_hide_column(output->table, "folder");
    }
    if (output->table)
        table_finish(output->table);
    if (conclude && output->captures_with_rows && to->format == TABLE_ALIGNED)
        conclude(totals, output->out);
    if (output->out)
        out_close(output->out);
    forget_headings(output);
    free(output->headings.items);
    arena_free(&output->arena);
    free(output->rowless);
    free(output->name);
    free(output);
}
