#include "common/job/digest_records.h"

#include <errno.h>
#include <stdlib.h>

#include "common/base/out.h"
#include "common/collectives/analysis.h"

enum value_kind { VALUE_INTEGER, VALUE_NAME, VALUE_GROUP, VALUE_TRANSPORT };

enum { VALUE_LIMIT = 6 };

struct value {
    const char *name;
    enum value_kind kind;
    size_t offset; /* of an integer */
};

#define INTEGER(member) VALUE_INTEGER, offsetof(struct digest_record, member)

static const struct layout {
    const char *metric;
    struct value values[VALUE_LIMIT + 1];
} layouts[DIGEST_KIND_COUNT] = {
    [DIGEST_COLLECTIVE] = {"comm_collective",
                           {{"group", VALUE_GROUP, 0},
                            {"name", VALUE_NAME, 0},
                            {"number", INTEGER(number)},
                            {"run", INTEGER(run)},
                            {"elapse(ns)", INTEGER(elapse_ns)},
                            {"wait(ns)", INTEGER(wait_ns)}}},
    [DIGEST_LINK] = {"comm_link",
                     {{"group", VALUE_GROUP, 0},
                      {"remote_rank", INTEGER(remote_rank)},
                      {"transport", VALUE_TRANSPORT, 0},
                      {"packets", INTEGER(traffic.packets)},
                      {"size(B)", INTEGER(traffic.bytes)},
                      {"transit(ns)", INTEGER(traffic.ns)}}},
    [DIGEST_TOTAL] = {"comm_total",
                      {{"described", INTEGER(detailed_ops)},
                       {"wait(ns)", INTEGER(wait_ns)},
                       {"transit(ns)", INTEGER(transit_ns)},
                       {"compute(ns)", INTEGER(compute_ns)}}},
};

static struct cell cell_of(const struct digest_record *record, const struct value *value,
                           struct text_pool *names)
{
    struct cell cell = {.name = text_intern_string(names, value->name), .kind = CELL_TEXT};
    char digits[NUMBER_TEXT_LIMIT];
    switch (value->kind) {
    case VALUE_INTEGER:
        cell.kind = CELL_INTEGER;
        memcpy(&cell.integer, (const char *)record + value->offset, sizeof cell.integer);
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

void digest_writer_start_capture(struct digest_writer *writer, const struct prologue *prologue)
{
    struct prologue kept = {
        .capture = prologue->capture, .devices = prologue->devices, .groups = prologue->groups};
    for (size_t i = 0; i < prologue->sources.count; i++)
        if (source_shifts_numbers(&prologue->sources.items[i]))
            *ARRAY_PUSH(kept.sources) = prologue->sources.items[i];
    stream_write_prologue(writer->stream, &kept);
    free(kept.sources.items);
    writer->start_ns = prologue->capture.start_ns;
}

void digest_writer_add(void *context, const struct digest_record *record)
{
    struct digest_writer *writer = context;
    struct text_pool *names = &writer->texts;
    if (names->arena.total > TEXT_LIMIT) /* a long stream keeps bringing new groups */
        text_pool_free(names);
    const struct layout *layout = &layouts[record->kind];
    struct cell cells[VALUE_LIMIT];
    size_t count = 0;
    for (; layout->values[count].name; count++)
        cells[count] = cell_of(record, &layout->values[count], names);

    struct record stream_record;
    record_init(&stream_record, RECORD_SAMPLE);
    stream_record.sample.start_ns = writer->start_ns;
    stream_record.sample.device = record->device;
    stream_record.sample.metric = text_intern_string(names, layout->metric);
    stream_record.sample.values = (struct cells){cells, count};
    stream_write(writer->stream, &stream_record);
}

void digest_writer_finish(struct digest_writer *writer)
{
    stream_finish(writer->stream);
    text_pool_free(&writer->texts);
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
    if (cell->kind != (value->kind == VALUE_INTEGER ? CELL_INTEGER : CELL_TEXT))
        return false;
    switch (value->kind) {
    case VALUE_INTEGER:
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
    for (size_t i = 0; i < cells->count; i++) {
        const struct cell *cell = &cells->items[(usual_place + i) % cells->count];
        if (text_is(cell->name, name))
            return cell;
    }
    return NULL;
}

bool digest_record_read(const struct sample *sample, struct digest_record *record, const char *stream_name)
{
    enum digest_kind kind = 0;
    while (!text_is(sample->metric, layouts[kind].metric))
        if (++kind == DIGEST_KIND_COUNT)
            return false;
    *record = (struct digest_record){.kind = kind, .device = sample->device};
    for (size_t i = 0; layouts[kind].values[i].name; i++) {
        const struct value *value = &layouts[kind].values[i];
        const struct cell *cell = find_cell(&sample->values, value->name, i);
        if (!cell || !read_cell(cell, value, record))
            die("%s: a %s sample has no valid \"%s\"; make the digest again", stream_name,
                layouts[kind].metric, value->name);
    }
    return true;
}
