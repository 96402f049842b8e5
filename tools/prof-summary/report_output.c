#include "tools/prof-summary/report_output.h"

#include <stdlib.h>

#include "common/base/files.h"

struct report_output {
    char *name;
    bool columns_grow;
    const struct destination *destination;
    const struct capture *capture;
    ARRAY(char *) headings;
    bool table_is_current; /* it has these headings, and this capture's origin */

    struct out *out;
    struct table *table; /* NULL until there is a row */
    uint64_t rows;       /* of this table */
    unsigned slice;
    bool has_rows;
    struct arena arena; /* holds the next two */
    const char *folder; /* tells apart a capture without a rank, in a last column; NULL for none */
    const char *label;  /* of the capture, once report_text has needed it */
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

void report_output_begin_capture(struct report_output *output, const struct capture *capture,
                                 const char *operand)
{
    output->capture = capture;
    output->label = NULL;
    forget_headings(output);
    arena_clear(&output->arena);
    output->folder = NULL;
    if (!output->destination->with_ranks)
        return;
    report_column(output, "rank");
    const char *folder = capture->folder->length ? capture->folder->bytes : operand;
    if (capture->rank == NONE && folder)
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
    if (output->destination->with_ranks || output->columns_grow)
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

static void set_columns(struct report_output *output)
{
    table_forget_columns(output->table);
    for (size_t i = 0; i < output->headings.count; i++)
        table_column(output->table, output->headings.items[i]);
    if (output->folder)
        table_column(output->table, "folder");
    table_set_last_cell(output->table, output->folder);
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
    output->has_rows = true;
    if (output->destination->with_ranks)
        table_rank(output->table, output->capture);
    return output->table;
}

struct out *report_text(struct report_output *output, const char **label)
{
    const struct capture *capture = output->capture;
    if (!output->destination->is_text)
        return NULL;
    if (output->destination->with_ranks && !output->label) {
        const char *folder = output->folder ? output->folder : "";
        const struct text *text = capture->rank != NONE
                                      ? text_format(&output->arena, "rank %u", capture->rank)
                                      : text_format(&output->arena, "%s%s%s", folder, *folder ? "/" : "",
                                                    capture->directory->bytes);
        output->label = text->bytes;
    }
    *label = output->label;
    if (!output->out)
        output->out = out_stdout();
    output->has_rows = true;
    return output->out;
}

bool report_output_is_empty(const struct report_output *output)
{
    return !output->has_rows;
}

void report_output_finish(struct report_output *output, void (*conclude)(const void *, struct out *),
                          const void *totals)
{
    const struct destination *to = output->destination;
    if (!output->table && !to->dir.path && !to->is_text) {
        open_table(output);
        set_columns(output);
    }
    if (output->table)
        table_finish(output->table);
    if (conclude && output->has_rows && to->format == TABLE_ALIGNED)
        conclude(totals, output->out);
    if (output->out)
        out_close(output->out);
    forget_headings(output);
    free(output->headings.items);
    arena_free(&output->arena);
    free(output->name);
    free(output);
}
