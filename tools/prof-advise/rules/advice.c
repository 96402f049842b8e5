#include "tools/prof-advise/rules/advice.h"

#include <stdlib.h>

#include "common/analysis/overlap.h"
#include "tools/prof-advise/rules/collectives.h"
#include "tools/prof-advise/rules/idle.h"
#include "tools/prof-advise/rules/kernels.h"
#include "tools/prof-advise/rules/straggler.h"

/* The state of the rules while they read one capture. */
struct reading {
    struct advice *advice;
    struct inquiry inquiry;
    struct work_survey *survey;
    struct kernel_rules *kernels;
    struct idle_rules *idle;
    struct collective_rules *collectives;

    /* The survey reports a gap when it gets the kernel after it, or some time after it got the collective. */
    struct next_work kernel, collective;
    const char *kernel_name;
};

static void add_gap(void *context, const struct gap *gap)
{
    struct reading *reading = context;
    idle_rules_add_gap(reading->idle, gap,
                       gap->next_name == reading->kernel_name ? reading->kernel : reading->collective);
}

static struct next_work describe_work(struct advice *advice, const struct owner *owner,
                                      const struct origin *origin)
{
    advice->contents |= owner->stack->length ? HAS_PYTHON_LINES : 0;
    return (struct next_work){.place =
                                  place_of(&advice->places, owner->modules, owner->torch_op, owner->stack),
                              .is_in_graph = origin->model != NONE};
}

static void add_kernel(struct reading *reading, const struct record *record)
{
    const struct task *task = &record->task;
    struct advice *advice = reading->advice;
    struct kind *kind = kind_of(&advice->kinds, task);
    kind->runs++;
    kind->total_ns += (double)task->duration_ns;
    advice->contents |= task->blocks ? HAS_BLOCKS : 0;

    reading->kernel = describe_work(advice, &task->owner, &task->origin);
    reading->kernel.kind = kind;
    reading->kernel_name = task->name->bytes;
    if (task->is_operator)
        kernel_rules_add_kernel(reading->kernels, record, kind, reading->kernel.place);
    collective_rules_add_work(reading->collectives, record, NULL);
}

static void add_collective(struct reading *reading, const struct record *record)
{
    reading->collective = describe_work(reading->advice, &record->comm_op.owner, &record->comm_op.origin);
    collective_rules_add_work(reading->collectives, record, reading->collective.place);
}

static void add_record(struct reading *reading, const struct record *record)
{
    static const unsigned contents[RECORD_TYPE_COUNT] = {[RECORD_API] = HAS_CALLS,
                                                         [RECORD_COMM_OP] = HAS_COLLECTIVES,
                                                         [RECORD_TORCH_OP] = HAS_TORCH_OPS,
                                                         [RECORD_PYTHON_GC] = HAS_PYTHON_GC};
    reading->advice->contents |= contents[record->type];
    bool is_work = overlap_role(record) == ROLE_BUSY;
    switch (record->type) {
    case RECORD_TASK:
        if (is_work)
            add_kernel(reading, record);
        work_survey_add(reading->survey, record);
        break;
    case RECORD_COMM_OP:
        work_survey_add(reading->survey, record); /* which reports the gap before the previous collective */
        if (is_work)
            add_collective(reading, record);
        break;
    case RECORD_LAUNCH:
        work_survey_add(reading->survey, record);
        break;
    case RECORD_SAMPLE:
        kernel_rules_add_sample(reading->kernels, &record->sample);
        break;
    case RECORD_API:
    case RECORD_TORCH_OP:
    case RECORD_MARK:
    case RECORD_PYTHON_CALL:
    case RECORD_PYTHON_GC:
        idle_rules_add_call(reading->idle, record);
        break;
    default:
        break;
    }
}

static void start_capture(struct reading *reading, struct advice *advice, const struct prologue *prologue)
{
    *reading = (struct reading){
        .advice = advice,
        .inquiry = {.prologue = prologue, .places = &advice->places, .subjects = &advice->subjects}};
    struct device_time_listener gaps = {.gap = add_gap, .context = reading};
    reading->survey = work_survey_new(prologue, gaps, (struct device_time_listener){0});
    reading->kernels = kernel_rules_new(&reading->inquiry);
    reading->idle = idle_rules_new(&reading->inquiry);
    reading->collectives = collective_rules_new(&reading->inquiry);
}

static void finish_capture(struct reading *reading, struct verdict_tally *tally)
{
    struct advice *advice = reading->advice;
    const struct prologue *prologue = reading->inquiry.prologue;
    device_work_list devices = work_survey_finish(reading->survey);
    double work_ns = 0, exposed_ns = 0;
    bool gaps_are_telling = true;
    for (size_t i = 0; i < devices.count; i++) {
        const struct device_work *device = &devices.items[i];
        gaps_are_telling &= verdict_tally_add(tally, &device->work).kind <= VERDICT_NO_WORK;
        work_ns += (double)device->work_ns;
        exposed_ns += device->work.use_ns[USE_COMMUNICATION];
        advice->devices += device->work_ns > 0;
    }
    free(devices.items);
    for (size_t i = 0; i < prologue->devices.count; i++)
        advice->contents |= prologue->devices.items[i].cube_cores ? HAS_CORE_COUNTS : 0;
    advice->contents |= prologue->capture.level != NONE && prologue->capture.level > 0 ? HAS_BLOCKS : 0;
    advice->contents |= prologue->capture.made_from != FROM_RAW_DATA ? HAS_IMPORTS : 0;

    kernel_rules_finish(reading->kernels, work_ns);
    idle_rules_finish(reading->idle, gaps_are_telling);
    collective_rules_finish(reading->collectives, exposed_ns);
    findings_merge(&advice->findings, &reading->inquiry.findings, work_ns, prologue->capture.rank);
    advice->work_ns += work_ns;
    advice->captures++;
}

void advise(struct advice *advice, struct stream_reader *reader)
{
    static const enum record_type unused[] = {RECORD_DEVICE_MARK, RECORD_MEMORY,       RECORD_ENQUEUE,
                                              RECORD_DEQUEUE,     RECORD_TORCH_MEMORY, RECORD_TORCH_BLOCK};
    for (size_t i = 0; i < COUNT_OF(unused); i++)
        stream_ignore(reader, unused[i]);

    struct verdict_tally tally = {0};
    struct step_timer *steps = step_timer_new();
    struct job job;
    job_init(&job, JOB_CALLS);
    for (const struct prologue *prologue; (prologue = stream_next_capture(reader));) {
        struct reading reading;
        start_capture(&reading, advice, prologue);
        job_start_capture(&job, prologue);
        for (const struct record *record; (record = stream_next(reader));) {
            add_record(&reading, record);
            step_timer_add(steps, prologue, record);
            job_add_record(&job, record);
        }
        finish_capture(&reading, &tally);
        step_timer_end_capture(steps, prologue);
        job_end_capture(&job);
    }
    job_finish(&job);
    find_stragglers(&advice->findings, &job, advice->work_ns, &advice->subjects);
    job_free(&job);
    advice->verdict = verdict_of_tally(&tally);
    advice->step = step_timer_finish(steps);
    findings_sort(&advice->findings);
}

void advice_free(struct advice *advice)
{
    findings_free(&advice->findings);
    kinds_free(&advice->kinds);
    places_free(&advice->places);
    text_pool_free(&advice->subjects);
}
