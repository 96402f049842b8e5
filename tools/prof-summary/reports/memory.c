/* memory_record and operator_memory: the allocations of operators, as they came and paired with releases. */
#include <stdlib.h>

#include "tools/prof-summary/reports/registry.h"

enum { KB = 1024 };

struct levels {
    uint64_t allocated, reserved;
};

static void add_levels(struct table *table, struct levels levels)
{
    table_size(table, (double)levels.allocated, KB);
    table_size(table, (double)levels.reserved, KB);
}

static void end_row_with_device(struct table *table, uint32_t device)
{
    char name[2 * NUMBER_TEXT_LIMIT];
    *put_u64(stpcpy(name, "NPU:"), device) = '\0';
    table_string(table, name);
    table_end_row(table);
}

static void write_record(void *output, const struct record *record)
{
    const struct memory *memory = &record->memory;
    struct table *table = report_row(output);
    table_device(table, memory->device);
    table_string(table, "GE");
    table_time(table, memory->start_ns);
    add_levels(table, (struct levels){memory->total_allocated, memory->total_reserved});
    end_row_with_device(table, memory->device);
}

DEFINE_REPORT(memory_record) = {
    .name = "memory_record",
    .about = "operator memory in use after each allocation and release",
    .reads = READS(RECORD_MEMORY),
    .columns = "Device_id,Component,Timestamp(us),Total Allocated(KB),Total Reserved(KB),Device",
    .add = write_record,
};

/* An allocation or a release. Any number may be open at once, so they are paired by sorting. */
struct event {
    struct sort_key key;
    size_t size; /* of this item */
    uint64_t position;
    int64_t time_ns, bytes;
    struct levels levels;
    int64_t held_ns; /* this and the next are 0 until an allocation has met its release */
    struct levels release_levels;
    uint32_t device;
    char name[];
};

struct operator_memory {
    struct report_output *output;
    struct sorter *events;
};

static void *begin(const struct report_context *context)
{
    struct operator_memory *report = xmalloc(sizeof *report);
    *report = (struct operator_memory){context->output, sorter_new(0)};
    return report;
}

static void add(void *state, const struct record *record)
{
    struct operator_memory *report = state;
    const struct memory *memory = &record->memory;
    if (memory->bytes == 0)
        return;
    uint64_t owner = hash_bytes(memory->name->bytes, memory->name->length) + memory->device;
    size_t size = sizeof(struct event) + memory->name->length + 1;
    struct event *event = sorter_add(report->events, memory->address, owner, size);
    *event = (struct event){.key = {memory->address, owner},
                            .size = size,
                            .position = sorter_count(report->events),
                            .time_ns = memory->start_ns,
                            .bytes = memory->bytes,
                            .levels = {memory->total_allocated, memory->total_reserved},
                            .device = memory->device};
    memcpy(event->name, memory->name->bytes, memory->name->length + 1);
}

static bool releases(const struct event *event, const struct event *allocation)
{
    return event && event->bytes < 0 && event->key.major == allocation->key.major &&
           event->device == allocation->device && strcmp(event->name, allocation->name) == 0;
}

/* Rows come in order of release. Allocations that were never released follow. */
static void add_pair(struct sorter *rows, const struct event *allocation, const struct event *next)
{
    bool released = releases(next, allocation);
    struct sort_key key = {!released, released ? next->position : allocation->position};
    struct event *row = sorter_add(rows, key.major, key.minor, allocation->size);
    memcpy(row, allocation, allocation->size);
    row->key = key;
    if (released) {
        row->held_ns = next->time_ns - allocation->time_ns;
        row->release_levels = next->levels;
    }
}

static struct sorter *pair_events(struct sorter *events)
{
    struct sorter *rows = sorter_new(0);
    struct arena arena = {0};
    for (const struct event *event; (event = sorter_peek(events));) {
        const struct event *copy = memcpy(arena_alloc(&arena, event->size), event, event->size);
        sorter_drop(events);
        if (copy->bytes > 0)
            add_pair(rows, copy, sorter_peek(events));
        arena_clear(&arena);
    }
    arena_free(&arena);
    return rows;
}

static void end(void *state)
{
    struct operator_memory *report = state;
    struct sorter *rows = pair_events(report->events);
    for (const struct event *row; (row = sorter_peek(rows)); sorter_drop(rows)) {
        struct table *table = report_row(report->output);
        table_device(table, row->device);
        table_string(table, row->name);
        table_size(table, (double)row->bytes, KB);
        table_time(table, row->time_ns);
        table_duration(table, row->held_ns);
        add_levels(table, row->levels);
        add_levels(table, row->release_levels);
        end_row_with_device(table, row->device);
    }
    sorter_free(rows);
    sorter_free(report->events);
    free(report);
}

DEFINE_REPORT(operator_memory) = {
    .name = "operator_memory",
    .about = "each allocation of an operator, and how long it was held",
    .columns = "Device_id,Name,Size(KB),Allocation Time(us),Duration(us),Allocation Total Allocated(KB),"
               "Allocation Total Reserved(KB),Release Total Allocated(KB),Release Total Reserved(KB),Device",
    .reads = READS(RECORD_MEMORY),
    .begin = begin,
    .add = add,
    .end = end,
};
