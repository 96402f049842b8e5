/* health: what a capture is, what it lost, and how to collect what it lacks. */
#include <stdlib.h>
#include <time.h>

#include "common/base/terminal_text.h"
#include "tools/prof-summary/reports/registry.h"

/* How many kinds of unmatched launch or task are named. */
enum { KINDS_NAMED = 10 };

/* A capture has a feature if any of its records shows it. */
enum feature {
    HAS_ANYTHING,
    HAS_CALL,
    HAS_TASK,
    HAS_KERNEL_NAME,
    HAS_OPERATOR,
    HAS_TYPE,
    HAS_SHAPES,
    HAS_CONTEXT,
    HAS_COUNTERS,
    HAS_COLLECTIVE,
    HAS_TRANSFER,
    HAS_MARK,
    HAS_DEVICE_MARK,
    HAS_MEMORY,
    HAS_ITERATION,
    HAS_PASSES,
    FEATURE_COUNT
};

#define LEVEL_1 "collect with --task-time=l1 (torch_npu: ProfilerLevel.Level1)"

/* Advice is given where a capture has the one feature and lacks the other. */
static const struct advice {
    enum feature has, lacks;
    const char *what, *state, *remedy;
} advices[] = {
    {HAS_ANYTHING, HAS_CALL, "api_statistic", "no rows", "collect with --ascendcl=on or --runtime-api=on"},
    {HAS_ANYTHING, HAS_TASK, "task_time", "no rows", "collect with --task-time=l0 or --task-time=l1"},
    {HAS_TASK, HAS_OPERATOR, "op_summary", "no operators", LEVEL_1},
    {HAS_OPERATOR, HAS_TYPE, "op_summary: OP Type, OP State, Task Type", "all N/A",
     LEVEL_1 ", which op_statistic needs too"},
    {HAS_OPERATOR, HAS_SHAPES, "op_summary: HF32, Shapes, Data Types, Formats", "all N/A", LEVEL_1},
    {HAS_OPERATOR, HAS_COUNTERS, "op_summary: core counters", "all N/A",
     "collect with --ai-core=on --aic-mode=task-based, and choose them with --aic-metrics"},
    {HAS_OPERATOR, HAS_CONTEXT, "op_summary: Context ID", "all N/A",
     "no switch: only mixed kernels and FFTS+ sub-tasks have one"},
    {HAS_TASK, HAS_KERNEL_NAME, "task_time: kernel_name", "all N/A",
     "no switch: older runtimes do not report the names of kernels"},
    {HAS_COLLECTIVE, HAS_TRANSFER, "collectives: transfers and waits", "all N/A", LEVEL_1},
    {HAS_ITERATION, HAS_PASSES, "step_trace: FP Start, BP End", "all N/A",
     "no switch: only a training graph marks its passes"},
    {HAS_ANYTHING, HAS_MARK, "msprof_tx", "no rows",
     "call mstx in the program, and collect with --msproftx=on"},
    {HAS_MARK, HAS_DEVICE_MARK, "msprof_tx: Device Start_time, Device End_time", "all N/A",
     "no switch: pass a stream to the mstx calls"},
    {HAS_ANYTHING, HAS_MEMORY, "memory_record, operator_memory", "no rows", "collect with --task-memory=on"},
};

struct unmatched {
    uint64_t count;
    struct duration_stats *kinds;
};

struct health {
    const struct prologue *prologue;
    struct report_output *output;
    bool features[FEATURE_COUNT];
    uint64_t counts[RECORD_TYPE_COUNT], early;
    struct unmatched launches, tasks;
};

static void *begin(const struct report_context *context)
{
    struct health *health = xmalloc(sizeof *health);
    *health = (struct health){.prologue = context->prologue,
                              .output = context->output,
                              .features[HAS_ANYTHING] = true,
                              .launches.kinds = duration_stats_new(),
                              .tasks.kinds = duration_stats_new()};
    return health;
}

static void add_unmatched(struct unmatched *unmatched, struct text *name)
{
    unmatched->count++;
    duration_stats_add(unmatched->kinds, name, &empty_text, 0, 0);
}

static void add_task(struct health *health, const struct task *task)
{
    bool *features = health->features;
    features[HAS_TASK] = true;
    features[HAS_KERNEL_NAME] |= task->kernel->length > 0;
    if (task->listed) {
        features[HAS_OPERATOR] = true;
        features[HAS_TYPE] |= task->op_type->length > 0;
        features[HAS_SHAPES] |= task->tensors[TENSOR_INPUTS].types->length > 0;
        features[HAS_SHAPES] |= task->tensors[TENSOR_OUTPUTS].types->length > 0;
        features[HAS_CONTEXT] |= task->context != NONE;
        features[HAS_COUNTERS] |= task->has_counters;
    }
    if (!task->launched && !task->has_contexts)
        add_unmatched(&health->tasks, task->name);
}

static void add(void *state, const struct record *record)
{
    static const enum feature feature_of_type[RECORD_TYPE_COUNT] = {
        [RECORD_API] = HAS_CALL,  [RECORD_COMM_OP] = HAS_COLLECTIVE,      [RECORD_MEMORY] = HAS_MEMORY,
        [RECORD_MARK] = HAS_MARK, [RECORD_DEVICE_MARK] = HAS_DEVICE_MARK, [RECORD_ITERATION] = HAS_ITERATION};
    struct health *health = state;
    if (record->type != RECORD_ITERATION && record->timed.early) {
        health->early++;
        return;
    }
    health->counts[record->type]++;
    health->features[feature_of_type[record->type]] = true;
    if (record->type == RECORD_TASK)
        add_task(health, &record->task);
    else if (record->type == RECORD_LAUNCH)
        add_unmatched(&health->launches,
                      record->launch.name->length ? record->launch.name : record->launch.type);
    else if (record->type == RECORD_COMM_TASK)
        health->features[HAS_TRANSFER] |= record->comm_task.name->length > 0;
    else if (record->type == RECORD_ITERATION)
        health->features[HAS_PASSES] |= record->iteration.forward_ns || record->iteration.backward_ns;
}

static struct table *begin_row(const struct health *health, const char *topic, const char *item)
{
    struct table *table = report_row(health->output);
    table_string(table, topic);
    table_optional_string(table, item);
    return table;
}

static void write_words(const struct health *health, const char *topic, const char *item, const char *value,
                        const char *note)
{
    struct table *table = begin_row(health, topic, item);
    table_optional_string(table, value);
    table_string(table, note);
    table_end_row(table);
}

static void write_count(const struct health *health, const char *topic, const char *item, uint64_t count,
                        const char *note)
{
    struct table *table = begin_row(health, topic, item);
    table_u64(table, count);
    table_string(table, note);
    table_end_row(table);
}

static void write_optional(const struct health *health, const char *item, uint32_t value, const char *note)
{
    if (value == NONE)
        write_words(health, "capture", item, "", note);
    else
        write_count(health, "capture", item, value, note);
}

static void write_capture(const struct health *health)
{
    const struct capture *capture = &health->prologue->capture;
    write_words(health, "capture", "chip", capture->chip->bytes, "");
    write_words(health, "capture", "CANN version", capture->cann_version->bytes, "");
    write_words(health, "capture", "driver version", capture->driver_version->bytes, "");
    write_words(health, "capture", "collector version", capture->collector_version->bytes, "");
    write_optional(health, "collection level", capture->level, "");
    write_optional(health, "process", capture->pid, capture->process_name->bytes);
    write_optional(health, "rank", capture->rank, "");
    write_words(health, "capture", "host", capture->host_name->bytes, capture->directory->bytes);
    write_count(health, "capture", "devices", health->prologue->devices.count, "");
}

static void write_window(const struct health *health, const char *item, int64_t start_ns, int64_t end_ns)
{
    char length[READABLE_LIMIT + 1], start[2 * NUMBER_TEXT_LIMIT] = "";
    char *end = put_readable_duration(length, end_ns - start_ns);
    end[end[-1] == ' ' ? -1 : 0] = '\0';
    struct tm date;
    if (!gmtime_r(&(time_t){start_ns / 1000000000}, &date) ||
        !strftime(start, sizeof start, "from %Y-%m-%d %H:%M:%S UTC", &date))
        start[0] = '\0';
    write_words(health, "window", item, start_ns && end_ns ? length : "", start_ns ? start : "");
}

static void write_windows(const struct health *health)
{
    const struct prologue *prologue = health->prologue;
    write_window(health, "host", prologue->capture.start_ns, prologue->capture.end_ns);
    for (size_t i = 0; i < prologue->devices.count; i++) {
        const struct device *device = &prologue->devices.items[i];
        write_window(health, device->directory->bytes, device->start_ns, device->end_ns);
    }
    write_words(health, "window", "finished", prologue->capture.unfinished ? "no" : "yes",
                prologue->capture.unfinished ? "no end_info: the collection was cut off or is still running"
                                             : "");
}

static void write_source(const struct health *health, const struct source *source)
{
    const char *file = source->file->bytes;
    if (source->decoded)
        write_count(health, "records read", file, source->records, "");
    else
        write_count(health, "not decoded", file, source->bytes, "bytes that are in no output");
    if (source->lost_records)
        write_count(health, "records lost", file, source->lost_records, "at least");
    if (source->skipped_bytes)
        write_count(health, "bytes skipped", file, source->skipped_bytes, "");
    if (source->damage->length)
        write_words(health, "damaged", file, "yes", source->damage->bytes);
}

static void write_sources(const struct health *health)
{
    uint64_t lost = 0, damaged = 0, undecoded = 0;
    for (size_t i = 0; i < health->prologue->sources.count; i++) {
        const struct source *source = &health->prologue->sources.items[i];
        write_source(health, source);
        lost += source->lost_records;
        damaged += source->damage->length > 0;
        undecoded += !source->decoded;
    }
    write_count(health, "total", "records lost", lost, "");
    write_count(health, "total", "files damaged", damaged, "");
    write_count(health, "total", "files not decoded", undecoded, "");
}

static void write_totals(const struct health *health)
{
    write_count(health, "total", "host calls", health->counts[RECORD_API], "");
    write_count(health, "total", "device tasks", health->counts[RECORD_TASK], "");
    write_count(health, "total", "records before the window", health->early, "");
    write_count(health, "total", "launches that never ran", health->launches.count,
                health->launches.count ? "the device logged no run of them" : "");
    write_count(health, "total", "tasks without a launch", health->tasks.count,
                health->tasks.count ? "the host did not report them; usual for the profiler's own" : "");
}

/* Frees `kinds`. */
static void write_commonest(const struct health *health, const char *topic, struct duration_stats *kinds)
{
    struct sorter *ranking = sorter_new(0);
    for (const struct duration_entry *entry; (entry = duration_stats_next(kinds));)
        duration_entry_rank(ranking, entry->totals.count, sizeof(struct sorted_entry), entry);
    uint64_t rows = 0, others = 0;
    for (const struct sorted_entry *kind; (kind = sorter_peek(ranking)); sorter_drop(ranking)) {
        if (rows++ < KINDS_NAMED)
            write_count(health, topic, duration_entry_text(&kind->entry, 0), kind->entry.totals.count, "");
        else
            others += kind->entry.totals.count;
    }
    if (others)
        write_count(health, topic, "all others", others, "");
    sorter_free(ranking);
    duration_stats_free(kinds);
}

static void end(void *state)
{
    struct health *health = state;
    write_capture(health);
    write_windows(health);
    write_sources(health);
    write_totals(health);
    write_commonest(health, "never ran", health->launches.kinds);
    write_commonest(health, "no launch", health->tasks.kinds);
    for (const struct advice *advice = advices; advice < advices + COUNT_OF(advices); advice++)
        if (health->features[advice->has] && !health->features[advice->lacks])
            write_words(health, "not collected", advice->what, advice->state, advice->remedy);
    free(health);
}

DEFINE_REPORT(health) = {
    .name = "health",
    .about = "what the capture is, what it lost, and how to collect what it lacks",
    .columns = "Topic,Item,Value,Note",
    .reads = READS(RECORD_ITERATION) | READS(RECORD_API) | READS(RECORD_TASK) | READS(RECORD_LAUNCH) |
             READS(RECORD_MARK) | READS(RECORD_DEVICE_MARK) | READS(RECORD_MEMORY) | READS(RECORD_COMM_OP) |
             READS(RECORD_COMM_TASK),
    .reads_early = true,
    .on_request = true,
    .begin = begin,
    .add = add,
    .end = end,
};
