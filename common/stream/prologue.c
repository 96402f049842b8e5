#include <stdlib.h>
#include <string.h>

#include "common/stream/stream.h"

void prologue_add(struct prologue *prologue, const struct record *record)
{
    switch (record->type) {
    case RECORD_CAPTURE:
        prologue->capture = record->capture;
        break;
    case RECORD_DEVICE:
        *ARRAY_PUSH(prologue->devices) = record->device;
        break;
    case RECORD_MODEL:
        *ARRAY_PUSH(prologue->models) = record->model;
        break;
    case RECORD_GROUP:
        *ARRAY_PUSH(prologue->groups) = record->group;
        break;
    case RECORD_COLUMN:
        *ARRAY_PUSH(prologue->columns) = record->column;
        break;
    case RECORD_SOURCE:
        *ARRAY_PUSH(prologue->sources) = record->source;
        break;
    case RECORD_SELECTION:
        *ARRAY_PUSH(prologue->selections) = record->selection;
        break;
    default:
        abort();
    }
}

bool prologue_record(const struct prologue *prologue, size_t index, struct record *record)
{
#define PART(type, array)                                                                                    \
    {                                                                                                        \
        type, (array).items, (array).count, sizeof *(array).items                                            \
    }
    const struct {
        enum record_type type;
        const void *items;
        size_t count, size;
    } parts[] = {
        {RECORD_CAPTURE, &prologue->capture, 1, sizeof prologue->capture},
        PART(RECORD_DEVICE, prologue->devices),
        PART(RECORD_MODEL, prologue->models),
        PART(RECORD_GROUP, prologue->groups),
        PART(RECORD_COLUMN, prologue->columns),
        PART(RECORD_SOURCE, prologue->sources),
        PART(RECORD_SELECTION, prologue->selections),
    };
#undef PART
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
    free(prologue->devices.items);
    free(prologue->models.items);
    free(prologue->groups.items);
    free(prologue->columns.items);
    free(prologue->sources.items);
    free(prologue->selections.items);
    *prologue = (struct prologue){0};
}
