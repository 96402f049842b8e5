#include "common/stream/fields.h"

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
