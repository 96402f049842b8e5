#include "common/stream/record.h"

#include <string.h>

#include "common/stream/schema.h"

const char *const formula_names[] = {"unknown", "time",      "cycles",      "ratio", "pipe_time", "quotient",
                                     "sum",     "bandwidth", "utilization", "count", NULL};

const char *const made_from_names[] = {"raw", "database", "table", NULL};

const char *const mark_event_names[] = {"marker", "push/pop", "start/end", "marker_ex", NULL};

const char *const copy_direction_names[] = {"host to host",      "host to device",    "device to host",
                                            "device to device",  "managed memory",    "addr device to device",
                                            "host to device ex", "device to host ex", NULL};

const char *const profiler_level_names[] = {"Level0", "Level1", "Level2", "Level_none", NULL};

const char *const memory_change_names[] = {"allocate", "release", "recycle", NULL};

static struct record blanks[RECORD_TYPE_COUNT];

__attribute__((constructor)) static void fill_blanks(void)
{
    for (unsigned type = 0; type < RECORD_TYPE_COUNT; type++) {
        blanks[type].type = (enum record_type)type;
        for (size_t i = 0; i < schemas[type].field_count; i++) {
            const struct field *field = &schemas[type].fields[i];
            if (field->kind == FIELD_OPTIONAL)
                FIELD_AT(uint32_t, &blanks[type], field) = NONE;
            else if (field->kind == FIELD_TEXT || field->kind == FIELD_MESSAGE)
                FIELD_AT(struct text *, &blanks[type], field) = &empty_text;
        }
    }
}

void record_init(struct record *record, enum record_type type)
{
    memcpy(record, &blanks[type], schemas[type].size);
}

bool field_is_default(const struct record *record, const struct field *field)
{
    switch (field->kind) {
    case FIELD_BOOL:
        return !FIELD_AT(const bool, record, field);
    case FIELD_U32:
    case FIELD_ENUM:
        return !FIELD_AT(const uint32_t, record, field);
    case FIELD_OPTIONAL:
        return FIELD_AT(const uint32_t, record, field) == NONE;
    case FIELD_REAL:
        return FIELD_AT(const double, record, field) == 0;
    case FIELD_TEXT:
    case FIELD_MESSAGE:
        return text_is_empty(FIELD_AT(struct text *const, record, field));
    case FIELD_NUMBERS:
    case FIELD_TIMES:
        return !FIELD_AT(const struct numbers, record, field).count;
    case FIELD_CELLS:
        return !FIELD_AT(const struct cells, record, field).count;
    default:
        return !FIELD_AT(const uint64_t, record, field);
    }
}

static struct text *copy_text(const struct text *text, struct arena *arena)
{
    return text_is_empty(text) ? &empty_text : text_new(arena, text->bytes, text->length);
}

static void *copy_items(const void *items, size_t size, struct arena *arena)
{
    return size ? memcpy(arena_alloc(arena, size), items, size) : NULL;
}

static void copy_cells(struct cells *cells, struct arena *arena)
{
    struct cell *items = copy_items(cells->items, cells->count * sizeof *items, arena);
    for (size_t i = 0; items && i < cells->count; i++) {
        items[i].name = copy_text(items[i].name, arena);
        if (items[i].kind == CELL_TEXT)
            items[i].text = copy_text(items[i].text, arena);
    }
    cells->items = items;
}

void record_copy(struct record *copy, const struct record *record, struct arena *arena)
{
    const struct schema *schema = &schemas[record->type];
    memmove(copy, record, schema->size);
    for (const struct field *field = schema->fields; field != schema->fields + schema->field_count; field++) {
        if (field->kind == FIELD_TEXT || field->kind == FIELD_MESSAGE) {
            FIELD_AT(struct text *, copy, field) = copy_text(FIELD_AT(struct text *, copy, field), arena);
        } else if (field->kind == FIELD_NUMBERS || field->kind == FIELD_TIMES) {
            struct numbers *numbers = &FIELD_AT(struct numbers, copy, field);
            numbers->values = copy_items(numbers->values, numbers->count * sizeof *numbers->values, arena);
        } else if (field->kind == FIELD_CELLS) {
            copy_cells(&FIELD_AT(struct cells, copy, field), arena);
        }
    }
}

const char *api_level_name(uint32_t level)
{
    switch (level) {
    case LEVEL_ACL:
        return "acl";
    case LEVEL_MODEL:
        return "model";
    case LEVEL_NODE:
        return "node";
    case LEVEL_COMMUNICATION:
        return "communication";
    case LEVEL_RUNTIME:
        return "runtime";
    default:
        return "";
    }
}
