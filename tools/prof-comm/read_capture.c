#include "tools/prof-comm/read_capture.h"

#include "common/collectives/open_ops.h"
#include "tools/prof-comm/steps/by_step.h"

/* Each such device has its own sums and, with -o, three open files. MAX_DEVICES of them would pass 100 MB. */
enum { COMMUNICATING_DEVICE_LIMIT = 64 };

struct capture_reader {
    struct stream_reader *reader;
    const struct capture *capture;
    const struct consumers *consumers;
    struct open_ops *ops;
    struct by_step *steps; /* NULL without by_step */
    struct map totals;     /* device to struct analysis */
    bool has_operators, has_details, is_digest;
};

void ignore_unneeded(struct stream_reader *reader, const struct consumers *consumers)
{
    for (enum record_type type = RECORD_ITERATION; type < RECORD_TYPE_COUNT; type++) {
        bool for_job = digest_reads(type) && (consumers->job || consumers->digest);
        bool for_path = type == RECORD_API && consumers->digest;
        bool for_steps = type == RECORD_TASK && consumers->by_step && consumers->files;
        bool for_all = type == RECORD_COMM_OP || type == RECORD_COMM_TASK || type == RECORD_SAMPLE;
        if (!for_all && !for_job && !for_path && !for_steps)
            stream_ignore(reader, type);
    }
}

static void pass_to_consumers(struct capture_reader *state, struct analysis *analysis)
{
    const struct consumers *consumers = state->consumers;
    if (!analysis->has_details || (state->steps && analysis->is_total))
        return;
    if (state->steps)
        by_step_add(state->steps, analysis);
    else if (consumers->op_table)
        op_table_write(consumers->op_table, analysis);
    else if (consumers->files)
        output_files_write(consumers->files, analysis);
}

static void finish_operators(struct capture_reader *state, int64_t now_ns)
{
    for (struct analysis *analysis; (analysis = open_ops_next_done(state->ops, now_ns));) {
        struct analysis *total = map_insert(&state->totals, analysis->device, 0, NULL);
        if (state->totals.count > COMMUNICATING_DEVICE_LIMIT)
            die("%s: a capture has more than %d devices that communicate, which is the limit",
                stream_name(state->reader), COMMUNICATING_DEVICE_LIMIT);
        total->device = analysis->device;
        if (analysis->has_details) {
            total->has_details = true;
            analysis_add(total, analysis);
        }
        pass_to_consumers(state, analysis);
    }
}

static void pass_totals(struct capture_reader *state)
{
    struct arena texts = {0};
    struct text *name = text_format(&texts, "Total HCCL Operators");
    for (size_t i = 0; i < state->totals.count; i++) {
        struct analysis *total = map_value_at(&state->totals, i);
        total->name = name;
        total->group_text = &empty_text;
        total->is_total = true;
        pass_to_consumers(state, total);
        analysis_free(total);
    }
    arena_free(&texts);
}

static void add_comm_task(struct capture_reader *state, const struct comm_task *task)
{
    state->has_operators = true;
    state->has_details |= task->name->length > 0;
    if (state->consumers->op_table || state->consumers->files) {
        finish_operators(state, task->start_ns);
        open_ops_add(state->ops, task);
    }
}

static void add_sample(struct capture_reader *state, const struct sample *sample)
{
    struct digest_record record;
    if ((state->is_digest && state->has_details) || !digest_record_read(sample, &record))
        return;
    state->is_digest = state->has_operators = true;
    state->has_details |= record.detailed_ops > 0;
}

static void add_record(struct capture_reader *state, const struct record *record)
{
    if (state->consumers->job)
        job_add_record(state->consumers->job, record);
    if (state->consumers->digest)
        digest_writer_add(state->consumers->digest, record);
    if (record->type == RECORD_SAMPLE)
        add_sample(state, &record->sample);
    if (record->timed.early)
        return;
    state->has_operators |= record->type == RECORD_COMM_OP && state->capture->lacks_comm_tasks;
    if (record->type == RECORD_COMM_TASK)
        add_comm_task(state, &record->comm_task);
    else if ((record->type == RECORD_TASK || record->type == RECORD_COMM_OP) && state->steps)
        by_step_add_work(state->steps, record);
}

static void explain_absence(const struct capture_reader *state)
{
    const struct capture *capture = state->capture;
    const char *name = capture->directory->length ? capture->directory->bytes : stream_name(state->reader);
    const char *advice = "they are collected from Level1 on (msprof --task-time=l1, or ProfilerLevel.Level1)";
    /* torch_npu's files have the steps' times even if nothing was communicated. */
    bool needs_details = !state->consumers->by_step || !state->consumers->files;
    if (state->is_digest && (state->consumers->op_table || state->consumers->files))
        warning("%s: a digest has no operators; it serves --table ranks and --table links", name);
    else if (needs_details && !state->has_operators)
        warning("%s: no collectives ran, so there are no communication details; %s", name, advice);
    else if (state->has_operators && capture->lacks_comm_tasks)
        warning("%s: %s has only the length of each collective, so waits, transit and links are unknown; "
                "use the raw capture or the database",
                name, capture->imported_file->bytes);
    else if (state->has_operators && !state->has_details)
        warning("%s: the collectives have no communication details; %s", name, advice);
}

void analyze_capture(struct stream_reader *reader, const struct prologue *prologue,
                     const struct consumers *consumers)
{
    struct capture_reader state = {.reader = reader,
                                   .capture = &prologue->capture,
                                   .consumers = consumers,
                                   .ops = open_ops_new(),
                                   .totals = MAP_OF(struct analysis)};
    if (consumers->job)
        job_start_capture(consumers->job, prologue);
    if (consumers->digest)
        digest_writer_start_capture(consumers->digest, prologue);
    if (consumers->op_table)
        op_table_start_capture(consumers->op_table, prologue);
    if (consumers->files)
        output_files_start_capture(consumers->files, prologue);
    if (consumers->by_step)
        state.steps = by_step_new(prologue, consumers->op_table, consumers->files);

    for (const struct record *record; (record = stream_next(reader));)
        add_record(&state, record);
    finish_operators(&state, INT64_MAX);
    pass_totals(&state);
    if (consumers->job)
        job_end_capture(consumers->job);
    if (consumers->digest)
        digest_writer_end_capture(consumers->digest);
    if (state.steps)
        by_step_finish(state.steps);
    explain_absence(&state);
    open_ops_free(state.ops);
    map_free(&state.totals);
}
