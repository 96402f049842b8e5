#include "common/job/digest_records.h"

#include <errno.h>
#include <stdlib.h>

#include "common/base/out.h"
#include "common/collectives/analysis.h"

enum value_kind { VALUE_INTEGER, VALUE_TIME, VALUE_NAME, VALUE_GROUP, VALUE_TRANSPORT };

enum { VALUE_LIMIT = 13 };

struct value {
    const char *name;
    enum value_kind kind;
    size_t offset;    /* of an integer or a time */
    bool is_optional; /* it is left out where it is as in `unknown` */
};

static const struct digest_record unknown = {.step = NONE, .remote_rank = NONE};

#define INTEGER(member) VALUE_INTEGER, offsetof(struct digest_record, member), false
#define OPTIONAL_INTEGER(member) VALUE_INTEGER, offsetof(struct digest_record, member), true
#define OPTIONAL_TIME(member) VALUE_TIME, offsetof(struct digest_record, member), true

/* clang-format off */
#define CALL_VALUES \
    {"group", .kind = VALUE_GROUP}, \
    {"name", .kind = VALUE_NAME}, \
    {"number", INTEGER(number)}, \
    {"run", INTEGER(run)}, \
    {"elapse(ns)", INTEGER(elapse_ns)}, \
    {"wait(ns)", INTEGER(wait_ns)}, \
    {"start", OPTIONAL_TIME(start_ns)}, \
    {"op", OPTIONAL_INTEGER(op)}, \
    {"own_number", OPTIONAL_INTEGER(own_number)}, \
    {"described", OPTIONAL_INTEGER(detailed_ops)}, \
    {"hidden(ns)", OPTIONAL_INTEGER(hidden_ns)}, \
    {"step", OPTIONAL_INTEGER(step)}
/* clang-format on */

static const struct layout {
    const char *metric;
    struct value values[VALUE_LIMIT + 1];
} layouts[DIGEST_KIND_COUNT] = {
    [DIGEST_COLLECTIVE] = {"comm_collective", {CALL_VALUES}},
    [DIGEST_EXCHANGE] = {"comm_exchange", {CALL_VALUES, {"remote_rank", OPTIONAL_INTEGER(remote_rank)}}},
    [DIGEST_LINK] = {"comm_link",
                     {{"group", .kind = VALUE_GROUP},
                      {"remote_rank", INTEGER(remote_rank)},
                      {"transport", .kind = VALUE_TRANSPORT},
                      {"packets", INTEGER(traffic.packets)},
                      {"size(B)", INTEGER(traffic.bytes)},
                      {"transit(ns)", INTEGER(traffic.ns)}}},
    [DIGEST_TOTAL] = {"comm_total",
                      {{"described", INTEGER(detailed_ops)},
                       {"wait(ns)", INTEGER(wait_ns)},
                       {"transit(ns)", INTEGER(transit_ns)},
                       {"compute(ns)", INTEGER(compute_ns)},
                       {"start", OPTIONAL_TIME(start_ns)},
                       {"end", OPTIONAL_TIME(end_ns)},
                       {"exposed(ns)", OPTIONAL_INTEGER(exposed_ns)}}},
};

static int64_t integer_of(const struct digest_record *record, const struct value *value)
{
    int64_t integer;
    memcpy(&integer, (const char *)record + value->offset, sizeof integer);
    return integer;
}

static enum cell_kind cell_kind_of(const struct value *value)
{
    return value->kind == VALUE_INTEGER ? CELL_INTEGER : value->kind == VALUE_TIME ? CELL_TIME : CELL_TEXT;
}

static struct cell cell_of(const struct digest_record *record, const struct value *value,
                           struct text_pool *names)
{
    struct cell cell = {.name = text_intern_string(names, value->name), .kind = cell_kind_of(value)};
    char digits[NUMBER_TEXT_LIMIT];
    switch (value->kind) {
    case VALUE_INTEGER:
    case VALUE_TIME:
        cell.integer = integer_of(record, value);
        break;
    case VALUE_NAME:
        cell.text = record->name;
        break;
    case VALUE_GROUP: /* as text, since jq would round it */
        cell.text = text_intern(names, digits, (size_t)(put_u64(digits, record->group) - digits));
        break;
    case VALUE_TRANSPORT:
        cell.text = text_intern_string(names, transport_names[record->transport]);
        break;
    }
    return cell;
}

bool source_shifts_numbers(const struct source *source)
{
    const char *file = source->file->bytes;
    return (source->lost_records || source->skipped_bytes || source->damage->length) &&
           (strstr(file, "api_event") || strstr(file, "task_track"));
}

void digest_record_write(struct stream_writer *stream, const struct digest_record *record, int64_t time_ns,
                         struct text_pool *texts)
{
    const struct layout *layout = &layouts[record->kind];
    struct cell cells[VALUE_LIMIT];
    size_t count = 0;
    for (const struct value *value = layout->values; value->name; value++)
        if (!value->is_optional || integer_of(record, value) != integer_of(&unknown, value))
            cells[count++] = cell_of(record, value, texts);

    struct record stream_record;
    record_init(&stream_record, RECORD_SAMPLE);
    stream_record.sample.start_ns = time_ns;
    stream_record.sample.device = record->device;
    stream_record.sample.metric = text_intern_string(texts, layout->metric);
    stream_record.sample.values = (struct cells){cells, count};
    stream_write(stream, &stream_record);
}

static bool read_group(const struct text *text, uint64_t *group)
{
    errno = 0;
    *group = strtoull(text->bytes, NULL, 10);
    return errno == 0 && text->length > 0 && strspn(text->bytes, "0123456789") == text->length;
}

static bool read_transport(const struct text *text, enum transport *transport)
{
    for (*transport = 0; *transport < TRANSPORT_COUNT; ++*transport)
        if (text_is(text, transport_names[*transport]))
            return true;
    return false;
}

static bool read_cell(const struct cell *cell, const struct value *value, struct digest_record *record)
{
    if (cell->kind != cell_kind_of(value))
        return false;
    switch (value->kind) {
    case VALUE_INTEGER:
    case VALUE_TIME:
        memcpy((char *)record + value->offset, &cell->integer, sizeof cell->integer);
        return cell->integer >= 0 && cell->integer < TIME_LIMIT;
    case VALUE_NAME:
        record->name = cell->text;
        return true;
    case VALUE_GROUP:
        return read_group(cell->text, &record->group);
    case VALUE_TRANSPORT:
        return read_transport(cell->text, &record->transport);
    }
    return false;
}

/* A filter may have changed the order of the cells, but most often has not. */
static const struct cell *find_cell(const struct cells *cells, const char *name, size_t usual_place)
{
    if (usual_place < cells->count && text_is(cells->items[usual_place].name, name))
        return &cells->items[usual_place];
    for (size_t i = 0; i < cells->count; i++)
        if (text_is(cells->items[i].name, name))
            return &cells->items[i];
    return NULL;
}

bool digest_record_read(const struct sample *sample, struct digest_record *record)
{
    enum digest_kind kind = 0;
    while (!text_is(sample->metric, layouts[kind].metric))
        if (++kind == DIGEST_KIND_COUNT)
            return false;
    *record = unknown;
    record->kind = kind;
    record->device = sample->device;
    for (size_t i = 0; layouts[kind].values[i].name; i++) {
        const struct value *value = &layouts[kind].values[i];
        const struct cell *cell = find_cell(&sample->values, value->name, i);
        if (cell ? !read_cell(cell, value, record) : !value->is_optional)
            die("a %s sample has no valid \"%s\"; make the digest again", layouts[kind].metric, value->name);
    }
    return true;
}
