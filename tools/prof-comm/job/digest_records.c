#include "tools/prof-comm/job/digest_records.h"

#include <errno.h>
#include <stdlib.h>

#include "common/base/out.h"
#include "tools/prof-comm/analysis/analysis.h"

enum value_kind { VALUE_INTEGER, VALUE_NAME, VALUE_GROUP, VALUE_TRANSPORT };

enum { VALUE_LIMIT = 6 };

struct value {
    const char *name;
    enum value_kind kind;
    size_t offset; /* of an integer */
};

#define INTEGER(member) VALUE_INTEGER, offsetof(struct figure, member)

static const struct layout {
    const char *metric;
    struct value values[VALUE_LIMIT + 1];
} layouts[FIGURE_KIND_COUNT] = {
    [FIGURE_COLLECTIVE] = {"comm_collective",
                           {{"group", VALUE_GROUP, 0},
                            {"name", VALUE_NAME, 0},
                            {"number", INTEGER(number)},
                            {"run", INTEGER(run)},
                            {"elapse(ns)", INTEGER(elapse_ns)},
                            {"wait(ns)", INTEGER(wait_ns)}}},
    [FIGURE_LINK] = {"comm_link",
                     {{"group", VALUE_GROUP, 0},
                      {"remote_rank", INTEGER(remote_rank)},
                      {"transport", VALUE_TRANSPORT, 0},
                      {"packets", INTEGER(traffic.packets)},
                      {"size(B)", INTEGER(traffic.bytes)},
                      {"transit(ns)", INTEGER(traffic.ns)}}},
    [FIGURE_TOTAL] = {"comm_total",
                      {{"described", INTEGER(described)},
                       {"wait(ns)", INTEGER(wait_ns)},
                       {"transit(ns)", INTEGER(transit_ns)},
                       {"compute(ns)", INTEGER(compute_ns)}}},
};

static struct cell cell_of(const struct figure *figure, const struct value *value, struct text_pool *names)
{
    struct cell cell = {.name = text_intern_string(names, value->name), .kind = CELL_TEXT};
    char digits[NUMBER_TEXT_LIMIT];
    switch (value->kind) {
    case VALUE_INTEGER:
        cell.kind = CELL_INTEGER;
        memcpy(&cell.integer, (const char *)figure + value->offset, sizeof cell.integer);
        break;
    case VALUE_NAME:
        cell.text = figure->name;
        break;
    case VALUE_GROUP: /* as text, since jq would round it */
        cell.text = text_intern(names, digits, (size_t)(put_u64(digits, figure->group) - digits));
        break;
    case VALUE_TRANSPORT:
        cell.text = text_intern_string(names, transport_names[figure->transport]);
        break;
    }
    return cell;
}

void figures_start_capture(struct figure_writer *writer, const struct prologue *prologue)
{
    struct prologue kept = {
        .capture = prologue->capture, .devices = prologue->devices, .groups = prologue->groups};
    stream_write_prologue(writer->stream, &kept);
    writer->start_ns = prologue->capture.start_ns;
}

void figure_write(void *context, const struct figure *figure)
{
    struct figure_writer *writer = context;
    struct text_pool *names = &writer->texts;
    if (names->arena.total > TEXT_LIMIT) /* the groups of a long stream never stop being new */
        text_pool_free(names);
    const struct layout *layout = &layouts[figure->kind];
    struct cell cells[VALUE_LIMIT];
    size_t count = 0;
    for (; layout->values[count].name; count++)
        cells[count] = cell_of(figure, &layout->values[count], names);

    struct record record;
    record_init(&record, RECORD_SAMPLE);
    record.sample.start_ns = writer->start_ns;
    record.sample.device = figure->device;
    record.sample.metric = text_intern_string(names, layout->metric);
    record.sample.values = (struct cells){cells, count};
    stream_write(writer->stream, &record);
}

void figures_finish(struct figure_writer *writer)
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

static bool read_cell(const struct cell *cell, const struct value *value, struct figure *figure)
{
    if (cell->kind != (value->kind == VALUE_INTEGER ? CELL_INTEGER : CELL_TEXT))
        return false;
    switch (value->kind) {
    case VALUE_INTEGER:
        memcpy((char *)figure + value->offset, &cell->integer, sizeof cell->integer);
        return cell->integer >= 0 && cell->integer < TIME_LIMIT;
    case VALUE_NAME:
        figure->name = cell->text;
        return true;
    case VALUE_GROUP:
        return read_group(cell->text, &figure->group);
    case VALUE_TRANSPORT:
        return read_transport(cell->text, &figure->transport);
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

bool figure_read(const struct sample *sample, struct figure *figure, const char *stream_name)
{
    enum figure_kind kind = 0;
    while (!text_is(sample->metric, layouts[kind].metric))
        if (++kind == FIGURE_KIND_COUNT)
            return false;
    *figure = (struct figure){.kind = kind, .device = sample->device};
    for (size_t i = 0; layouts[kind].values[i].name; i++) {
        const struct value *value = &layouts[kind].values[i];
        const struct cell *cell = find_cell(&sample->values, value->name, i);
        if (!cell || !read_cell(cell, value, figure))
            die("%s: a %s sample has no valid \"%s\"; make the digest again", stream_name,
                layouts[kind].metric, value->name);
    }
    return true;
}
