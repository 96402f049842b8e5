/* operator_details: a row for each of PyTorch's operators but the steps, by start. */
#include "common/formats/torch_lists.h"
#include "tools/prof-summary/registry.h"

struct operator_details {
    struct report_output *output;
    struct torch_lists lists;
};

static void begin(void *state, const struct report_context *context)
{
    struct operator_details *report = state;
    *report = (struct operator_details){.output = context->output};
}

static void add(void *state, const struct record *record)
{
    struct operator_details *report = state;
    const struct torch_op *op = &record->torch_op;
    if (op->is_step)
        return;
    struct table *table = report_row(report->output);
    table_text(table, op->name);
    table_text(table, torch_list_lines(&report->lists, op->input_shapes));
    table_text(table, torch_list_lines(&report->lists, op->stack));
    table_duration(table, op->self_ns);
    table_duration(table, op->duration_ns);
    table_duration(table, op->device_self_ns);
    table_duration(table, op->device_total_ns);
    table_duration(table, op->ai_core_self_ns);
    table_duration(table, op->ai_core_total_ns);
    table_end_row(table);
}

static void end(void *state)
{
    struct operator_details *report = state;
    torch_lists_free(&report->lists);
}

DEFINE_REPORT(operator_details) = {
    .name = "operator_details",
    .is_table = true,
    .about = "PyTorch: each operator, with its time on the host and on the device",
    .columns = "Name,Input Shapes,Call Stack,Host Self Duration(us),Host Total Duration(us),"
               "Device Self Duration(us),Device Total Duration(us),Device Self Duration With AICore(us),"
               "Device Total Duration With AICore(us)",
    .reads = READS(RECORD_TORCH_OP),
    .remedy = COLLECT_TORCH("ProfilerActivity.CPU"),
    .state_size = sizeof(struct operator_details),
    .begin = begin,
    .add = add,
    .end = end,
};
