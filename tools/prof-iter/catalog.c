#include "tools/prof-iter/catalog.h"

#include <stdarg.h>
#include <stdio.h>

#include "common/stream/record_sort.h"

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

static void catalog_add(struct sorter *catalog, const struct catalog_entry *entry)
{
    struct sort_key key = {(uint64_t)entry->model << 32 | entry->device, entry->number};
    struct catalog_entry *added = sorter_add(catalog, key.major, key.minor, sizeof *added);

    *added = *entry;
    added->key = key;
}

/* The host begins its work for an iteration when the one before has ended. */
static void add_iteration(struct sorter *catalog, const struct iteration *iteration)
{
    catalog_add(catalog, &(struct catalog_entry){
                             .kind = ITERATION_MARKED,
                             .model = iteration->model,
                             .device = iteration->device,
                             .number = iteration->number,
                             .start_ns = iteration->start_ns,
                             .duration_ns = iteration->duration_ns,
                             .host_start_ns = iteration->previous_end_ns,
                             .host_end_ns = MIN(iteration->start_ns + iteration->duration_ns, TIME_LIMIT - 1),
                         });
}

static void add_profiler_step(struct sorter *catalog, const struct profiler_step *step)
{
    catalog_add(catalog, &(struct catalog_entry){
                             .kind = STEP_OF_PROFILER,
                             .model = NONE,
                             .device = NONE,
                             .number = step->number,
                             .start_ns = step->start_ns,
                             .duration_ns = step->duration_ns,
                             .host_start_ns = step->start_ns,
                             .host_end_ns = MIN(step->start_ns + step->duration_ns, TIME_LIMIT - 1),
                         });
}

struct sorter *catalog_of_found_steps(struct finder *finder, const struct prologue *prologue,
                                      struct omissions *omissions)
{
    struct sorter *steps = sorter_new(sizeof(struct found_step));
    struct failure why;
    if (!finder_finish_capture(finder, prologue, steps, &why))
        omissions_add(omissions, &why);

    struct sorter *catalog = NULL;
    for (const struct found_step *step; (step = sorter_next(steps));) {
        if (!catalog)
            catalog = catalog_new();
        catalog_add(catalog, &(struct catalog_entry){
                                 .kind = STEP_FOUND,
                                 .model = NONE,
                                 .device = step->device,
                                 .number = step->number,
                                 .start_ns = step->start_ns,
                                 .duration_ns = step->duration_ns,
                                 .host_start_ns = step->host_start_ns,
                                 .host_end_ns = step->host_end_ns,
                                 .kernels = step->kernels,
                             });
    }
    sorter_free(steps);
    return catalog;
}

const struct record *catalog_read(struct sorter *catalog, const struct prologue *prologue,
                                  struct stream_reader *reader, struct sorter *records)
{
    const struct record *record;
    bool has_steps = false;

    while ((record = stream_next(reader)) && record->type == RECORD_ITERATION) {
        const struct iteration *iteration = &record->iteration;
        has_steps |= iteration->model == NONE;
        if (iteration->model == NONE || find_model(prologue, iteration->model))
            add_iteration(catalog, iteration);
        if (records)
            sorter_add_record(records, 0, 0, record);
    }
    for (size_t i = 0; !has_steps && i < prologue->profiler_steps.count; i++)
        if (prologue->profiler_steps.items[i].number != NONE)
            add_profiler_step(catalog, &prologue->profiler_steps.items[i]);
    return record;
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
    if (prologue->devices.count > 1 && entry->device != NONE)
        append(failure, " on device %u", entry->device);
    append(failure, entry->model == NONE ? " has steps " : " has iterations ");
}

void catalog_describe(struct sorter *catalog, const struct prologue *prologue, struct failure *failure)
{
    enum { ROOM_FOR_THE_REST = 200 };
    const struct catalog_entry *entry;
    uint64_t model_and_device = 0;

    if (sorter_count(catalog) == 0) {
        append(failure, "; the capture has no steps, and no iterations of a model with operators; --auto or "
                        "--every may find steps");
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

void catalog_add_columns(struct table *table, bool counts_kernels)
{
    table_columns(table, "Device_id,Model ID,Model Name,Iteration ID,Start(us),Duration(us),rank");
    if (counts_kernels)
        table_column(table, "Kernels");
}

void catalog_add_rows(struct sorter *catalog, const struct prologue *prologue, struct table *table)
{
    table_set_origin(table, prologue->capture.start_ns);
    for (const struct catalog_entry *entry; (entry = sorter_next(catalog));) {
        table_device(table, entry->device);
        table_u64(table, entry->model);
        if (entry->kind == STEP_OF_PROFILER)
            table_string(table, "ProfilerStep");
        else
            table_optional_text(table, model_name(prologue, entry->model));
        table_u64(table, entry->number);
        table_time(table, entry->start_ns);
        table_duration(table, entry->duration_ns);
        table_rank(table, &prologue->capture);
        if (entry->kind == STEP_FOUND)
            table_u64(table, entry->kernels);
        table_end_row(table);
    }
}
