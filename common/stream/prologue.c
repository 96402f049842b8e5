#include <stdlib.h>
#include <string.h>

#include "common/stream/stream.h"

/* clang-format off */
#define ADD(constant, number, name, section, tag, fields) \
    IF_DESCRIPTION(section, case constant: *ARRAY_PUSH(prologue->name##s) = record->name; break;)
#define PART(constant, number, name, section, tag, fields) \
    IF_DESCRIPTION(section, {constant, prologue->name##s.items, prologue->name##s.count, sizeof(struct tag)},)
#define FREE(constant, number, name, section, tag, fields) \
    IF_DESCRIPTION(section, free(prologue->name##s.items);)
/* clang-format on */

void prologue_add(struct prologue *prologue, const struct record *record)
{
    switch (record->type) {
        RECORD_FAMILIES(ADD)
    case RECORD_CAPTURE:
        prologue->capture = record->capture;
        break;
    default:
        abort();
    }
}

bool prologue_record(const struct prologue *prologue, size_t index, struct record *record)
{
    const struct {
        enum record_type type;
        const void *items;
        size_t count, size;
    } parts[] = {{RECORD_CAPTURE, &prologue->capture, 1, sizeof prologue->capture}, RECORD_FAMILIES(PART)};
    for (size_t i = 0; i < COUNT_OF(parts); index -= parts[i++].count) {
        if (index < parts[i].count) {
            record->type = parts[i].type;
            memcpy((char *)record + offsetof(struct record, capture),
                   (const char *)parts[i].items + index * parts[i].size, parts[i].size);
            return true;
        }
    }
    return false;
}

const struct device *prologue_device(const struct prologue *prologue, uint32_t id)
{
    for (size_t i = 0; i < prologue->devices.count; i++)
        if (prologue->devices.items[i].id == id)
            return &prologue->devices.items[i];
    return NULL;
}

void prologue_free(struct prologue *prologue)
{
    RECORD_FAMILIES(FREE)
    *prologue = (struct prologue){0};
}
