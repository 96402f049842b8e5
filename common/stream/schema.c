#include "common/stream/fields.h"

#include <stdlib.h>

/* clang-format off */
#define SCHEMA(constant, number, name, section, tag, fields) \
    [constant] = {#name, SECTION_##section, name##_fields, COUNT_OF(name##_fields), \
                  offsetof(struct record, name) + sizeof(struct tag)},
#define FRAMING(name) {name, SECTION_FRAMING, NULL, 0, sizeof(enum record_type)}

const struct schema schemas[RECORD_TYPE_COUNT] = {
    [RECORD_END] = FRAMING("end"),
    [RECORD_STRING] = FRAMING("string"),
    [RECORD_STRING_RESET] = FRAMING("string_reset"),
    FOR_EACH_RECORD_TYPE(SCHEMA)
};
/* clang-format on */

const char *order_check(struct order *order, const struct record *record)
{
    enum section section = schemas[record->type].section;
    if (record->type == RECORD_CAPTURE || record->type == RECORD_END) {
        *order = (struct order){.section = section};
        return NULL;
    }
    if (order->section == SECTION_FRAMING)
        return "it comes before its capture's description";
    if (section < order->section)
        return section == SECTION_ITERATIONS
                   ? "iterations must come before the timed records"
                   : "the description must come before iterations and timed records";
    order->section = section;
    if (section == SECTION_TIMED) {
        if (record->timed.start_ns < order->time_ns)
            return "it starts before the record that precedes it";
        order->time_ns = record->timed.start_ns;
    }
    return NULL;
}

static uint64_t parse_record_type(const char *option, const char *name)
{
    char *known = xstrdup("");
    for (size_t type = 0; type < RECORD_TYPE_COUNT; type++) {
        if (schemas[type].section <= SECTION_DESCRIPTION)
            continue;
        if (strcmp(schemas[type].name, name) == 0) {
            free(known);
            return UINT64_C(1) << type;
        }
        char *longer = xasprintf("%s%s%s", known, *known ? ", " : "", schemas[type].name);
        free(known);
        known = longer;
    }
    die_usage("%s: \"%s\" is none of %s", option, name, known);
}

void parse_record_types(const char *option, const char *names, void *types)
{
    char *copy = xstrdup(names);
    for (char *rest = copy; rest;)
        *(uint64_t *)types |= parse_record_type(option, strsep(&rest, ","));
    free(copy);
}
