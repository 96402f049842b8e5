/* overview --by step: how each step's time was used. */
#include <stdlib.h>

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
    struct work_survey *survey;
    struct slice_store all, cores; /* what the survey's two listeners heard */
    struct sorter *steps, *model_iterations;
};

static void begin(void *state, const struct report_context *context)
{
    struct steps *steps = state;
    struct device_time_listener all = {.slice = slice_store_add, .context = &steps->all};
    struct device_time_listener cores = {.slice = slice_store_add, .context = &steps->cores};
    *steps = (struct steps){context,
                            work_survey_new(context->prologue, all, cores),
                            slice_store_new(),
                            slice_store_new(),
                            sorter_new(sizeof(struct stored_iteration)),
                            sorter_new(sizeof(struct stored_iteration))};
}

static void add(void *state, const struct record *record)
{
    struct steps *steps = state;
    if (record->type != RECORD_ITERATION) {
        work_survey_add(steps->survey, record);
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
static bool write_step(struct steps *steps, const struct device_work *whole,
                       const struct stored_iteration *step, const struct text *name)
{
    uint32_t device = (uint32_t)step->key.major;
    int64_t start_ns = (int64_t)step->key.minor;
    struct breakdown all = slice_store_take(&steps->all, device, start_ns, step->end_ns);
    struct breakdown cores = slice_store_take(&steps->cores, device, start_ns, step->end_ns);
    if (!breakdown_span(&all))
        return false;
    struct table *table = report_row(steps->context->output);
    table_device(table, device);
    if (step->number == NONE)
        table_optional_text(table, name);
    else
        table_u64(table, step->number);
    struct work work = work_of_part(whole, start_ns, step->end_ns, &all, &cores);
    struct verdict verdict = breakdown_judge(steps->context, table, &all, &work);
    /* Steps that were found among the kernels run from one first kernel to the next. */
    if (!name->length && step->model == NONE && step->end_ns == whole->work_start_ns + whole->work_ns &&
        start_ns > whole->work_start_ns && verdict.kind < LIMIT_COUNT)
        verdict_add_doubt(&verdict, "the last step has no wait for a next one");
    if (step->model != NONE)
        table_u64(table, step->model);
    table_string(table, verdict.doubt);
    table_end_row(table);
    return true;
}

/* This and the next function return whether the device got a row. */
static bool write_iterations(struct steps *steps, struct sorter *iterations, const struct device_work *device)
{
    bool has_rows = false;
    for (const struct stored_iteration *step;
         (step = sorter_peek(iterations)) && step->key.major <= device->device; sorter_drop(iterations))
        if (step->key.major == device->device)
            has_rows |= write_step(steps, device, step, &empty_text);
    return has_rows;
}

/* A step begins on the host, so that the wait for its first kernel, as for its data, is part of it. */
static bool write_profiler_steps(struct steps *steps, const struct device_work *device)
{
    const struct prologue *prologue = steps->context->prologue;
    const struct device *clock = prologue_device(prologue, device->device);
    bool has_rows = false;
    for (size_t i = 0; i < prologue->profiler_steps.count; i++) {
        const struct profiler_step *step = &prologue->profiler_steps.items[i];
        struct whole_span span = step_whole_span(step, on_device_clock(clock, step->start_ns));
        struct stored_iteration stored = {
            {device->device, (uint64_t)span.start_ns}, span.end_ns, NONE, step->number};
        has_rows |= write_step(steps, device, &stored, step->id);
    }
    return has_rows;
}

static void end(void *state)
{
    struct steps *steps = state;
    device_work_list devices = work_survey_finish(steps->survey);
    struct sorter *iterations = steps->steps;
    if (!sorter_count(iterations) && !steps->context->prologue->profiler_steps.count &&
        sorter_count(steps->model_iterations)) {
        iterations = steps->model_iterations;
        report_column(steps->context->output, "Model ID");
    }
    report_late_columns(steps->context->output, "Doubt");
    bool has_rows = false;
    uint32_t left_out = NONE;
    for (const struct device_work *device = devices.items; device && device < devices.items + devices.count;
         device++) {
        if (sorter_count(iterations) ? write_iterations(steps, iterations, device)
                                     : write_profiler_steps(steps, device))
            has_rows = true;
        else if (device->work_ns)
            left_out = device->device;
        slice_store_skip(&steps->all, device->device);
        slice_store_skip(&steps->cores, device->device);
    }
    if (has_rows && left_out != NONE)
        warning("%s: device %u has work but no steps, and is left out",
                steps->context->prologue->capture.directory->bytes, left_out);
    ((struct breakdown_totals *)steps->context->totals)->no_step_ns += steps->all.skipped_ns;
    free(devices.items);
    slice_store_free(&steps->all);
    slice_store_free(&steps->cores);
    sorter_free(steps->steps);
    sorter_free(steps->model_iterations);
}

DEFINE_REPORT(overview_steps) = {
    .name = "overview",
    .keys = "step",
    .is_variant = true,
    .columns = "Device_id,Step," BREAKDOWN_COLUMNS ",Verdict",
    .reads = READS(RECORD_ITERATION) | WORK_SURVEY_TYPES,
    .remedy = "it needs tasks and steps; find steps with prof-iter --auto or --every, or collect with a "
              "schedule in torch_npu",
    .state_size = sizeof(struct steps),
    .begin = begin,
    .add = add,
    .end = end,
    .conclude = breakdown_conclude,
    .totals_size = sizeof(struct breakdown_totals),
};
