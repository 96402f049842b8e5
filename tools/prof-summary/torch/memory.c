/* torch_npu's three tables of memory. Sizes have all their digits, and what is not known is empty. */
#include <stdlib.h>

#include "common/analysis/allocations.h"
#include "common/analysis/component_memory.h"
#include "common/metrics/metrics.h"
#include "tools/prof-summary/registry.h"

enum { KB = 1 << 10, MB = 1 << 20 };

static const struct memory_totals unknown_totals = {-1, -1, -1};

static void add_nothing(struct table *table)
{
    table_text(table, &empty_text);
}

static void add_megabytes(struct table *table, int64_t bytes)
{
    if (bytes == -1)
        add_nothing(table);
    else
        table_real(table, (double)bytes / MB);
}

static void add_totals(struct table *table, struct memory_totals totals)
{
    add_megabytes(table, totals.allocated);
    add_megabytes(table, totals.reserved);
    add_megabytes(table, totals.active);
}

static void add_stream(struct table *table, bool is_known, uint64_t stream)
{
    if (is_known)
        table_i64(table, (int64_t)stream);
    else
        add_nothing(table);
}

/* Returns the sample if the record is one of that metric, and else NULL. */
static const struct sample *sample_of(const struct record *record, const char *metric)
{
    return record->type == RECORD_SAMPLE && text_is(record->sample.metric, metric) ? &record->sample : NULL;
}

/* operator_memory.csv: PyTorch's blocks as they come, and then the allocations of CANN's operators. */

struct blocks {
    struct report_output *output;
    struct allocations allocations;
};

static void begin_blocks(void *state, const struct report_context *context)
{
    struct blocks *report = state;
    *report = (struct blocks){.output = context->output};
}

static void add_moment(struct table *table, int64_t time_ns)
{
    if (time_ns)
        table_time(table, time_ns);
    else
        add_nothing(table);
}

/* torch_npu ends these durations with a tab, as it does points in time. */
static void add_lifetime(struct table *table, int64_t start_ns, int64_t end_ns)
{
    char text[NUMBER_TEXT_LIMIT + sizeof "\t"] = "";
    if (end_ns)
        stpcpy(put_micros(text, end_ns - start_ns), "\t");
    table_string(table, text);
}

static void write_block(struct report_output *output, const struct torch_block *block)
{
    struct table *table = report_row(output);
    table_text(table, block->name);
    table_real(table, (double)block->bytes / KB);
    table_time(table, block->start_ns);
    add_moment(table, block->release_ns);
    add_moment(table, block->recycle_ns);
    add_lifetime(table, block->start_ns, block->release_ns);
    add_lifetime(table, block->start_ns, block->recycle_ns);
    add_totals(table, block->at_allocation);
    add_totals(table, block->release_ns || block->recycle_ns ? block->at_release : unknown_totals);
    add_stream(table, true, block->stream);
    end_row_with_npu(table, block->device);
}

static void add_block(void *state, const struct record *record)
{
    struct blocks *report = state;
    if (record->type == RECORD_MEMORY)
        allocations_add(&report->allocations, &record->memory);
    else
        write_block(report->output, &record->torch_block);
}

static void add_levels(struct table *table, struct memory_levels levels)
{
    table_real(table, (double)levels.allocated / MB);
    table_real(table, (double)levels.reserved / MB);
    add_nothing(table);
}

static void write_allocation(struct report_output *output, const struct allocation *allocation)
{
    struct table *table = report_row(output);
    char *name = xasprintf("cann::%s", allocation->name);
    table_string(table, name);
    free(name);
    table_size(table, (double)allocation->bytes, KB);
    table_time(table, allocation->time_ns);
    table_time(table, allocation->time_ns + allocation->held_ns);
    add_nothing(table);
    table_duration(table, allocation->held_ns);
    add_nothing(table);
    add_levels(table, allocation->levels);
    add_levels(table, allocation->release_levels);
    add_stream(table, false, 0);
    end_row_with_npu(table, allocation->device);
}

static void end_blocks(void *state)
{
    struct blocks *report = state;
    for (const struct allocation *allocation; (allocation = allocations_next(&report->allocations));)
        write_allocation(report->output, allocation);
    allocations_free(&report->allocations);
}

DEFINE_REPORT(torch_operator_memory) = {
    .name = "torch_operator_memory",
    .is_table = true,
    .about = "PyTorch: each block of memory, who allocated it and how long it was held",
    .columns = "Name,Size(KB),Allocation Time(us),Release Time(us),Active Release Time(us),Duration(us),"
               "Active Duration(us),Allocation Total Allocated(MB),Allocation Total Reserved(MB),"
               "Allocation Total Active(MB),Release Total Allocated(MB),Release Total Reserved(MB),"
               "Release Total Active(MB),Stream Ptr,Device Type",
    .reads = READS(RECORD_TORCH_BLOCK) | READS(RECORD_MEMORY),
    .remedy = COLLECT_TORCH("profile_memory=True"),
    .state_size = sizeof(struct blocks),
    .begin = begin_blocks,
    .add = add_block,
    .end = end_blocks,
};

/* memory_record.csv. The application's samples come first, so all rows wait for the end. */

struct levels {
    struct report_output *output;
    struct component_memory components;
    struct sorter *application, *others;
};

struct held_level {
    struct sort_key key;
    struct component_row row;
};

static void begin_levels(void *state, const struct report_context *context)
{
    struct levels *report = state;
    *report = (struct levels){.output = context->output,
                              .application = sorter_new(sizeof(struct held_level)),
                              .others = sorter_new(sizeof(struct held_level))};
}

static void hold_level(struct sorter *sorter, uint64_t place, const struct component_row *row)
{
    struct held_level *held = sorter_add(sorter, place, 0, sizeof *held);
    held->row = *row;
}

static void add_application(struct levels *report, const struct sample *sample)
{
    const struct cell *user = sample_value(sample, "user"), *memory = sample_value(sample, "memory");
    if (!user || user->kind != CELL_TEXT || !text_is(user->text, "APP"))
        return;
    struct component_row row = {.component = COMPONENT_APP,
                                .device = sample->device,
                                .time_ns = sample->start_ns,
                                .totals = unknown_totals};
    if (!memory || !cell_is_whole(memory, &row.totals.reserved))
        row.totals.reserved = -1;
    hold_level(report->application, sample->device, &row);
}

static void add_level(void *state, const struct record *record)
{
    struct levels *report = state;
    if (sample_of(record, "npu_mem"))
        add_application(report, &record->sample);
    struct component_row rows[2];
    size_t count = component_memory_add(&report->components, record, rows);
    if (count && rows[0].component == COMPONENT_GE)
        rows[0].totals.active = -1;
    for (size_t i = 0; i < count; i++)
        hold_level(report->others, 0, &rows[i]);
}

/* Frees the sorter. */
static void write_levels(struct report_output *output, struct sorter *levels)
{
    for (const struct held_level *held; (held = sorter_next(levels));) {
        const struct component_row *row = &held->row;
        struct table *table = report_row(output);
        table_string(table, memory_component_names[row->component]);
        table_time(table, row->time_ns);
        add_totals(table, row->totals);
        add_stream(table, row->has_stream, row->stream);
        end_row_with_npu(table, row->device);
    }
    sorter_free(levels);
}

static void end_levels(void *state)
{
    struct levels *report = state;
    write_levels(report->output, report->application);
    write_levels(report->output, report->others);
    component_memory_free(&report->components);
}

DEFINE_REPORT(torch_memory_record) = {
    .name = "torch_memory_record",
    .is_table = true,
    .about = "PyTorch: the memory of each allocator after each change",
    .columns = "Component,Timestamp(us),Total Allocated(MB),Total Reserved(MB),Total Active(MB),Stream Ptr,"
               "Device Type",
    .reads = READS(RECORD_TORCH_MEMORY) | READS(RECORD_MEMORY) | READS(RECORD_SAMPLE),
    .remedy = COLLECT_TORCH("profile_memory=True"),
    .state_size = sizeof(struct levels),
    .begin = begin_levels,
    .add = add_level,
    .end = end_levels,
};

/* npu_module_mem.csv: the report of that name, in MB. */

struct modules {
    struct report_output *output;
    struct sorter *rows;
};

struct module_row {
    struct sort_key key; /* the device and the module */
    int64_t time_ns;
    double bytes;
    char component[];
};

static void begin_modules(void *state, const struct report_context *context)
{
    struct modules *report = state;
    *report = (struct modules){context->output, sorter_new(0)};
}

static void add_module(void *state, const struct record *record)
{
    struct modules *report = state;
    const struct sample *sample = sample_of(record, "npu_module_mem");
    if (!sample)
        return;
    const struct cell *module = sample_value(sample, "module"),
                      *component = sample_value(sample, "component"),
                      *reserved = sample_value(sample, "reserved");
    const struct text *name = component && component->kind == CELL_TEXT ? component->text : &empty_text;
    int64_t number;
    if (!module || !cell_is_whole(module, &number))
        number = 0;
    struct module_row *row =
        sorter_add(report->rows, sample->device, (uint64_t)number, sizeof *row + name->length + 1);
    row->time_ns = sample->start_ns;
    row->bytes = reserved ? cell_number(reserved) : -KB; /* npu_module_mem has -1 KB for an unknown size */
    memcpy(row->component, name->bytes, name->length + 1);
}

static void end_modules(void *state)
{
    struct modules *report = state;
    for (const struct module_row *row; (row = sorter_next(report->rows));) {
        struct table *table = report_row(report->output);
        table_device(table, (uint32_t)row->key.major);
        table_optional_string(table, row->component);
        table_time(table, row->time_ns);
        table_real(table, row->bytes / MB);
        end_row_with_npu(table, (uint32_t)row->key.major);
    }
    sorter_free(report->rows);
}

DEFINE_REPORT(torch_module_mem) = {
    .name = "torch_module_mem",
    .is_table = true,
    .about = "PyTorch: npu_module_mem in MB",
    .columns = "Device_id,Component,Timestamp(us),Total Reserved(MB),Device",
    .reads = READS(RECORD_SAMPLE),
    .remedy = COLLECT_TORCH("profile_memory=True"),
    .state_size = sizeof(struct modules),
    .begin = begin_modules,
    .add = add_module,
    .end = end_modules,
};
