/* prof-dump: the record stream as JSON Lines. */
#include "common/base/cli.h"
#include "common/base/out.h"
#include "common/stream/schema.h"
#include "common/stream/stream.h"

/* jq holds numbers as doubles, which are exact for integers up to this one. */
#define EXACT_LIMIT (INT64_C(1) << 53)

static const struct option options[] = {CLI_COMMON_OPTIONS};

static const struct cli cli = {
    .name = "prof-dump",
    .help = "usage: prof-dump [STREAM...]\n"
            "Print a record stream as JSON Lines, one record a line. prof-pack is the inverse.\n"
            "\n"
            "example: prof-decode PROF_* | prof-dump | jq -c 'select(.type == \"task\") | [.name, "
            ".duration_ns]'\n",
    .short_options = "",
    .long_options = options,
};

static void dump_quoted_u64(struct out *out, uint64_t value)
{
    out_char(out, '"');
    out_u64(out, value);
    out_char(out, '"');
}

static void dump_u64(struct out *out, uint64_t value)
{
    if (value <= EXACT_LIMIT)
        out_u64(out, value);
    else
        dump_quoted_u64(out, value);
}

static bool is_exact(int64_t value)
{
    return value >= -EXACT_LIMIT && value <= EXACT_LIMIT;
}

static void dump_i64(struct out *out, int64_t value)
{
    if (is_exact(value)) {
        out_i64(out, value);
        return;
    }
    out_char(out, '"');
    out_i64(out, value);
    out_char(out, '"');
}

static void dump_time(struct out *out, int64_t time_ns, int64_t origin_ns)
{
    if (time_ns == 0)
        out_string(out, "null");
    else
        dump_i64(out, time_ns - origin_ns);
}

static void dump_list(struct out *out, const struct numbers *list, bool are_times, int64_t origin_ns)
{
    out_char(out, '[');
    for (size_t i = 0; i < list->count; i++) {
        if (i > 0)
            out_char(out, ',');
        if (are_times)
            dump_time(out, list->values[i], origin_ns);
        else
            dump_i64(out, list->values[i]);
    }
    out_char(out, ']');
}

/* The schema does not give a cell's kind, so a value that prof-pack could mistake is wrapped in an object. */
static void dump_cell(struct out *out, const struct cell *cell, int64_t origin_ns)
{
    switch (cell->kind) {
    case CELL_INTEGER:
        if (is_exact(cell->integer)) {
            out_i64(out, cell->integer);
            break;
        }
        out_string(out, "{\"integer\":");
        dump_i64(out, cell->integer);
        out_char(out, '}');
        break;
    case CELL_REAL:
        out_real(out, cell->real);
        break;
    case CELL_TEXT:
        out_json_text(out, cell->text);
        break;
    case CELL_TIME:
        out_string(out, "{\"time_ns\":");
        dump_time(out, cell->integer, origin_ns);
        out_char(out, '}');
        break;
    }
}

static void dump_cells(struct out *out, const struct cells *cells, int64_t origin_ns)
{
    out_char(out, '{');
    for (size_t i = 0; i < cells->count; i++) {
        if (i > 0)
            out_char(out, ',');
        out_json_text(out, cells->items[i].name);
        out_char(out, ':');
        dump_cell(out, &cells->items[i], origin_ns);
    }
    out_char(out, '}');
}

static void dump_value(struct out *out, const struct record *record, const struct field *field,
                       int64_t origin_ns)
{
    switch (field->kind) {
    case FIELD_BOOL:
        out_string(out, "true");
        break;
    case FIELD_U32:
    case FIELD_OPTIONAL:
        out_u64(out, FIELD_AT(const uint32_t, record, field));
        break;
    case FIELD_ENUM:
        out_format(out, "\"%s\"", field->names[FIELD_AT(const uint32_t, record, field)]);
        break;
    case FIELD_U64:
        dump_u64(out, FIELD_AT(const uint64_t, record, field));
        break;
    case FIELD_ID:
        dump_quoted_u64(out, FIELD_AT(const uint64_t, record, field));
        break;
    case FIELD_I64:
    case FIELD_DURATION:
        dump_i64(out, FIELD_AT(const int64_t, record, field));
        break;
    case FIELD_TIME:
        dump_time(out, FIELD_AT(const int64_t, record, field), origin_ns);
        break;
    case FIELD_REAL:
        out_real(out, FIELD_AT(const double, record, field));
        break;
    case FIELD_TEXT:
    case FIELD_MESSAGE:
        out_json_text(out, FIELD_AT(struct text *const, record, field));
        break;
    case FIELD_NUMBERS:
    case FIELD_TIMES:
        dump_list(out, &FIELD_AT(const struct numbers, record, field), field->kind == FIELD_TIMES, origin_ns);
        break;
    case FIELD_CELLS:
        dump_cells(out, &FIELD_AT(const struct cells, record, field), origin_ns);
        break;
    }
}

/* A zero of these kinds is printed and not left out, since jq takes an absent key as null, and null is less
 * than any number. */
static bool default_is_a_value(enum field_kind kind)
{
    return kind == FIELD_U32 || kind == FIELD_ENUM || kind == FIELD_U64 || kind == FIELD_ID ||
           kind == FIELD_I64 || kind == FIELD_DURATION || kind == FIELD_REAL;
}

static void dump_record(struct out *out, const struct record *record, int64_t origin_ns)
{
    const struct schema *schema = &schemas[record->type];

    out_string(out, "{\"type\":\"");
    out_string(out, schema->name);
    out_char(out, '"');
    if (record->type == RECORD_CAPTURE) {
        out_string(out, ",\"origin_ns\":");
        dump_quoted_u64(out, (uint64_t)origin_ns);
    }
    for (size_t i = 0; i < schema->field_count; i++) {
        const struct field *field = &schema->fields[i];
        if (!default_is_a_value(field->kind) && field_is_default(record, field))
            continue;
        out_string(out, ",\"");
        out_string(out, field->name);
        out_string(out, "\":");
        dump_value(out, record, field, origin_ns);
    }
    out_string(out, "}\n");
}

static void dump_capture(struct out *out, struct stream_reader *reader, const struct prologue *prologue)
{
    int64_t origin_ns = prologue->capture.start_ns;
    struct record description;

    for (size_t i = 0; prologue_record(prologue, i, &description); i++)
        dump_record(out, &description, origin_ns);
    for (const struct record *record; (record = stream_next(reader));)
        dump_record(out, record, origin_ns);
}

int main(int argc, char **argv)
{
    while (cli_next(&cli, argc, argv) != -1)
        continue;

    struct stream_reader *reader = stream_open(argv + optind, argc - optind);
    struct out *out = out_stdout();
    for (const struct prologue *prologue; (prologue = stream_next_capture(reader));)
        dump_capture(out, reader, prologue);
    out_string(out, "{\"type\":\"end\"}\n");
    out_close(out);
    return stream_close(reader);
}
