#include "common/analysis/work.h"

#include <stdlib.h>

#include "common/analysis/kernel_types.h"
#include "common/analysis/overlap.h"
#include "common/stream/device_states.h"

/* An AI CPU kernel is resident if so many other kernels start while it runs. */
enum { KERNELS_UNDER_A_RESIDENT = 5 };

/* The time is divided twice, since it shows only later whether an AI CPU kernel is resident. */
enum view { ALL_KERNELS, CORES_ONLY, VIEW_COUNT };

struct stretch {
    int64_t start_ns, end_ns;
    struct breakdown uses;
};

struct device_state {
    struct breakdown span;
    int64_t span_start_ns, work_start_ns;
    struct breakdown working[VIEW_COUNT];
    struct stretch one_offs[VIEW_COUNT][ONE_OFF_COUNT];
    struct kernel_counts kernels;

    struct {
        int64_t start_ns, end_ns;
        unsigned kernels_under;
    } ai_cpu; /* the kernel that ends last there */
    int64_t resident_ns, resident_until_ns;
};

struct work_survey {
    const struct prologue *prologue;
    struct map devices;
    struct viewer {
        enum view view;
        struct map *devices;
        struct device_time *analysis;
        struct device_time_listener listener;
    } viewers[VIEW_COUNT];
};

static void add_slice(void *context, const struct slice *slice)
{
    const struct viewer *viewer = context;
    struct device_state *state = state_of_device(viewer->devices, slice->device);
    int64_t ns = slice->end_ns - slice->start_ns;
    if (slice->use < FIRST_IDLE_USE)
        state->working[viewer->view].use_ns[slice->use] += ns;
    struct stretch *first = &state->one_offs[viewer->view][ONE_OFF_FIRST_COLLECTIVE];
    if (slice->use == USE_COMMUNICATION && slice->start_ns < first->end_ns)
        first->uses.use_ns[slice->use] += MIN(slice->end_ns, first->end_ns) - slice->start_ns;
    if (viewer->view == ALL_KERNELS) {
        if (!breakdown_span(&state->span) || slice->start_ns < state->span_start_ns)
            state->span_start_ns = slice->start_ns;
        state->span.use_ns[slice->use] += ns;
    }
    if (viewer->listener.slice)
        viewer->listener.slice(viewer->listener.context, slice);
}

static void add_gap(void *context, const struct gap *gap)
{
    const struct viewer *viewer = context;
    struct device_state *state = state_of_device(viewer->devices, gap->device);
    for (int use = FIRST_IDLE_USE; use < USE_COUNT; use++)
        state->working[viewer->view].use_ns[use] += gap->use_ns[use];
    struct stretch *longest = &state->one_offs[viewer->view][ONE_OFF_LONGEST_GAP];
    if (gap->end_ns - gap->start_ns > longest->end_ns - longest->start_ns) {
        *longest = (struct stretch){.start_ns = gap->start_ns, .end_ns = gap->end_ns};
        memcpy(longest->uses.use_ns, gap->use_ns, sizeof gap->use_ns);
    }
    if (viewer->listener.gap)
        viewer->listener.gap(viewer->listener.context, gap);
}

struct work_survey *work_survey_new(const struct prologue *prologue, struct device_time_listener all,
                                    struct device_time_listener cores)
{
    struct work_survey *survey = xmalloc(sizeof *survey);
    *survey = (struct work_survey){.prologue = prologue, .devices = MAP_OF(struct device_state)};
    for (enum view view = 0; view < VIEW_COUNT; view++) {
        struct viewer *viewer = &survey->viewers[view];
        struct device_time_listener own = {add_slice, add_gap, viewer};
        *viewer = (struct viewer){view, &survey->devices, device_time_new(prologue, own),
                                  view == ALL_KERNELS ? all : cores};
    }
    return survey;
}

static void count_kernel(struct device_state *state, const struct timed *run, bool is_on_ai_cpu)
{
    if (!state->kernels.logged++)
        state->work_start_ns = run->start_ns;
    int64_t end_ns = run->start_ns + run->duration_ns;
    if (is_on_ai_cpu && end_ns > state->ai_cpu.end_ns) {
        state->ai_cpu.start_ns = run->start_ns;
        state->ai_cpu.end_ns = end_ns;
        state->ai_cpu.kernels_under = 0;
    } else if (!is_on_ai_cpu && run->start_ns < state->ai_cpu.end_ns &&
               ++state->ai_cpu.kernels_under == KERNELS_UNDER_A_RESIDENT) {
        state->resident_ns += state->ai_cpu.end_ns - MAX(state->ai_cpu.start_ns, state->resident_until_ns);
        state->resident_until_ns = state->ai_cpu.end_ns;
    }
}

static void note_collective(struct device_state *state, const struct timed *run)
{
    for (enum view view = 0; view < VIEW_COUNT; view++) {
        struct stretch *first = &state->one_offs[view][ONE_OFF_FIRST_COLLECTIVE];
        if (!first->end_ns)
            *first = (struct stretch){.start_ns = run->start_ns, .end_ns = run->start_ns + run->duration_ns};
    }
}

/* A graph may be loaded and never run, and many tasks that are no operators leave no trace in the log. */
static bool is_missing_kernel(const struct record *record)
{
    if (record->type == RECORD_LAUNCH) {
        const struct launch *launch = &record->launch;
        return launch->is_operator && launch->device != NONE &&
               (launch->run_start_ns || (!launch->early && launch->origin.model == NONE));
    }
    const struct task *task = &record->task;
    return record->type == RECORD_TASK && !task->launched && !task->is_operator && !task->early &&
           !task->has_contexts && !task->comm_op && is_kernel_device_type(task->device_type->bytes);
}

void work_survey_add(struct work_survey *survey, const struct record *record)
{
    bool is_work = overlap_role(record) == ROLE_BUSY;
    bool is_on_ai_cpu = is_work && record->type == RECORD_TASK && runs_on_ai_cpu(&record->task);
    if (is_work) {
        struct device_state *state = state_of_device(&survey->devices, record->timed.device);
        count_kernel(state, &record->timed, is_on_ai_cpu);
        if (record->type == RECORD_COMM_OP)
            note_collective(state, &record->timed);
    } else if (is_missing_kernel(record)) {
        struct device_state *state = state_of_device(&survey->devices, record->timed.device);
        state->kernels.missing++;
        state->kernels.unended += record->type == RECORD_LAUNCH && record->launch.run_start_ns;
    }

    device_time_add(survey->viewers[ALL_KERNELS].analysis, record);
    struct record no_work;
    if (is_on_ai_cpu) {
        no_work = *record;
        no_work.task.computing = false;
        no_work.task.spanning = true;
    }
    device_time_add(survey->viewers[CORES_ONLY].analysis, is_on_ai_cpu ? &no_work : record);
}

/* Any slice of a table, and these tables of a database, hold the work. */
static bool is_imported_log(const struct capture *capture, const struct text *name)
{
    return capture->made_from == FROM_TABLE || text_is(name, "TASK") || text_is(name, "COMPUTE_TASK_INFO") ||
           text_is(name, "COMMUNICATION_OP");
}

static const struct source *task_log(const struct prologue *prologue, uint32_t id)
{
    const struct device *device = prologue_device(prologue, id);
    for (size_t i = 0; device && i < prologue->sources.count; i++) {
        const struct text *file = prologue->sources.items[i].file;
        if (prologue->sources.items[i].damage->length && is_imported_log(&prologue->capture, file))
            return &prologue->sources.items[i];
        if (text_starts_with(file, device->directory->bytes) &&
            file->bytes[device->directory->length] == '/' &&
            (text_ends_with(file, "/stars_soc.data") || text_ends_with(file, "/hwts.data")))
            return &prologue->sources.items[i];
    }
    return NULL;
}

/* The host reports a graph's kernels only once, so only the log's own count shows how many runs it lost. */
static void add_losses(struct work *work, const struct source *log)
{
    if (!log || !(log->damage->length || log->lost_records))
        return;
    work->flaws |= FLAW_DAMAGED_LOG;
    double lost = (double)work->kernels.logged * (double)log->lost_records / (double)MAX(log->records, 1);
    work->kernels.missing = MAX(work->kernels.missing, (uint64_t)MIN(lost, (double)TIME_LIMIT));
}

static void set_times(struct work *work, const struct breakdown *all, const struct breakdown *cores)
{
    const struct breakdown *judged = work->flaws & FLAW_RESIDENT_KERNEL ? cores : all;
    for (int use = 0; use < USE_COUNT; use++)
        work->use_ns[use] = (double)judged->use_ns[use];
    work->ai_cpu_ns = (double)(judged->use_ns[USE_COMPUTING] - cores->use_ns[USE_COMPUTING]);
}

/* A one-off belongs to the part in which it begins, with as much of its time as that has. */
struct work work_of_part(const struct device_work *whole, int64_t start_ns, int64_t end_ns,
                         const struct breakdown *all, const struct breakdown *cores)
{
    struct work work = {.kernels = whole->work.kernels, .flaws = whole->work.flaws, .is_part = true};
    set_times(&work, all, cores);
    for (enum one_off one_off = 0; one_off < ONE_OFF_COUNT; one_off++)
        if (start_ns <= whole->one_off_start_ns[one_off] && whole->one_off_start_ns[one_off] < end_ns)
            for (int use = 0; use < USE_COUNT; use++)
                work.one_off_ns[one_off][use] = MIN(whole->work.one_off_ns[one_off][use], work.use_ns[use]);
    return work;
}

static unsigned flaws_of_source(const struct capture *capture)
{
    if (capture->lacks_calls)
        return FLAW_NO_CAUSES;
    return capture->lacks_launches || capture->lacks_other_tasks ? FLAW_ROUGH_CAUSES : 0;
}

static struct device_work conclude(const struct prologue *prologue, uint32_t id,
                                   const struct device_state *state)
{
    int64_t work_ns = breakdown_span(&state->working[ALL_KERNELS]);
    bool has_resident = state->resident_ns > work_ns / 5;
    struct device_work device = {
        .device = id,
        .span = state->span,
        .start_up_ns = work_ns ? state->work_start_ns - state->span_start_ns : 0,
        .work_start_ns = state->work_start_ns,
        .work_ns = work_ns,
        .work = {.kernels = state->kernels,
                 .flaws = flaws_of_source(&prologue->capture) | (has_resident ? FLAW_RESIDENT_KERNEL : 0)}};
    add_losses(&device.work, task_log(prologue, id));
    set_times(&device.work, &state->working[ALL_KERNELS], &state->working[CORES_ONLY]);
    for (enum one_off one_off = 0; one_off < ONE_OFF_COUNT; one_off++) {
        const struct stretch *stretch = &state->one_offs[has_resident ? CORES_ONLY : ALL_KERNELS][one_off];
        device.one_off_start_ns[one_off] = stretch->start_ns;
        for (int use = 0; use < USE_COUNT; use++)
            device.work.one_off_ns[one_off][use] = (double)stretch->uses.use_ns[use];
    }
    return device;
}

static int compare_devices(const void *a, const void *b)
{
    uint32_t first = ((const struct device_work *)a)->device,
             second = ((const struct device_work *)b)->device;
    return (first > second) - (first < second);
}

device_work_list work_survey_finish(struct work_survey *survey)
{
    for (enum view view = 0; view < VIEW_COUNT; view++)
        device_time_finish(survey->viewers[view].analysis);
    device_work_list list = {0};
    for (size_t i = 0; i < survey->devices.count; i++)
        *ARRAY_PUSH(list) = conclude(survey->prologue, (uint32_t)map_key_at(&survey->devices, i)[0],
                                     map_value_at(&survey->devices, i));
    if (list.count)
        qsort(list.items, list.count, sizeof *list.items, compare_devices);
    map_free(&survey->devices);
    free(survey);
    return list;
}
