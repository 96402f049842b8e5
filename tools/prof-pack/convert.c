#include "tools/prof-pack/convert.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/formats/record_json.h"
#include "common/stream/wire.h"
#include "tools/prof-pack/json_members.h"

struct converter {
    struct splitter *splitter;
    struct arena arena; /* of the current line */
    int64_t origin_ns;
    struct failure failure;
};

struct converter *converter_new(void)
{
    struct converter *converter = xcalloc(1, sizeof *converter);

    converter->splitter = splitter_new();
    return converter;
}

void converter_free(struct converter *converter)
{
    splitter_free(converter->splitter);
    arena_free(&converter->arena);
    free(converter);
}

/* Holds every int64_t and uint64_t. JSON may give one as an integer, a real or a string of digits. */
struct any_integer {
    bool negative;
    uint64_t magnitude;
};

static bool integer_from_digits(const char *text, struct any_integer *integer)
{
    integer->negative = *text == '-';
    text += integer->negative;
    if (!*text || text[strspn(text, "0123456789")])
        return false;
    errno = 0;
    integer->magnitude = strtoull(text, NULL, 10);
    return errno == 0;
}

static bool read_integer(const struct json_member *member, struct any_integer *integer)
{
    if (member->is_integer) {
        integer->negative = member->integer < 0;
        integer->magnitude = integer->negative ? -(uint64_t)member->integer : (uint64_t)member->integer;
        return true;
    }
    if (integer_from_digits(member->text, integer))
        return true;
    double size = fabs(member->real);
    if (member->type != JSON_NUMBER || size != floor(size) || size >= 0x1p64)
        return false;
    *integer = (struct any_integer){member->real < 0, (uint64_t)size};
    return true;
}

static bool read_unsigned(struct converter *converter, const struct json_member *member, uint64_t limit,
                          uint64_t *value)
{
    struct any_integer integer;

    if (!read_integer(member, &integer) || (integer.negative && integer.magnitude > 0) ||
        integer.magnitude > limit)
        return fail(&converter->failure, "expected a whole number from 0 to %" PRIu64, limit);
    *value = integer.magnitude;
    return true;
}

static bool read_u32(struct converter *converter, const struct json_member *member, uint32_t *value)
{
    uint64_t wide = 0;
    bool ok = read_unsigned(converter, member, UINT32_MAX, &wide);

    *value = (uint32_t)wide;
    return ok;
}

static bool read_duration(struct converter *converter, const struct json_member *member, int64_t *value)
{
    uint64_t wide = 0;
    bool ok = read_unsigned(converter, member, TIME_LIMIT - 1, &wide);

    *value = (int64_t)wide;
    return ok;
}

static bool read_signed(struct converter *converter, const struct json_member *member, int64_t *value)
{
    struct any_integer integer;

    if (!read_integer(member, &integer) || integer.magnitude > (uint64_t)INT64_MAX + integer.negative)
        return fail(&converter->failure, "expected a whole number that fits 64 bits");
    *value = (int64_t)(integer.negative ? -integer.magnitude : integer.magnitude);
    return true;
}

static bool read_time(struct converter *converter, const struct json_member *member, int64_t *time_ns)
{
    int64_t offset = 0;

    *time_ns = 0;
    if (member->type == JSON_NULL)
        return true;
    if (!read_signed(converter, member, &offset))
        return false;
    if (offset < -converter->origin_ns || offset >= TIME_LIMIT - converter->origin_ns)
        return fail(&converter->failure,
                    "the time is out of range; it is an offset from the capture's origin_ns");
    *time_ns = converter->origin_ns + offset;
    return true;
}

static bool read_real(struct converter *converter, const struct json_member *member, double *value)
{
    *value = member->is_integer ? (double)member->integer : member->real;
    if (member->type != JSON_NUMBER || !isfinite(*value))
        return fail(&converter->failure, "expected a finite number");
    return true;
}

static bool read_bool(struct converter *converter, const struct json_member *member, bool *value)
{
    *value = member->integer != 0;
    return member->type == JSON_BOOL || fail(&converter->failure, "expected true or false");
}

static bool read_enum(struct converter *converter, const struct json_member *member, const char *const *names,
                      uint32_t *value)
{
    uint32_t count = 0;

    for (; names[count]; count++) {
        if (member->type == JSON_STRING && strcmp(member->text, names[count]) == 0) {
            *value = count;
            return true;
        }
    }
    if (member->is_integer && member->integer >= 0 && member->integer < count)
        return read_u32(converter, member, value);
    return fail(&converter->failure, "expected a name such as \"%s\"; prof-stream(5) lists them",
                names[count - 1]);
}

static bool read_text(struct converter *converter, const struct json_member *member, struct text **text)
{
    if (member->type != JSON_STRING)
        return fail(&converter->failure, "expected a string");
    if (member->length > TEXT_LIMIT)
        return fail(&converter->failure, "a string is longer than %d bytes", TEXT_LIMIT);
    *text = text_new(&converter->arena, member->text, member->length);
    return true;
}

static bool split(struct converter *converter, const struct json_member *member, enum json_type type,
                  struct members *parts)
{
    *parts = (struct members){0};
    if (member->type != type)
        return fail(&converter->failure, "expected an %s", type == JSON_ARRAY ? "array" : "object");
    return split_json(converter->splitter, member->text, &converter->arena, parts, &converter->failure);
}

static bool read_list(struct converter *converter, const struct json_member *member, bool are_times,
                      struct numbers *list)
{
    struct members parts;

    if (!split(converter, member, JSON_ARRAY, &parts))
        return false;
    int64_t *values = arena_alloc(&converter->arena, parts.count * sizeof *values);
    for (size_t i = 0; i < parts.count; i++)
        if (!(are_times ? read_time : read_signed)(converter, &parts.items[i], &values[i]))
            return false;
    *list = (struct numbers){values, parts.count};
    return true;
}

static bool read_wrapped_cell(struct converter *converter, const struct json_member *member,
                              struct cell *cell)
{
    struct members parts;

    if (!split(converter, member, JSON_OBJECT, &parts))
        return false;
    if (parts.count == 1 && strcmp(parts.items[0].key, "time_ns") == 0) {
        cell->kind = CELL_TIME;
        return read_time(converter, &parts.items[0], &cell->integer);
    }
    if (parts.count == 1 && strcmp(parts.items[0].key, "integer") == 0) {
        cell->kind = CELL_INTEGER;
        return read_signed(converter, &parts.items[0], &cell->integer);
    }
    return fail(&converter->failure, "expected an object with the one key time_ns or integer");
}

/* jq prints a large real without a point, so a bare integer beyond 2^53 is taken as a real. */
static bool is_integer_cell(const struct json_member *member)
{
    return member->is_integer && fabs((double)member->integer) <= 0x1p53;
}

static bool read_cell(struct converter *converter, const struct json_member *member, struct cell *cell)
{
    *cell = (struct cell){.name = text_new(&converter->arena, member->key, strlen(member->key))};
    switch (member->type) {
    case JSON_NUMBER:
        cell->kind = is_integer_cell(member) ? CELL_INTEGER : CELL_REAL;
        if (cell->kind == CELL_INTEGER)
            return read_signed(converter, member, &cell->integer);
        return read_real(converter, member, &cell->real);
    case JSON_STRING:
        cell->kind = CELL_TEXT;
        return read_text(converter, member, &cell->text);
    case JSON_OBJECT:
        return read_wrapped_cell(converter, member, cell);
    default:
        return fail(&converter->failure, "expected a number or a string for \"%.100s\"", member->key);
    }
}

static bool read_cells(struct converter *converter, const struct json_member *member, struct cells *cells)
{
    struct members parts;

    if (!split(converter, member, JSON_OBJECT, &parts))
        return false;
    if (parts.count > WIRE_CELL_LIMIT)
        return fail(&converter->failure, "more than %d values in one sample", WIRE_CELL_LIMIT);
    struct cell *items = arena_alloc(&converter->arena, parts.count * sizeof *items);
    *cells = (struct cells){items, 0};
    for (size_t i = 0; i < parts.count; i++)
        if (parts.items[i].type != JSON_NULL &&
            !read_cell(converter, &parts.items[i], &items[cells->count++]))
            return false;
    return true;
}

static bool read_field(struct converter *converter, const struct json_member *member,
                       const struct field *field, struct record *record)
{
    switch (field->kind) {
    case FIELD_BOOL:
        return read_bool(converter, member, &FIELD_AT(bool, record, field));
    case FIELD_U32:
    case FIELD_OPTIONAL:
        return read_u32(converter, member, &FIELD_AT(uint32_t, record, field));
    case FIELD_ENUM:
        return read_enum(converter, member, field->names, &FIELD_AT(uint32_t, record, field));
    case FIELD_U64:
    case FIELD_ID:
        return read_unsigned(converter, member, UINT64_MAX, &FIELD_AT(uint64_t, record, field));
    case FIELD_I64:
        return read_signed(converter, member, &FIELD_AT(int64_t, record, field));
    case FIELD_TIME:
        return read_time(converter, member, &FIELD_AT(int64_t, record, field));
    case FIELD_DURATION:
        return read_duration(converter, member, &FIELD_AT(int64_t, record, field));
    case FIELD_REAL:
        return read_real(converter, member, &FIELD_AT(double, record, field));
    case FIELD_TEXT:
    case FIELD_MESSAGE:
        return read_text(converter, member, &FIELD_AT(struct text *, record, field));
    case FIELD_NUMBERS:
    case FIELD_TIMES:
        return read_list(converter, member, field->kind == FIELD_TIMES,
                         &FIELD_AT(struct numbers, record, field));
    case FIELD_CELLS:
        return read_cells(converter, member, &FIELD_AT(struct cells, record, field));
    }
    return false;
}

/* Keys mostly come in the schema's order, so the search goes on from `*position`. */
static const struct field *find_field(const struct schema *schema, const char *key, size_t *position)
{
    for (size_t tried = 0; tried < schema->field_count; tried++) {
        if (*position == schema->field_count)
            *position = 0;
        const struct field *field = &schema->fields[(*position)++];
        if (strcmp(field->name, key) == 0)
            return field;
    }
    return NULL;
}

static const struct json_member *find_member(const struct members *members, const char *key)
{
    for (size_t i = 0; i < members->count; i++)
        if (strcmp(members->items[i].key, key) == 0 && members->items[i].type != JSON_NULL)
            return &members->items[i];
    return NULL;
}

static bool start_record(const struct members *members, struct record *record, struct failure *failure)
{
    const struct json_member *member = find_member(members, "type");

    if (!member || member->type != JSON_STRING)
        return fail(failure, "no \"type\"; a filter must pass whole records on, as jq's select does");
    for (enum record_type type = RECORD_END; type < RECORD_TYPE_COUNT; type++) {
        bool has_line = type == RECORD_END || schemas[type].section != SECTION_FRAMING;
        if (has_line && strcmp(schemas[type].name, member->text) == 0) {
            record_init(record, type);
            return true;
        }
    }
    return fail(failure, "unknown type \"%.100s\"; prof-stream(5) lists them", member->text);
}

static bool read_origin(struct converter *converter, const struct members *members, struct failure *failure)
{
    const struct json_member *member = find_member(members, "origin_ns");

    converter->origin_ns = 0;
    if (member && !read_duration(converter, member, &converter->origin_ns))
        return fail(failure, "origin_ns: %s", converter->failure.reason);
    return true;
}

static bool is_outside_schema(const struct record *record, const char *key)
{
    return strcmp(key, "type") == 0 || (record->type == RECORD_CAPTURE && strcmp(key, "origin_ns") == 0) ||
           (record->type == RECORD_API && strcmp(key, LEVEL_NAME_KEY) == 0) ||
           (record->type == RECORD_TASK && strcmp(key, METRICS_KEY) == 0);
}

static bool read_fields(struct converter *converter, const struct members *members, struct record *record,
                        struct failure *failure)
{
    const struct schema *schema = &schemas[record->type];
    size_t position = 0;

    for (size_t i = 0; i < members->count; i++) {
        const struct json_member *member = &members->items[i];
        if (is_outside_schema(record, member->key))
            continue;
        const struct field *field = find_field(schema, member->key, &position);
        if (!field)
            return fail(failure, "type %s has no key \"%.100s\"; prof-stream(5) lists them", schema->name,
                        member->key);
        if (member->type != JSON_NULL && !read_field(converter, member, field, record))
            return fail(failure, "%s: %s", field->name, converter->failure.reason);
    }
    return true;
}

bool convert_line(struct converter *converter, const char *line, struct record *record,
                  struct failure *failure)
{
    struct members members;

    arena_clear(&converter->arena);
    if (*line != '{')
        return fail(failure, "not a JSON object; a filter must pass whole lines of prof-dump on");
    if (!split_json(converter->splitter, line, &converter->arena, &members, failure) ||
        !start_record(&members, record, failure))
        return false;
    if (record->type == RECORD_CAPTURE && !read_origin(converter, &members, failure))
        return false;
    return read_fields(converter, &members, record, failure);
}
