#include "tools/prof-iter/catalog.h"

#include <stdarg.h>
#include <stdio.h>

struct sorter *catalog_new(void)
{
    struct sorter *catalog = sorter_new(sizeof(struct catalog_entry));

    sorter_retain(catalog);
    return catalog;
}

static const struct model *find_model(const struct prologue *prologue, uint32_t id)
{
    for (size_t i = 0; i < prologue->models.count; i++)
        if (prologue->models.items[i].id == id)
            return &prologue->models.items[i];
    return NULL;
}

struct text *model_name(const struct prologue *prologue, uint32_t model)
{
    const struct model *found = model == NONE ? NULL : find_model(prologue, model);

    return found ? found->name : &empty_text;
}

void catalog_add(struct sorter *catalog, const struct prologue *prologue, const struct iteration *iteration)
{
    if (iteration->model != NONE && !find_model(prologue, iteration->model))
        return;

    uint64_t model_and_device = (uint64_t)iteration->model << 32 | iteration->device;
    struct catalog_entry *entry = sorter_add(catalog, model_and_device, iteration->number, sizeof *entry);
    entry->model = iteration->model;
    entry->device = iteration->device;
    entry->number = iteration->number;
    entry->start_ns = iteration->start_ns;
    entry->duration_ns = iteration->duration_ns;
    entry->previous_end_ns = iteration->previous_end_ns;
}

static void PRINTF_LIKE(2) append(struct failure *failure, const char *format, ...)
{
    size_t used = strlen(failure->reason);
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(failure->reason + used, sizeof failure->reason - used, format, arguments);
    va_end(arguments);
}

/* Consumes a run of consecutive numbers of one model and device. */
static void describe_numbers(struct sorter *catalog, struct failure *failure)
{
    const struct catalog_entry *entry = sorter_peek(catalog);
    uint64_t model_and_device = entry->key.major, first = entry->number, last = first;

    for (; entry && entry->key.major == model_and_device && entry->number <= last + 1;
         entry = sorter_peek(catalog)) {
        last = entry->number;
        sorter_drop(catalog);
    }
    append(failure, "%u", (unsigned)first);
    if (last > first)
        append(failure, "-%u", (unsigned)last);
}

static void describe_model(const struct catalog_entry *entry, const struct prologue *prologue,
                           struct failure *failure)
{
    append(failure, "; model %u", entry->model);
    if (prologue->devices.count > 1)
        append(failure, " on device %u", entry->device);
    append(failure, entry->model == NONE ? " has steps " : " has iterations ");
}

void catalog_describe(struct sorter *catalog, const struct prologue *prologue, struct failure *failure)
{
    enum { ROOM_FOR_THE_REST = 200 };
    const struct catalog_entry *entry;
    uint64_t model_and_device = 0;

    if (sorter_count(catalog) == 0) {
        append(failure, "; the capture has no steps, and no iterations of a model with operators");
        return;
    }
    sorter_rewind(catalog);
    for (bool first = true; (entry = sorter_peek(catalog)); first = false) {
        if (strlen(failure->reason) > sizeof failure->reason - ROOM_FOR_THE_REST) {
            append(failure, "; prof-iter --list shows the rest");
            return;
        }
        if (first || entry->key.major != model_and_device)
            describe_model(entry, prologue, failure);
        else
            append(failure, ", ");
        model_and_device = entry->key.major;
        describe_numbers(catalog, failure);
    }
}

void catalog_add_columns(struct table *table)
{
    table_columns(table, "Device_id,Model ID,Model Name,Iteration ID,Start(us),Duration(us),rank");
}

void catalog_add_rows(struct sorter *catalog, const struct prologue *prologue, struct table *table)
{
    table_set_origin(table, prologue->capture.start_ns);
    for (const struct catalog_entry *entry; (entry = sorter_peek(catalog)); sorter_drop(catalog)) {
        table_device(table, entry->device);
        table_u64(table, entry->model);
        table_optional_text(table, model_name(prologue, entry->model));
        table_u64(table, entry->number);
        table_time(table, entry->start_ns);
        table_duration(table, entry->duration_ns);
        table_rank(table, &prologue->capture);
        table_end_row(table);
    }
}
