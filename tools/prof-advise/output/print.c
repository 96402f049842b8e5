#include "tools/prof-advise/output/print.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/base/terminal_text.h"
#include "tools/prof-advise/output/row.h"
#include "tools/prof-advise/output/sentences.h"

enum { LINE_WIDTH = 100, INDENT = 4, LABEL_WIDTH = 9 };

/* Writes lines of at most `width` columns where the words allow it, all but the first indented. */
static void write_lines(struct out *out, const char *opening, const struct text *text, size_t width)
{
    char *safe = xstrdup(text->bytes);
    safe[disarm_text(safe, text->length, true)] = '\0';
    out_string(out, opening);
    size_t column = strlen(opening), indent = column;
    for (const char *word = safe; *word;) {
        size_t blanks = strspn(word, " "), length = blanks + strcspn(word + blanks, " ");
        if (word > safe && column + display_width(word, length) > width) {
            out_format(out, "\n%*s", (int)indent, "");
            column = indent;
            word += blanks;
            length -= blanks;
        }
        out_bytes(out, word, length);
        column += display_width(word, length);
        word += length;
    }
    out_char(out, '\n');
    free(safe);
}

static void write_detail(struct out *out, const char *label, const struct text *text, size_t width)
{
    char opening[32];
    snprintf(opening, sizeof opening, "%*s%-*s", INDENT, "", *label ? LABEL_WIDTH : 0, label);
    if (!text_is_empty(text))
        write_lines(out, opening, text, width);
}

static struct text *figures_of(const struct row *row, struct arena *arena)
{
    const struct finding *finding = row->finding;
    const char *whose = !row->ranks->length                              ? ""
                        : finding->captures == 1 && finding->ranks.count ? " of rank "
                                                                         : " of ranks ";
    return text_format(arena, "%s, %.1f%% of the work%s%s, %" PRIu64 " time%s%s%s",
                       readable_duration(arena, row->time_ns)->bytes, row->percent, whose, row->ranks->bytes,
                       finding->count, finding->count == 1 ? "" : "s", row->overlaps->length ? "; " : "",
                       row->overlaps->bytes);
}

static void write_paragraph(struct out *out, const struct row *row, size_t number, struct arena *arena)
{
    char opening[32];
    snprintf(opening, sizeof opening, "%*zu. ", INDENT - 2, number);
    out_char(out, '\n');
    write_lines(out, opening, row->title, LINE_WIDTH);
    write_detail(out, "", figures_of(row, arena), LINE_WIDTH);
    write_detail(out, "", row->advice, LINE_WIDTH);
    write_detail(out, "Doubt:", row->finding->doubt, LINE_WIDTH);
    if (row->where->length)
        write_detail(out, "Where:", row->where, LINE_WIDTH);
    else
        write_detail(out, "Kernels:", row->kernels, LINE_WIDTH);
    /* A command stays on one line, so that it can be pasted. */
    write_detail(out, "See:", row->evidence, SIZE_MAX);
    write_detail(out, "At best:", row->prediction, SIZE_MAX);
}

static void write_cells(struct table *table, const struct row *row)
{
    table_text(table, row->title);
    table_u64(table, row->finding->count);
    table_duration(table, row->time_ns);
    table_fixed(table, row->percent, 2);
    table_text(table, row->advice);
    const struct text *texts[] = {row->where,    row->evidence, row->prediction,
                                  row->overlaps, row->kernels,  row->ranks};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        table_optional_text(table, texts[i]);
    table_string(table, row->finding->rule->name);
    table_optional_text(table, row->doubt);
    table_end_row(table);
}

/* CSV and JSON hold one table, so there the sentences go to standard error. */
static void write_sentences(struct out *out, sentence_list sentences, enum table_format format)
{
    for (size_t i = 0; i < sentences.count; i++) {
        if (table_is_readable(format))
            write_lines(out, "", sentences.items[i], LINE_WIDTH);
        else
            warning("%s", sentences.items[i]->bytes);
    }
    free(sentences.items);
}

void print_advice(const struct advice *advice, enum table_format format, size_t rows,
                  struct cli_operands input)
{
    struct out *out = out_stdout();
    struct arena arena = {0};
    write_sentences(out, headline_of(advice, &arena), format);

    struct table *table = NULL;
    if (format != TABLE_ALIGNED && (rows || format != TABLE_MARKDOWN)) {
        out_string(out, format == TABLE_MARKDOWN ? "\n" : "");
        table = table_new(out, format);
        table_columns(table,
                      "Finding,Count,Time(us),Share(%),Advice,Where,Evidence,Prediction,Overlaps,Kernels,"
                      "Ranks,Rule,Doubt");
    }
    bool predicts = false;
    for (size_t i = 0; i < rows; i++) {
        struct row row = row_of(advice, i, input, &arena);
        predicts |= row.prediction->length > 0;
        if (table)
            write_cells(table, &row);
        else
            write_paragraph(out, &row, i + 1, &arena);
        arena_clear(&arena);
    }
    if (table)
        table_finish(table);

    sentence_list closing = closing_of(advice, rows, predicts, &arena);
    out_string(out, closing.count && table_is_readable(format) ? "\n" : "");
    write_sentences(out, closing, format);
    out_close(out);
    arena_free(&arena);
}
