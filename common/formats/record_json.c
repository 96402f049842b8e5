#include "common/formats/record_json.h"

/* jq holds numbers as doubles, which are exact for integers up to this one. */
#define EXACT_LIMIT (INT64_C(1) << 53)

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

void record_json_value(struct out *out, const struct record *record, const struct field *field,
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

/* A metric that op_summary does not print is one that its kind of core lacks. */
void record_json_metrics(struct out *out, const struct task *task, const struct prologue *prologue,
                         struct counter_plan *plan)
{
    const double *values = counter_plan_evaluate(plan, task);
    const char *separator = "\"";
    out_char(out, '{');
    for (size_t i = 0; i < prologue->columns.count; i++) {
        const struct column *column = &prologue->columns.items[i];
        if (!column->heading->length)
            continue;
        out_string(out, separator);
        if (column->name->length)
            out_json_inside(out, column->name);
        else
            out_json_escaped(out, column->heading->bytes, strcspn(column->heading->bytes, "("));
        out_string(out, "\":");
        out_real(out, values[i]);
        separator = ",\"";
    }
    out_char(out, '}');
}

/* A zero of these kinds is printed and not left out, since jq takes an absent key as null, and null is less
 * than any number. */
static bool default_is_a_value(enum field_kind kind)
{
    return kind == FIELD_U32 || kind == FIELD_ENUM || kind == FIELD_U64 || kind == FIELD_ID ||
           kind == FIELD_I64 || kind == FIELD_DURATION || kind == FIELD_REAL;
}

void record_json_line(struct out *out, const struct record *record, const struct prologue *prologue,
                      struct counter_plan *plan)
{
    int64_t origin_ns = prologue->capture.start_ns;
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
        record_json_value(out, record, field, origin_ns);
    }
    if (record->type == RECORD_API && *api_level_name(record->api.level)) {
        out_string(out, ",\"" LEVEL_NAME_KEY "\":\"");
        out_string(out, api_level_name(record->api.level));
        out_char(out, '"');
    } else if (record->type == RECORD_TASK && record->task.has_counters) {
        out_string(out, ",\"" METRICS_KEY "\":");
        record_json_metrics(out, &record->task, prologue, plan);
    }
    out_string(out, "}\n");
}
