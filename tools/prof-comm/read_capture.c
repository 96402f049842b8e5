#include "tools/prof-comm/read_capture.h"

#include "tools/prof-comm/analysis/open_ops.h"

struct reading {
    struct stream_reader *reader;
    const struct consumers *consumers;
    struct flight *flight;
    struct digest *digest; /* NULL if nobody wants figures */
    struct map totals;     /* device to struct analysis */
    bool has_operators, has_details, is_digest;
};

void ignore_unneeded(struct stream_reader *reader, const struct consumers *consumers)
{
    for (enum record_type type = RECORD_ITERATION; type < RECORD_TYPE_COUNT; type++) {
        bool for_figures = type == RECORD_TASK && consumers->consume_figure;
        if (type != RECORD_COMM_TASK && type != RECORD_SAMPLE && !for_figures)
            stream_ignore(reader, type);
    }
}

static void hand_out(struct reading *reading, struct analysis *analysis)
{
    const struct consumers *consumers = reading->consumers;
    if (reading->digest)
        digest_add(reading->digest, analysis);
    if (analysis->described && consumers->listing)
        listing_write(consumers->listing, analysis);
    if (analysis->described && consumers->directory)
        directory_write(consumers->directory, analysis);
}

static void land_operators(struct reading *reading, int64_t now_ns)
{
    for (struct analysis *analysis; (analysis = flight_land(reading->flight, now_ns));) {
        struct analysis *total = map_insert(&reading->totals, analysis->device, 0, NULL);
        if (reading->totals.count > DEVICE_LIMIT)
            die("%s: a capture has more than %d devices, which is the limit", stream_name(reading->reader),
                DEVICE_LIMIT);
        total->device = analysis->device;
        if (analysis->described) {
            total->described = reading->has_details = true;
            analysis_add(total, analysis);
        }
        reading->has_operators = true;
        hand_out(reading, analysis);
    }
}

static void hand_out_totals(struct reading *reading)
{
    struct arena texts = {0};
    struct text *name = text_format(&texts, "Total HCCL Operators");
    for (size_t i = 0; i < reading->totals.count; i++) {
        struct analysis *total = map_value_at(&reading->totals, i);
        total->name = name;
        total->group_text = &empty_text;
        total->is_total = true;
        hand_out(reading, total);
        analysis_free(total);
    }
    arena_free(&texts);
}

static void add_comm_task(struct reading *reading, const struct comm_task *task)
{
    land_operators(reading, task->start_ns);
    if (!flight_add(reading->flight, task))
        die("%s: too many communication tasks are in flight at %s; if a filter changed last_task_ns, keep it",
            stream_name(reading->reader), task->op_name->bytes);
}

static void add_sample(struct reading *reading, const struct sample *sample)
{
    struct figure figure;
    if (!figure_read(sample, &figure, stream_name(reading->reader)))
        return;
    reading->is_digest = reading->has_operators = true;
    reading->has_details |= figure.described > 0;
    if (reading->consumers->consume_figure)
        reading->consumers->consume_figure(reading->consumers->figure_context, &figure);
}

static void explain_absence(const struct reading *reading, const struct capture *capture)
{
    const char *name = capture->directory->length ? capture->directory->bytes : stream_name(reading->reader);
    const char *advice = "they are collected from Level1 on (msprof --task-time=l1, or ProfilerLevel.Level1)";
    if (reading->is_digest && (reading->consumers->listing || reading->consumers->directory))
        warning("%s: a digest has no operators; it serves --table ranks and --table links", name);
    else if (!reading->has_operators)
        warning("%s: no collectives ran, so there are no communication details; %s", name, advice);
    else if (!reading->has_details)
        warning("%s: the collectives have no communication details; %s", name, advice);
}

void analyze_capture(struct stream_reader *reader, const struct prologue *prologue,
                     const struct consumers *consumers)
{
    struct reading reading = {
        .reader = reader, .consumers = consumers, .flight = flight_new(), .totals = MAP_OF(struct analysis)};
    if (consumers->consume_figure)
        reading.digest = digest_new(consumers->consume_figure, consumers->figure_context);
    if (consumers->listing)
        consumers->listing->capture = &prologue->capture;
    if (consumers->directory)
        directory_start_capture(consumers->directory, prologue);

    for (const struct record *record; (record = stream_next(reader));) {
        if (record->type == RECORD_COMM_TASK && !record->timed.early)
            add_comm_task(&reading, &record->comm_task);
        else if (record->type == RECORD_TASK && !record->timed.early && reading.digest)
            digest_add_task(reading.digest, &record->task);
        else if (record->type == RECORD_SAMPLE)
            add_sample(&reading, &record->sample);
    }
    land_operators(&reading, INT64_MAX);
    hand_out_totals(&reading);
    if (reading.digest)
        digest_finish(reading.digest);
    explain_absence(&reading, &prologue->capture);
    flight_free(reading.flight);
    map_free(&reading.totals);
}
