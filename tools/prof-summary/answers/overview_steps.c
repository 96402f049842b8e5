/* overview --by step: how each step's time was used. */
#include "common/analysis/steps.h"
#include "tools/prof-summary/analysis/slice_store.h"
#include "tools/prof-summary/registry.h"

struct stored_iteration {
    struct sort_key key; /* the device and the start */
    int64_t end_ns;
    uint32_t model, number;
};

struct steps {
    const struct report_context *context;
    struct device_time *analysis;
    struct slice_store store;
    struct sorter *steps, *model_iterations;
};

static void begin(void *state, const struct report_context *context)
{
    struct steps *steps = state;
    struct device_time_listener listener = {.slice = slice_store_add, .context = &steps->store};
    *steps = (struct steps){context, device_time_new(context->prologue, listener), slice_store_new(),
                            sorter_new(sizeof(struct stored_iteration)),
                            sorter_new(sizeof(struct stored_iteration))};
}

static void add(void *state, const struct record *record)
{
    struct steps *steps = state;
    if (record->type != RECORD_ITERATION) {
        device_time_add(steps->analysis, record);
        return;
    }
    const struct iteration *iteration = &record->iteration;
    struct stored_iteration *stored =
        sorter_add(iteration->model == NONE ? steps->steps : steps->model_iterations, iteration->device,
                   (uint64_t)iteration->start_ns, sizeof *stored);
    *stored = (struct stored_iteration){stored->key, iteration->start_ns + iteration->duration_ns,
                                        iteration->model, iteration->number};
}

/* A step without a number is named by `name`. One that got no time has no row. */
static void write_step(struct steps *steps, const struct stored_iteration *step, const struct text *name)
{
    uint32_t device = (uint32_t)step->key.major;
    struct breakdown breakdown =
        slice_store_take(&steps->store, device, (int64_t)step->key.minor, step->end_ns);
    if (!breakdown_span(&breakdown))
        return;
    struct table *table = report_row(steps->context->output);
    table_device(table, device);
    if (step->number == NONE)
        table_optional_text(table, name);
    else
        table_u64(table, step->number);
    breakdown_judge(table, steps->context->totals, &breakdown, &breakdown);
    if (step->model != NONE)
        table_u64(table, step->model);
    table_end_row(table);
}

static void write_iterations(struct steps *steps, struct sorter *iterations, uint32_t device)
{
    for (const struct stored_iteration *step; (step = sorter_peek(iterations)) && step->key.major <= device;
         sorter_drop(iterations))
        if (step->key.major == device)
            write_step(steps, step, &empty_text);
}

/* A step begins on the host, so that the wait for its first kernel, as for its data, is part of it. */
static void write_profiler_steps(struct steps *steps, uint32_t device)
{
    const struct prologue *prologue = steps->context->prologue;
    const struct device *clock = prologue_device(prologue, device);
    for (size_t i = 0; i < prologue->profiler_steps.count; i++) {
        const struct profiler_step *step = &prologue->profiler_steps.items[i];
        struct whole_span span = step_whole_span(step, on_device_clock(clock, step->start_ns));
        write_step(
            steps,
            &(struct stored_iteration){{device, (uint64_t)span.start_ns}, span.end_ns, NONE, step->number},
            step->id);
    }
}

static void end(void *state)
{
    struct steps *steps = state;
    device_time_finish(steps->analysis);
    struct sorter *iterations = steps->steps;
    if (!sorter_count(iterations) && !steps->context->prologue->profiler_steps.count &&
        sorter_count(steps->model_iterations)) {
        iterations = steps->model_iterations;
        report_column(steps->context->output, "Model ID");
    }
    for (uint32_t device; slice_store_device(&steps->store, &device);
         slice_store_skip(&steps->store, device)) {
        if (sorter_count(iterations))
            write_iterations(steps, iterations, device);
        else
            write_profiler_steps(steps, device);
    }
    ((struct breakdown_totals *)steps->context->totals)->outside_ns += steps->store.skipped_ns;
    slice_store_free(&steps->store);
    sorter_free(steps->steps);
    sorter_free(steps->model_iterations);
}

DEFINE_REPORT(overview_steps) = {
    .name = "overview",
    .keys = "step",
    .is_variant = true,
    .columns = "Device_id,Step," BREAKDOWN_COLUMNS ",Verdict",
    .reads = READS(RECORD_ITERATION) | READS(RECORD_TASK) | READS(RECORD_COMM_OP),
    .remedy = "it needs tasks and steps; find steps with prof-iter --auto or --every, or collect with a "
              "schedule in torch_npu",
    .state_size = sizeof(struct steps),
    .begin = begin,
    .add = add,
    .end = end,
    .conclude = breakdown_conclude,
    .totals_size = sizeof(struct breakdown_totals),
};
