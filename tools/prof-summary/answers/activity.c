/* activity: how each device's time was used, over time. */
#include "tools/prof-summary/analysis/buckets.h"
#include "tools/prof-summary/analysis/slice_store.h"
#include "tools/prof-summary/registry.h"

struct activity {
    const struct report_context *context;
    struct device_time *analysis;
    struct slice_store store;
};

static void begin(void *state, const struct report_context *context)
{
    struct activity *activity = state;
    struct device_time_listener listener = {.slice = slice_store_add, .context = &activity->store};
    *activity = (struct activity){context, device_time_new(context->prologue, listener), slice_store_new()};
}

static void add(void *state, const struct record *record)
{
    device_time_add(((struct activity *)state)->analysis, record);
}

static void write_device(struct activity *activity, uint32_t device)
{
    struct slice_store *store = &activity->store;
    struct buckets buckets = buckets_over(store->start_ns, store->end_ns, activity->context->row_limit);
    for (int64_t at_ns = buckets.start_ns; at_ns < buckets.end_ns; at_ns = bucket_end(&buckets, at_ns)) {
        struct breakdown breakdown = slice_store_take(store, device, at_ns, bucket_end(&buckets, at_ns));
        struct table *table = report_row(activity->context->output);
        table_device(table, device);
        bucket_cells(table, activity->context, at_ns);
        breakdown_cells(activity->context, table, &breakdown);
        table_end_row(table);
    }
}

static void end(void *state)
{
    struct activity *activity = state;
    device_time_finish(activity->analysis);
    for (uint32_t device; slice_store_device(&activity->store, &device);)
        write_device(activity, device);
    slice_store_free(&activity->store);
}

DEFINE_REPORT(activity) = {
    .name = "activity",
    .about = "the columns of overview, over time",
    .columns = "Device_id,Start(us),Offset(us)," BREAKDOWN_COLUMNS,
    .reads = READS(RECORD_TASK) | READS(RECORD_COMM_OP),
    .default_rows = DEFAULT_BUCKETS,
    .remedy = COLLECT_TASKS,
    .state_size = sizeof(struct activity),
    .begin = begin,
    .add = add,
    .end = end,
};
