#include "common/where/fields.h"

#include <stdlib.h>

#include "common/job/job.h"
#include "common/stream/device_states.h"

/* With these types SQLite converts what a field is compared with, so an id equals both 12 and '12'. */
static const char *declared_type(enum field_kind kind)
{
    switch (kind) {
    case FIELD_ID:
    case FIELD_ENUM:
    case FIELD_TEXT:
    case FIELD_MESSAGE:
    case FIELD_NUMBERS:
    case FIELD_TIMES:
    case FIELD_CELLS:
        return "TEXT";
    default:
        return "NUMERIC";
    }
}

static void add_field(struct field_table *table, size_t type, const struct field *field)
{
    size_t i = 0;
    while (i < table->columns.count && strcmp(table->columns.items[i].name, field->name) != 0)
        i++;
    if (i == table->columns.count)
        *ARRAY_PUSH(table->columns) =
            (struct field_column){.name = field->name, .declared_type = declared_type(field->kind)};
    struct field_column *column = &table->columns.items[i];
    /* A name can be that of a number in one type and of a text in another. */
    if (strcmp(column->declared_type, declared_type(field->kind)) != 0)
        column->declared_type = "NUMERIC";
    column->fields[type] = field;
}

struct field_table field_table_new(uint64_t types)
{
    struct field_table table = {.ranks = MAP_OF(uint32_t), .json = out_in_memory()};
    *ARRAY_PUSH(table.columns) = (struct field_column){"type", "TEXT", COLUMN_TYPE, {0}};
    for (size_t type = 0; type < RECORD_TYPE_COUNT; type++)
        for (size_t i = 0; types >> type & 1 && i < schemas[type].field_count; i++)
            add_field(&table, type, &schemas[type].fields[i]);
    if (types >> RECORD_API & 1)
        *ARRAY_PUSH(table.columns) = (struct field_column){LEVEL_NAME_KEY, "TEXT", COLUMN_LEVEL_NAME, {0}};
    if (types >> RECORD_TASK & 1)
        *ARRAY_PUSH(table.columns) = (struct field_column){METRICS_KEY, "TEXT", COLUMN_METRICS, {0}};
    *ARRAY_PUSH(table.columns) = (struct field_column){"rank", "NUMERIC", COLUMN_RANK, {0}};
    return table;
}

static void give_json(struct out *json, sqlite3_context *result)
{
    sqlite3_result_text64(result, json->buffer, (size_t)(json->cursor - json->buffer), SQLITE_TRANSIENT,
                          SQLITE_UTF8);
    json->cursor = json->buffer;
}

static void give_unsigned(uint64_t value, sqlite3_context *result)
{
    if (value <= INT64_MAX)
        sqlite3_result_int64(result, (int64_t)value);
    else
        sqlite3_result_double(result, (double)value);
}

/* A result that is not set is NULL. */
static void give_field(struct field_table *table, const struct field *field, const struct record *record,
                       sqlite3_context *result)
{
    int64_t origin_ns = table->prologue->capture.start_ns;
    const struct text *text;
    switch (field->kind) {
    case FIELD_BOOL:
        sqlite3_result_int(result, FIELD_AT(const bool, record, field));
        break;
    case FIELD_U32:
    case FIELD_OPTIONAL:
        if (field->kind == FIELD_U32 || FIELD_AT(const uint32_t, record, field) != NONE)
            sqlite3_result_int64(result, FIELD_AT(const uint32_t, record, field));
        break;
    case FIELD_ENUM:
        sqlite3_result_text(result, field->names[FIELD_AT(const uint32_t, record, field)], -1, SQLITE_STATIC);
        break;
    case FIELD_U64:
        give_unsigned(FIELD_AT(const uint64_t, record, field), result);
        break;
    case FIELD_ID:
        out_u64(table->json, FIELD_AT(const uint64_t, record, field));
        give_json(table->json, result);
        break;
    case FIELD_I64:
    case FIELD_DURATION:
        sqlite3_result_int64(result, FIELD_AT(const int64_t, record, field));
        break;
    case FIELD_TIME:
        if (FIELD_AT(const int64_t, record, field))
            sqlite3_result_int64(result, FIELD_AT(const int64_t, record, field) - origin_ns);
        break;
    case FIELD_REAL:
        sqlite3_result_double(result, FIELD_AT(const double, record, field));
        break;
    case FIELD_TEXT:
    case FIELD_MESSAGE:
        text = FIELD_AT(struct text *const, record, field);
        sqlite3_result_text(result, text->bytes, -1, SQLITE_STATIC);
        break;
    case FIELD_NUMBERS:
    case FIELD_TIMES:
    case FIELD_CELLS:
        record_json_value(table->json, record, field, origin_ns);
        give_json(table->json, result);
        break;
    }
}

static void give_rank(struct field_table *table, const struct record *record, sqlite3_context *result)
{
    uint32_t device = record->type == RECORD_ITERATION ? record->iteration.device : record->timed.device;
    size_t known = table->ranks.count;
    uint32_t *rank = state_of_device(&table->ranks, device);
    if (table->ranks.count > known)
        *rank = rank_of_device(table->prologue, device);
    if (*rank != NONE)
        sqlite3_result_int64(result, *rank);
}

void field_table_value(struct field_table *table, size_t column, const struct record *record,
                       sqlite3_context *result)
{
    const struct field_column *about = &table->columns.items[column];
    if (about->fields[record->type]) {
        give_field(table, about->fields[record->type], record, result);
    } else if (about->kind == COLUMN_TYPE) {
        sqlite3_result_text(result, schemas[record->type].name, -1, SQLITE_STATIC);
    } else if (about->kind == COLUMN_RANK) {
        give_rank(table, record, result);
    } else if (about->kind == COLUMN_LEVEL_NAME && record->type == RECORD_API) {
        sqlite3_result_text(result, api_level_name(record->api.level), -1, SQLITE_STATIC);
    } else if (about->kind == COLUMN_METRICS && record->type == RECORD_TASK && record->task.has_counters) {
        record_json_metrics(table->json, &record->task, table->prologue, table->plan);
        give_json(table->json, result);
    }
}

void field_table_free(struct field_table *table)
{
    counter_plan_free(table->plan);
    map_free(&table->ranks);
    out_close(table->json);
    free(table->columns.items);
}
