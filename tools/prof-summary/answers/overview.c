/* overview: for each device, how its time was used, and what limits it. */
#include <stdlib.h>

#include "tools/prof-summary/analysis/breakdown.h"
#include "tools/prof-summary/registry.h"

struct overview {
    const struct report_context *context;
    struct work_survey *survey;
};

static void begin(void *state, const struct report_context *context)
{
    struct device_time_listener nobody = {0};
    *(struct overview *)state =
        (struct overview){context, work_survey_new(context->prologue, nobody, nobody)};
    report_late_columns(context->output, "Start-up(us),Work(us),Doubt");
}

static void add(void *state, const struct record *record)
{
    work_survey_add(((struct overview *)state)->survey, record);
}

static void end(void *state)
{
    const struct overview *overview = state;
    device_work_list devices = work_survey_finish(overview->survey);
    for (size_t i = 0; i < devices.count; i++) {
        const struct device_work *device = &devices.items[i];
        struct table *table = report_row(overview->context->output);
        table_device(table, device->device);
        struct verdict verdict = breakdown_judge(overview->context, table, &device->span, &device->work);
        if (device->work_ns)
            table_duration(table, device->start_up_ns);
        else
            table_missing(table);
        table_duration(table, device->work_ns);
        table_string(table, verdict.doubt);
        table_end_row(table);
    }
    free(devices.items);
}

DEFINE_REPORT(overview) = {
    .name = "overview",
    .about = "whether the host or the device is the limit, and why the device was idle",
    .columns = "Device_id," BREAKDOWN_COLUMNS ",Verdict",
    .reads = WORK_SURVEY_TYPES,
    .keys = "device",
    .remedy = COLLECT_TASKS,
    .state_size = sizeof(struct overview),
    .begin = begin,
    .add = add,
    .end = end,
    .conclude = breakdown_conclude,
    .totals_size = sizeof(struct breakdown_totals),
};
