/* The fields of records as the columns of one table, under the names and with the values of prof-dump. */
#ifndef COMMON_WHERE_FIELDS_H
#define COMMON_WHERE_FIELDS_H

#include <sqlite3.h>

#include "common/formats/record_json.h"

struct field_column {
    const char *name;
    const char *declared_type;
    enum { COLUMN_FIELD, COLUMN_TYPE, COLUMN_LEVEL_NAME, COLUMN_METRICS, COLUMN_RANK } kind;
    const struct field *fields[RECORD_TYPE_COUNT]; /* NULL for a type that lacks it */
};

struct field_table {
    ARRAY(struct field_column) columns;
    const struct prologue *prologue;
    struct counter_plan *plan;
    struct map ranks; /* of this capture's devices, as far as they were asked for */
    struct out *json; /* where a list or an object is spelled out */
};

/* The columns are those of all types whose bit is set. */
struct field_table field_table_new(uint64_t types);
/* Makes a column's value in this record the result of an SQL call. */
void field_table_value(struct field_table *table, size_t column, const struct record *record,
                       sqlite3_context *result);
void field_table_free(struct field_table *table);

#endif
