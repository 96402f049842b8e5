#include "tools/prof-iter/select.h"

#include "common/metrics/metrics.h"
#include "common/stream/record_sort.h"
#include "tools/prof-iter/catalog.h"

/* From the start of the first selected iteration to the end of the last. */
struct bounds {
    int64_t start_ns, end_ns;
    int64_t previous_end_ns; /* the host begins its work for an iteration when the one before has ended */
};

struct choice {
    const struct request *request;
    const struct prologue *prologue;
    struct sorter *catalog;
    struct map by_device; /* struct bounds of the devices that have the iterations */
    struct bounds overall;
};

static const struct bounds no_bounds = {.start_ns = TIME_LIMIT - 1, .previous_end_ns = TIME_LIMIT - 1};

static void widen(struct bounds *bounds, const struct bounds *part)
{
    bounds->start_ns = MIN(bounds->start_ns, part->start_ns);
    bounds->end_ns = MAX(bounds->end_ns, part->end_ns);
    bounds->previous_end_ns = MIN(bounds->previous_end_ns, part->previous_end_ns);
}

static bool is_requested(const struct request *request, uint32_t model, uint32_t number)
{
    return model == request->model && number >= request->first && number <= request->last;
}

/* Consumes the entries of one model and device. Steps may have gaps, so only both ends must be there. */
static bool find_bounds(const struct request *request, struct sorter *catalog, struct bounds *bounds)
{
    const struct entry *entry = sorter_peek(catalog);
    bool has_first = false, has_last = false;

    *bounds = no_bounds;
    for (uint64_t series = entry->key.major; entry && entry->key.major == series;
         entry = sorter_peek(catalog)) {
        if (is_requested(request, entry->model, entry->number)) {
            int64_t end_ns = MIN(entry->start_ns + entry->duration_ns, TIME_LIMIT - 1);
            widen(bounds, &(struct bounds){entry->start_ns, end_ns, entry->previous_end_ns});
            has_first |= entry->number == request->first;
            has_last |= entry->number == request->last;
        }
        sorter_drop(catalog);
    }
    return has_first && has_last;
}

/* Returns the number of devices that ran the model but lack the iterations. */
static size_t choose_devices(struct choice *choice)
{
    size_t lacking = 0;

    for (const struct entry *entry; (entry = sorter_peek(choice->catalog));) {
        uint32_t model = entry->model, device = entry->device;
        struct bounds bounds;
        if (find_bounds(choice->request, choice->catalog, &bounds)) {
            *(struct bounds *)map_insert(&choice->by_device, device, 0, NULL) = bounds;
            widen(&choice->overall, &bounds);
        } else if (model == choice->request->model) {
            lacking++;
        }
    }
    return lacking;
}

static void explain(const struct choice *choice, struct failure *why)
{
    const struct request *request = choice->request;
    const char *label = capture_label(&choice->prologue->capture);
    const char *where = choice->by_device.count > 0 ? " on some devices" : "";

    if (request->first == request->last)
        fail(why, "%.255s: no iteration %u of model %u%s", label, request->first, request->model, where);
    else
        fail(why, "%.255s: no iterations %u-%u of model %u%s", label, request->first, request->last,
             request->model, where);
    catalog_describe(choice->catalog, choice->prologue, why);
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

static bool keeps_work(const struct choice *choice, const struct timed *timed, const struct origin *origin)
{
    const struct bounds *bounds = map_find(&choice->by_device, timed->device, 0);
    uint32_t model = choice->request->model;

    return bounds && is_inside(timed, bounds) && (model == NONE || origin->model == model);
}

static bool keeps_measurement(const struct choice *choice, const struct record *record)
{
    const struct timed *timed = &record->timed;
    const struct bounds *bounds =
        timed->device == NONE ? &choice->overall : map_find(&choice->by_device, timed->device, 0);

    if (!bounds)
        return false;
    if (record->type == RECORD_DEVICE_MARK)
        return overlaps(timed, bounds);
    return metric_timing(record->sample.metric) == TIMING_WORK ? is_inside(timed, bounds)
                                                               : starts_inside(timed, bounds);
}

static bool keeps(void *context, const struct record *record)
{
    const struct choice *choice = context;
    const struct timed *timed = &record->timed;

    switch (record->type) {
    case RECORD_TASK:
        return keeps_work(choice, timed, &record->task.origin);
    case RECORD_COMM_OP:
        return keeps_work(choice, timed, &record->comm_op.origin);
    case RECORD_DEVICE_MARK:
    case RECORD_SAMPLE:
        return keeps_measurement(choice, record);
    default:
        return timed->start_ns <= choice->overall.end_ns &&
               timed->start_ns + timed->duration_ns >= choice->overall.previous_end_ns;
    }
}

static void write_description(const struct choice *choice, struct stream_writer *writer)
{
    const struct request *request = choice->request;
    struct record record;

    for (size_t i = 0; prologue_record(choice->prologue, i, &record); i++)
        if (record.type != RECORD_SELECTION)
            stream_write(writer, &record);
    for (size_t i = 0; i < choice->by_device.count; i++) {
        const struct bounds *bounds = map_value_at(&choice->by_device, i);
        record_init(&record, RECORD_SELECTION);
        record.selection = (struct selection){
            .device = (uint32_t)map_key_at(&choice->by_device, i)[0],
            .model = request->model,
            .model_name = model_name(choice->prologue, request->model),
            .first = request->first,
            .last = request->last,
            .start_ns = bounds->start_ns,
            .end_ns = bounds->end_ns,
        };
        stream_write(writer, &record);
    }
}

static void write_iterations(const struct choice *choice, struct sorter *spool, struct stream_writer *writer)
{
    struct arena arena = {0};
    struct record record;

    for (const void *item; (item = sorter_peek(spool)); sorter_drop(spool)) {
        arena_clear(&arena);
        sorter_read_record(item, &record, &arena);
        if (map_find(&choice->by_device, record.iteration.device, 0))
            stream_write(writer, &record);
    }
    arena_free(&arena);
}

static void write_timed(struct choice *choice, const struct record *first, struct stream_reader *reader,
                        struct stream_writer *writer)
{
    struct filter_rule rule = {keeps, choice, choice->overall.start_ns, choice->overall.end_ns};
    struct record_filter *filter = record_filter_new(&rule, writer);

    for (const struct record *record = first; record; record = stream_next(reader))
        record_filter_add(filter, record);
    record_filter_finish(filter);
}

void select_iterations(const struct request *request, const struct prologue *prologue,
                       struct stream_reader *reader, struct stream_writer *writer,
                       struct omissions *omissions)
{
    struct choice choice = {request, prologue, catalog_new(), MAP_OF(struct bounds), no_bounds};
    struct sorter *spool = sorter_new(0); /* the bounds go out before the iterations that give them */
    const struct record *record;

    while ((record = stream_next(reader)) && record->type == RECORD_ITERATION) {
        catalog_add(choice.catalog, prologue, &record->iteration);
        if (is_requested(request, record->iteration.model, record->iteration.number))
            sorter_add_record(spool, 0, 0, record);
    }
    if (choose_devices(&choice) > 0 || choice.by_device.count == 0) {
        struct failure why;
        explain(&choice, &why);
        omissions_add(omissions, &why);
    }
    if (choice.by_device.count > 0) {
        omissions->anything_kept = true;
        write_description(&choice, writer);
        write_iterations(&choice, spool, writer);
        write_timed(&choice, record, reader, writer);
    }
    sorter_free(spool);
    sorter_free(choice.catalog);
    map_free(&choice.by_device);
}
