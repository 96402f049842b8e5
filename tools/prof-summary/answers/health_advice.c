#include "tools/prof-summary/answers/health_advice.h"

#include "common/analysis/kernel_types.h"

/* A capture has a feature if any of its records shows it. */
enum {
    HAS_CALL = 1 << 0,
    HAS_TASK = 1 << 1,
    HAS_KERNEL_NAME = 1 << 2,
    HAS_OPERATOR = 1 << 3,
    HAS_TYPE = 1 << 4,
    HAS_SHAPES = 1 << 5,
    HAS_CONTEXT = 1 << 6,
    HAS_COUNTERS = 1 << 7,
    HAS_COLLECTIVE = 1 << 8,
    HAS_TRANSFER = 1 << 9,
    HAS_MARK = 1 << 10,
    HAS_DEVICE_MARK = 1 << 11,
    HAS_MEMORY = 1 << 12,
    HAS_ITERATION = 1 << 13,
    HAS_PASSES = 1 << 14,
    HAS_LAUNCHED_KERNEL = 1 << 15,
    HAS_UNLAUNCHED_KERNEL = 1 << 16,
    HAS_EARLY_TASK = 1 << 17,
    HAS_HUNG_LAUNCH = 1 << 18,
    HAS_CORE_OPERATOR = 1 << 19, /* one that does not run on the AI CPU */
    HAS_GRAPH_OPERATOR = 1 << 20,
    HAS_LEVEL_1 = 1 << 21 /* or a higher one */
};

#define SHAPES "op_summary: HF32, Shapes, Data Types, Formats"

/*
 * A rule holds where the capture has all of the first features and lacks the last. For each subject, the
 * first rule that holds is given. Damage to one of its files overrules the remedy.
 */
static const struct rule {
    feature_set has, lacks;
    const char *what, *state, *remedy;
    const char *files[7]; /* parts of their names */
} rules[] = {
/* clang-format off */
#define TASK_LOGS "stars_soc.data", "hwts.data", "dev_start"
    {0, HAS_CALL, "api_statistic", "no rows", COLLECT_CALLS, {"api_event"}},

    {HAS_HUNG_LAUNCH, HAS_TASK, "task_time", "no rows", "no switch: what started never ended", {NULL}},
    {HAS_EARLY_TASK, HAS_TASK, "task_time", "no rows", "no switch: all tasks ran before the window", {TASK_LOGS}},
    {HAS_LEVEL_1, HAS_TASK, "task_time", "no rows", "no switch: no device logged a task", {TASK_LOGS}},
    {0, HAS_TASK, "task_time", "no rows", COLLECT_TASKS, {TASK_LOGS}},

    {HAS_UNLAUNCHED_KERNEL, HAS_OPERATOR, "op_summary", "no operators",
     "no switch: the host reported no launch of the kernels; if a graph replays them, begin to collect before it "
     "is captured", {NULL}},
    {HAS_HUNG_LAUNCH, HAS_OPERATOR, "op_summary", "no operators", "no switch: no kernel ran to its end", {NULL}},
    {HAS_LAUNCHED_KERNEL | HAS_LEVEL_1, HAS_OPERATOR, "op_summary", "no operators",
     "no switch: the host did not describe the kernels", {"node_basic_info", "api_event"}},
    {HAS_LAUNCHED_KERNEL, HAS_OPERATOR, "op_summary", "no operators", COLLECT_LEVEL_1, {"api_event"}},
    {HAS_TASK, HAS_OPERATOR, "op_summary", "no operators", "no switch: none of the tasks is a kernel",
     {TASK_LOGS, "task_track"}},

    {HAS_OPERATOR | HAS_LEVEL_1, HAS_TYPE, "op_summary: OP Type, OP State, Task Type", "all N/A",
     "no switch: the host did not describe the kernels", {"node_basic_info"}},
    {HAS_OPERATOR, HAS_TYPE, "op_summary: OP Type, OP State, Task Type", "all N/A",
     COLLECT_LEVEL_1 ", which op_statistic needs too", {NULL}},

    {HAS_GRAPH_OPERATOR | HAS_LEVEL_1, HAS_SHAPES, SHAPES, "all N/A",
     "no switch: the graph reported no tensors", {"tensor_info", "capture_op_info", "api_event"}},
    {HAS_OPERATOR | HAS_LEVEL_1, HAS_SHAPES, SHAPES, "all N/A",
     "no switch: the kernels are launched directly, and not as operators that report their tensors",
     {"tensor_info", "api_event"}},
    {HAS_OPERATOR, HAS_SHAPES, SHAPES, "all N/A",
     COLLECT_LEVEL_1 "; a kernel that is launched directly has none at any level", {NULL}},

    {HAS_CORE_OPERATOR, HAS_COUNTERS, "op_summary: core counters", "all N/A",
     "collect with --ai-core=on --aic-mode=task-based, and choose them with --aic-metrics",
     {"ffts_profile", "aicore.data", "context_id_info"}},
    {HAS_OPERATOR, HAS_COUNTERS, "op_summary: core counters", "all N/A", "no switch: the AI CPU has none", {NULL}},
    {HAS_OPERATOR, HAS_CONTEXT, "op_summary: Context ID", "all N/A",
     "no switch: only mixed kernels and FFTS+ sub-tasks have one", {"context_id_info"}},
    {HAS_LAUNCHED_KERNEL, HAS_KERNEL_NAME, "task_time: kernel_name", "all N/A",
     "no switch: older runtimes do not report the names of kernels", {NULL}},

    {HAS_COLLECTIVE | HAS_LEVEL_1, HAS_TRANSFER, "collectives: transfers and waits", "all N/A",
     "no switch: the collectives described no task", {"hccl_info", "aicpu.data"}},
    {HAS_COLLECTIVE, HAS_TRANSFER, "collectives: transfers and waits", "all N/A", COLLECT_LEVEL_1, {NULL}},

    {HAS_ITERATION, HAS_PASSES, "step_trace: FP Start, BP End", "all N/A",
     "no switch: only a training graph marks its passes", {"ts_track"}},
    {0, HAS_MARK, "msprof_tx", "no rows", COLLECT_MARKS, {"msproftx"}},
    {HAS_MARK, HAS_DEVICE_MARK, "msprof_tx: Device Start_time, Device End_time", "all N/A",
     "no switch: pass a stream to the mstx calls", {"ts_track"}},
    {0, HAS_MEMORY, "memory_record, operator_memory", "no rows", COLLECT_TASK_MEMORY, {"task_memory_info"}},
    /* clang-format on */
};

static feature_set when(bool condition, feature_set features)
{
    return condition ? features : 0;
}

static feature_set features_of_task(const struct task *task)
{
    feature_set features = HAS_TASK | when(task->kernel->length, HAS_KERNEL_NAME);
    if (!task->launched)
        return features | when(task->has_counters || is_kernel_device_type(task->device_type->bytes),
                               HAS_UNLAUNCHED_KERNEL);
    features |= when(text_starts_with(task->type, "KERNEL"), HAS_LAUNCHED_KERNEL);
    if (!task->listed)
        return features;
    return features | HAS_OPERATOR | when(task->op_type->length, HAS_TYPE) |
           when(task->tensors[TENSOR_INPUTS].types->length || task->tensors[TENSOR_OUTPUTS].types->length,
                HAS_SHAPES) |
           when(task->context != NONE, HAS_CONTEXT) | when(task->has_counters, HAS_COUNTERS) |
           when(!text_is(task->type, "KERNEL_AICPU"), HAS_CORE_OPERATOR) |
           when(task->origin.model != NONE, HAS_GRAPH_OPERATOR);
}

feature_set features_of_record(const struct record *record)
{
    static const feature_set of_type[RECORD_TYPE_COUNT] = {[RECORD_API] = HAS_CALL,
                                                           [RECORD_COMM_OP] = HAS_COLLECTIVE,
                                                           [RECORD_MEMORY] = HAS_MEMORY,
                                                           [RECORD_MARK] = HAS_MARK,
                                                           [RECORD_DEVICE_MARK] = HAS_DEVICE_MARK};
    if (record->type == RECORD_ITERATION)
        return HAS_ITERATION |
               when(record->iteration.forward_ns || record->iteration.backward_ns, HAS_PASSES);
    if (record->type == RECORD_LAUNCH)
        return when(record->launch.run_start_ns, HAS_HUNG_LAUNCH);
    if (record->timed.early)
        return when(record->type == RECORD_TASK, HAS_EARLY_TASK);
    if (record->type == RECORD_TASK)
        return features_of_task(&record->task);
    if (record->type == RECORD_COMM_TASK)
        return when(record->comm_task.name->length, HAS_TRANSFER);
    return of_type[record->type];
}

static bool holds(const struct rule *rule, feature_set features)
{
    return (features & rule->has) == rule->has && !(features & rule->lacks);
}

/* Returns the name of a damaged file that the rule's subject comes from, or NULL. */
static const char *damaged_file(const struct prologue *prologue, const struct rule *rule)
{
    for (size_t i = 0; i < prologue->sources.count; i++) {
        const struct source *source = &prologue->sources.items[i];
        for (const char *const *part = rule->files; source->damage->length && *part; part++)
            if (strstr(source->file->bytes, *part))
                return source->file->bytes;
    }
    return NULL;
}

/* What an imported result cannot show may well have been collected, so no switch is advised for it. */
static feature_set hidden_features(const struct capture *capture, feature_set features)
{
    return when(capture->made_from != FROM_RAW_DATA,
                HAS_KERNEL_NAME | when(features & HAS_TYPE, HAS_LEVEL_1)) |
           when(capture->made_from == FROM_TABLE, HAS_CALL | HAS_MARK | HAS_DEVICE_MARK | HAS_MEMORY) |
           when(capture->lacks_comm_tasks, HAS_TRANSFER) | when(capture->lacks_streams, HAS_CONTEXT);
}

bool next_lack(const struct capture *capture, size_t *position, struct advice *advice)
{
    static const char ask_for_raw[] = "ask for the raw capture";
    static const char ask_for_level_1[] = "ask for the database, or for a table of Level1";
    bool is_table = capture->made_from == FROM_TABLE;
    const char *ask_for_more = is_table ? "ask for the database or the raw capture" : ask_for_raw;
    const struct {
        bool holds;
        const char *what, *remedy;
    } lacks[] = {
        {capture->lacks_calls, "when work was launched, and so the causes of idle time", ask_for_more},
        {capture->lacks_launches && !capture->lacks_calls,
         "exact times of launch; they are estimated from the calls", ask_for_raw},
        {capture->lacks_other_tasks, "copies, events and waits", ask_for_more},
        {capture->lacks_comm_tasks, "transfers and waits inside collectives", ask_for_more},
        {is_table, "PyTorch's operators, marks and memory", ask_for_more},
        {capture->lacks_streams, "streams", ask_for_level_1},
        {capture->lacks_device_ids, "device numbers; all work is shown on device 0", ask_for_more},
        {capture->made_from != FROM_RAW_DATA,
         "iterations of graphs, numbers of cores, and what the collection lost", ask_for_raw},
    };
    while (*position < COUNT_OF(lacks) && !lacks[*position].holds)
        ++*position;
    if (*position == COUNT_OF(lacks))
        return false;
    *advice = (struct advice){lacks[*position].what, "unknown", lacks[*position].remedy, false};
    ++*position;
    return true;
}

bool next_advice(const struct prologue *prologue, feature_set features, size_t *position,
                 struct advice *advice)
{
    uint32_t level = prologue->capture.level;
    features |=
        when(level != NONE && level >= 1, HAS_LEVEL_1) | hidden_features(&prologue->capture, features);
    while (*position < COUNT_OF(rules) && !holds(&rules[*position], features))
        ++*position;
    if (*position == COUNT_OF(rules))
        return false;
    const struct rule *rule = &rules[*position];
    while (*position < COUNT_OF(rules) && strcmp(rules[*position].what, rule->what) == 0)
        ++*position;
    const char *file = damaged_file(prologue, rule);
    *advice = (struct advice){rule->what, rule->state, file ? file : rule->remedy, file != NULL};
    return true;
}
