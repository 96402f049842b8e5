#include "tools/prof-comm/read_capture.h"

#include "common/collectives/open_ops.h"
#include "tools/prof-comm/steps/by_step.h"

/* Each such device has its own sums and, with -o, three open files. MAX_DEVICES of them would pass 100 MB. */
enum { COMMUNICATING_DEVICE_LIMIT = 64 };

struct capture_reader {
    struct stream_reader *reader;
    const struct consumers *consumers;
    struct open_ops *ops;
    struct digest *digest; /* NULL without consume_digest */
    struct by_step *steps; /* NULL without by_step */
    struct map totals;     /* device to struct analysis */
    bool has_operators, has_details, is_digest;
};

void ignore_unneeded(struct stream_reader *reader, const struct consumers *consumers)
{
    for (enum record_type type = RECORD_ITERATION; type < RECORD_TYPE_COUNT; type++) {
        bool for_digest = type == RECORD_TASK && consumers->consume_digest;
        bool for_steps =
            (type == RECORD_TASK || type == RECORD_COMM_OP) && consumers->by_step && consumers->files;
        if (type != RECORD_COMM_TASK && type != RECORD_SAMPLE && !for_digest && !for_steps)
            stream_ignore(reader, type);
    }
}

static void pass_to_consumers(struct capture_reader *state, struct analysis *analysis)
{
    const struct consumers *consumers = state->consumers;
    if (state->digest)
        digest_add(state->digest, analysis);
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
            total->has_details = state->has_details = true;
            analysis_add(total, analysis);
        }
        state->has_operators = true;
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
    finish_operators(state, task->start_ns);
    if (!open_ops_add(state->ops, task))
        die("%s: too many communication tasks are in flight at %s; if a filter changed last_task_ns, keep it",
            stream_name(state->reader), task->op_name->bytes);
}

static void add_sample(struct capture_reader *state, const struct sample *sample)
{
    struct digest_record record;
    if (!digest_record_read(sample, &record, stream_name(state->reader)))
        return;
    state->is_digest = state->has_operators = true;
    state->has_details |= record.detailed_ops > 0;
    if (state->consumers->consume_digest)
        state->consumers->consume_digest(state->consumers->digest_context, &record);
}

static void explain_absence(const struct capture_reader *state, const struct capture *capture)
{
    const char *name = capture->directory->length ? capture->directory->bytes : stream_name(state->reader);
    const char *advice = "they are collected from Level1 on (msprof --task-time=l1, or ProfilerLevel.Level1)";
    /* torch_npu's files have the steps' times even if nothing was communicated. */
    bool needs_details = !state->consumers->by_step || !state->consumers->files;
    if (state->is_digest && (state->consumers->op_table || state->consumers->files))
        warning("%s: a digest has no operators; it serves --table ranks and --table links", name);
    else if (needs_details && !state->has_operators)
        warning("%s: no collectives ran, so there are no communication details; %s", name, advice);
    else if (state->has_operators && !state->has_details)
        warning("%s: the collectives have no communication details; %s", name, advice);
}

void analyze_capture(struct stream_reader *reader, const struct prologue *prologue,
                     const struct consumers *consumers)
{
    struct capture_reader state = {
        .reader = reader, .consumers = consumers, .ops = open_ops_new(), .totals = MAP_OF(struct analysis)};
    if (consumers->consume_digest)
        state.digest = digest_new(consumers->consume_digest, consumers->digest_context);
    if (consumers->op_table)
        consumers->op_table->capture = &prologue->capture;
    if (consumers->files)
        output_files_start_capture(consumers->files, prologue);
    if (consumers->by_step)
        state.steps = by_step_new(prologue, consumers->op_table, consumers->files);

    for (const struct record *record; (record = stream_next(reader));) {
        if (record->type == RECORD_COMM_TASK && !record->timed.early)
            add_comm_task(&state, &record->comm_task);
        else if (record->type == RECORD_TASK && !record->timed.early && state.digest)
            digest_add_task(state.digest, &record->task);
        else if ((record->type == RECORD_TASK || record->type == RECORD_COMM_OP) && !record->timed.early &&
                 state.steps)
            by_step_add_work(state.steps, record);
        else if (record->type == RECORD_SAMPLE)
            add_sample(&state, &record->sample);
    }
    finish_operators(&state, INT64_MAX);
    pass_totals(&state);
    if (state.digest)
        digest_finish(state.digest);
    if (state.steps)
        by_step_finish(state.steps);
    explain_absence(&state, &prologue->capture);
    open_ops_free(state.ops);
    map_free(&state.totals);
}
