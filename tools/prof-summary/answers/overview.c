/* overview: for each device, how its time was used, and what limits it. */
#include "common/stream/device_states.h"
#include "tools/prof-summary/analysis/breakdown.h"
#include "tools/prof-summary/registry.h"

struct device_row {
    struct sort_key key;
    struct breakdown breakdown;
    struct breakdown working; /* from the first work to the last */
};

struct overview {
    const struct report_context *context;
    struct device_time *analysis;
    struct map rows; /* by device */
};

static void add_slice(void *state, const struct slice *slice)
{
    struct overview *overview = state;
    struct device_row *row = state_of_device(&overview->rows, slice->device);
    row->key.major = slice->device;
    row->breakdown.use_ns[slice->use] += slice->end_ns - slice->start_ns;
    if (slice->use < FIRST_IDLE_USE)
        row->working.use_ns[slice->use] = row->breakdown.use_ns[slice->use];
}

static void add_gap(void *state, const struct gap *gap)
{
    struct device_row *row = state_of_device(&((struct overview *)state)->rows, gap->device);
    for (int use = FIRST_IDLE_USE; use < USE_COUNT; use++)
        row->working.use_ns[use] += gap->use_ns[use];
}

static void begin(void *state, const struct report_context *context)
{
    struct overview *overview = state;
    struct device_time_listener listener = {.slice = add_slice, .gap = add_gap, .context = overview};
    *overview =
        (struct overview){context, device_time_new(context->prologue, listener), MAP_OF(struct device_row)};
}

static void add(void *state, const struct record *record)
{
    device_time_add(((struct overview *)state)->analysis, record);
}

static void write_row(const struct report_context *context, const struct device_row *row)
{
    struct table *table = report_row(context->output);
    table_device(table, (uint32_t)row->key.major);
    breakdown_judge(table, context->totals, &row->breakdown, &row->working);
    table_end_row(table);
}

static void end(void *state)
{
    struct overview *overview = state;
    device_time_finish(overview->analysis);
    struct sorter *rows = sorter_new(sizeof(struct device_row));
    for (size_t i = 0; i < overview->rows.count; i++) {
        const struct device_row *row = map_value_at(&overview->rows, i);
        memcpy(sorter_add(rows, row->key.major, 0, sizeof *row), row, sizeof *row);
    }
    for (const struct device_row *row; (row = sorter_next(rows));)
        write_row(overview->context, row);
    sorter_free(rows);
    map_free(&overview->rows);
}

DEFINE_REPORT(overview) = {
    .name = "overview",
    .about = "whether the host or the device is the limit, and why the device was idle",
    .columns = "Device_id," BREAKDOWN_COLUMNS ",Verdict",
    .reads = READS(RECORD_TASK) | READS(RECORD_COMM_OP),
    .keys = "device",
    .remedy = COLLECT_TASKS,
    .state_size = sizeof(struct overview),
    .begin = begin,
    .add = add,
    .end = end,
    .conclude = breakdown_conclude,
    .totals_size = sizeof(struct breakdown_totals),
};
