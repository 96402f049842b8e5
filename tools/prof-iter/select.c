#include "tools/prof-iter/select.h"

#include "common/metrics/metrics.h"
#include "common/select/record_filter.h"
#include "common/stream/record_sort.h"
#include "tools/prof-iter/catalog.h"

/* From the start of the first selected iteration to the end of the last. */
struct bounds {
    int64_t start_ns, end_ns;
    int64_t host_start_ns, host_end_ns;
};

struct selector {
    const struct request *request;
    const struct prologue *prologue;
    struct sorter *catalog;
    enum entry_kind kind;
    struct map by_device; /* struct bounds of the devices that have the iterations */
    struct bounds overall;
};

static const struct bounds no_bounds = {.start_ns = TIME_LIMIT - 1, .host_start_ns = TIME_LIMIT - 1};

static void widen(struct bounds *bounds, const struct bounds *part)
{
    bounds->start_ns = MIN(bounds->start_ns, part->start_ns);
    bounds->end_ns = MAX(bounds->end_ns, part->end_ns);
    bounds->host_start_ns = MIN(bounds->host_start_ns, part->host_start_ns);
    bounds->host_end_ns = MAX(bounds->host_end_ns, part->host_end_ns);
}

static bool is_requested(const struct request *request, uint32_t model, uint32_t number)
{
    return model == request->model && number >= request->first && number <= request->last;
}

/* Consumes the entries of one model and device. Steps may have gaps, so only both ends must be there. */
static bool find_bounds(const struct request *request, struct sorter *catalog, struct bounds *bounds)
{
    const struct catalog_entry *entry = sorter_peek(catalog);
    bool has_first = false, has_last = false;

    *bounds = no_bounds;
    for (uint64_t model_and_device = entry->key.major; entry && entry->key.major == model_and_device;
         entry = sorter_peek(catalog)) {
        if (is_requested(request, entry->model, entry->number)) {
            int64_t end_ns = MIN(entry->start_ns + entry->duration_ns, TIME_LIMIT - 1);
            widen(bounds,
                  &(struct bounds){entry->start_ns, end_ns, entry->host_start_ns, entry->host_end_ns});
            has_first |= entry->number == request->first;
            has_last |= entry->number == request->last;
        }
        sorter_drop(catalog);
    }
    return has_first && has_last;
}

/* Returns the number of devices that ran the model but lack the iterations. */
static size_t choose_devices(struct selector *selector)
{
    size_t lacking = 0;

    for (const struct catalog_entry *entry; (entry = sorter_peek(selector->catalog));) {
        uint32_t model = entry->model, device = entry->device;
        enum entry_kind kind = entry->kind;
        struct bounds bounds;
        if (find_bounds(selector->request, selector->catalog, &bounds)) {
            *(struct bounds *)map_insert(&selector->by_device, device, 0, NULL) = bounds;
            widen(&selector->overall, &bounds);
            selector->kind = kind;
        } else if (model == selector->request->model) {
            lacking++;
        }
    }
    return lacking;
}

/* A ProfilerStep is on the host, and names no device. Its work may run on any, and after it has ended. */
static void extend_to_devices(struct selector *selector)
{
    const struct prologue *prologue = selector->prologue;

    for (size_t i = 0; i < prologue->profiler_steps.count; i++) {
        const struct profiler_step *step = &prologue->profiler_steps.items[i];
        if (is_requested(selector->request, NONE, step->number))
            selector->overall.end_ns = MAX(selector->overall.end_ns, step->device_end_ns);
    }
    map_free(&selector->by_device);
    for (size_t i = 0; i < prologue->devices.count; i++)
        *(struct bounds *)map_insert(&selector->by_device, prologue->devices.items[i].id, 0, NULL) =
            selector->overall;
}

static void explain_omission(const struct selector *selector, struct failure *why)
{
    const struct request *request = selector->request;
    const char *label = capture_label(&selector->prologue->capture);
    const char *where = selector->by_device.count > 0 ? " on some devices" : "";

    if (request->first == request->last)
        fail(why, "%.255s: no iteration %u of model %u%s", label, request->first, request->model, where);
    else
        fail(why, "%.255s: no iterations %u-%u of model %u%s", label, request->first, request->last,
             request->model, where);
    catalog_describe(selector->catalog, selector->prologue, why);
}

static bool is_inside(const struct timed *timed, const struct bounds *bounds)
{
    return timed->start_ns >= bounds->start_ns && timed->start_ns + timed->duration_ns <= bounds->end_ns;
}

static bool starts_inside(const struct timed *timed, const struct bounds *bounds)
{
    return timed->start_ns >= bounds->start_ns && timed->start_ns <= bounds->end_ns;
}

static bool overlaps(const struct timed *timed, const struct bounds *bounds)
{
    return is_inside(timed, bounds) ||
           (timed->start_ns < bounds->end_ns && timed->start_ns + timed->duration_ns > bounds->start_ns);
}

static bool keeps_work(const struct selector *selector, const struct record *record,
                       const struct origin *origin, const struct owner *owner)
{
    const struct timed *timed = &record->timed;
    const struct bounds *bounds = map_find(&selector->by_device, timed->device, 0);
    uint32_t model = selector->request->model;

    if (!bounds)
        return false;
    if (selector->kind == ITERATION_MARKED)
        return is_inside(timed, bounds) && (model == NONE || origin->model == model);
    if (selector->kind == STEP_FOUND)
        return is_requested(selector->request, NONE, origin->step);
    /* The owner of a graph's task is the operator that captured it, not the one that replays it. */
    if (owner->profiler_step != NONE && origin->model == NONE)
        return is_requested(selector->request, NONE, owner->profiler_step);
    int64_t asked_ns = asked_time(record);
    return asked_ns ? asked_ns >= bounds->host_start_ns && asked_ns <= bounds->host_end_ns
                    : starts_inside(timed, bounds);
}

static bool is_host_time(const struct selector *selector, int64_t start_ns, int64_t duration_ns)
{
    return start_ns <= selector->overall.host_end_ns &&
           start_ns + duration_ns >= selector->overall.host_start_ns;
}

/* Neighbouring steps may touch, so a record that knows its step is judged by that. */
static bool keeps_on_host(const struct selector *selector, const struct timed *timed, uint32_t profiler_step)
{
    if (selector->kind == STEP_OF_PROFILER && profiler_step != NONE)
        return is_requested(selector->request, NONE, profiler_step);
    return is_host_time(selector, timed->start_ns, timed->duration_ns);
}

static bool keeps_measurement(const struct selector *selector, const struct record *record)
{
    const struct timed *timed = &record->timed;
    const struct bounds *bounds =
        timed->device == NONE ? &selector->overall : map_find(&selector->by_device, timed->device, 0);

    if (!bounds)
        return false;
    if (record->type == RECORD_DEVICE_MARK)
        return overlaps(timed, bounds);
    return metric_timing(record->sample.metric) == TIMING_WORK ? is_inside(timed, bounds)
                                                               : starts_inside(timed, bounds);
}

static bool keeps(void *context, const struct record *record)
{
    const struct selector *selector = context;
    const struct timed *timed = &record->timed;

    switch (record->type) {
    case RECORD_TASK:
        return keeps_work(selector, record, &record->task.origin, &record->task.owner);
    case RECORD_COMM_OP:
        return keeps_work(selector, record, &record->comm_op.origin, &record->comm_op.owner);
    case RECORD_DEVICE_MARK:
    case RECORD_SAMPLE:
        return keeps_measurement(selector, record);
    case RECORD_TORCH_OP:
        return keeps_on_host(selector, timed, record->torch_op.profiler_step);
    case RECORD_ENQUEUE:
        return keeps_on_host(selector, timed, record->enqueue.profiler_step);
    default:
        return keeps_on_host(selector, timed, NONE);
    }
}

static bool keeps_description(const struct selector *selector, const struct record *record)
{
    const struct profiler_step *step = &record->profiler_step;

    if (record->type != RECORD_PROFILER_STEP)
        return record->type != RECORD_SELECTION;
    return selector->kind == STEP_OF_PROFILER ? is_requested(selector->request, NONE, step->number)
                                              : is_host_time(selector, step->start_ns, step->duration_ns);
}

static void write_description(const struct selector *selector, struct stream_writer *writer)
{
    const struct request *request = selector->request;
    struct record record;

    for (size_t i = 0; prologue_record(selector->prologue, i, &record); i++)
        if (keeps_description(selector, &record))
            stream_write(writer, &record);
    for (size_t i = 0; i < selector->by_device.count; i++) {
        const struct bounds *bounds = map_value_at(&selector->by_device, i);
        record_init(&record, RECORD_SELECTION);
        record.selection = (struct selection){
            .device = (uint32_t)map_key_at(&selector->by_device, i)[0],
            .model = request->model,
            .model_name = model_name(selector->prologue, request->model),
            .first = request->first,
            .last = request->last,
            .start_ns = bounds->start_ns,
            .end_ns = bounds->end_ns,
        };
        stream_write(writer, &record);
    }
}

static void write_iterations(const struct selector *selector, struct sorter *iterations,
                             struct stream_writer *writer)
{
    struct arena arena = {0};
    struct record record;

    for (const void *item; (item = sorter_next(iterations));) {
        arena_clear(&arena);
        sorter_read_record(item, &record, &arena);
        if (is_requested(selector->request, record.iteration.model, record.iteration.number) &&
            map_find(&selector->by_device, record.iteration.device, 0))
            stream_write(writer, &record);
    }
    arena_free(&arena);
}

static void write_timed(struct selector *selector, const struct record *first, struct stream_reader *reader,
                        struct stream_writer *writer)
{
    struct filter_rule rule = {keeps, selector, selector->overall.start_ns, selector->overall.end_ns,
                               .follows_queue = selector->kind != ITERATION_MARKED};
    struct record_filter *filter = record_filter_new(&rule, writer);

    for (const struct record *record = first; record; record = stream_next(reader))
        record_filter_add(filter, record);
    record_filter_finish(filter);
}

void select_iterations(const struct request *request, struct sorter *found, const struct prologue *prologue,
                       struct stream_reader *reader, struct stream_writer *writer,
                       struct omissions *omissions)
{
    /* The iterations wait here, because the selections that are computed from them are written first. */
    struct sorter *iterations = sorter_new(0), *marked = catalog_new();
    const struct record *record = catalog_read(marked, prologue, reader, iterations);
    struct selector selector = {.request = request,
                                .prologue = prologue,
                                .catalog = found ? found : marked,
                                .by_device = MAP_OF(struct bounds),
                                .overall = no_bounds};

    if (choose_devices(&selector) > 0 || selector.by_device.count == 0) {
        struct failure why;
        explain_omission(&selector, &why);
        omissions_add(omissions, &why);
    }
    if (selector.by_device.count > 0) {
        omissions->anything_kept = true;
        if (selector.kind == STEP_OF_PROFILER)
            extend_to_devices(&selector);
        write_description(&selector, writer);
        write_iterations(&selector, iterations, writer);
        write_timed(&selector, record, reader, writer);
    }
    sorter_free(iterations);
    sorter_free(marked);
    map_free(&selector.by_device);
}
