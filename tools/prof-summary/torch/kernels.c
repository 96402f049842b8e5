/* kernel_details: op_summary under torch_npu's headings, with each kernel's step. */
#include "common/analysis/steps.h"
#include "tools/prof-summary/registry.h"
#include "tools/prof-summary/vendor/op_summary.h"

#define CORE_AND_TIMES "Accelerator Core,Start Time(us),Duration(us),Wait Time(us)"

struct kernel_details {
    struct step_spans spans;
    struct op_summary op_summary;
};

static void add_step(void *spans, struct table *table, int64_t start_ns)
{
    const struct step_span *span = step_span_at(spans, start_ns, END_INCLUDED);
    table_text(table, span ? span->step->id : &empty_text);
}

static void begin(void *state, const struct report_context *context)
{
    const struct prologue *prologue = context->prologue;
    struct kernel_details *report = state;
    report->spans = step_spans_new(prologue, SPAN_DEVICE);
    bool is_brief = prologue->frameworks.count && prologue->frameworks.items[0].level == PROFILER_LEVEL_0;
    struct op_summary_form form = {
        .run_headings = is_brief ? "Name,Type," CORE_AND_TIMES : "Name,Type,OP State," CORE_AND_TIMES,
        .is_brief = is_brief,
        .lead_row = report->spans.count ? add_step : NULL,
        .context = &report->spans,
    };
    if (form.lead_row)
        report_column(context->output, "Step Id");
    op_summary_begin(&report->op_summary, context, &form);
}

static void add(void *state, const struct record *record)
{
    struct kernel_details *report = state;
    op_summary_add(&report->op_summary, record);
}

static void end(void *state)
{
    struct kernel_details *report = state;
    op_summary_end(&report->op_summary);
    step_spans_free(&report->spans);
}

DEFINE_REPORT(kernel_details) = {
    .name = "kernel_details",
    .is_table = true,
    .about = "PyTorch: each run of a kernel, with its step",
    .reads = READS(RECORD_TASK) | READS(RECORD_COMM_OP),
    .remedy = COLLECT_TASKS,
    .state_size = sizeof(struct kernel_details),
    .begin = begin,
    .add = add,
    .end = end,
};
