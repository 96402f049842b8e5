#include "tools/prof-advise/rules/kernels.h"

#include <stdlib.h>

#include "common/analysis/kernel_types.h"
#include "common/stream/device_states.h"
#include "tools/prof-advise/rules/cover.h"
#include "tools/prof-advise/rules/sequences.h"

/* A kernel and its circumstances. A figure is 0 where it is unknown. */
struct run {
    struct kernel kernel;
    struct cover cover;
    uint32_t blocks, cores;
    double mhz, rated_mhz;
};

/* Idle cores are no loss while other kernels use them. */
static bool runs_alone(const struct run *run)
{
    return uncovered_ns(&run->cover) > run->cover.covered_ns;
}

static double waits_for_input(const struct run *run)
{
    return run->kernel.kind->class == CLASS_INPUT && runs_alone(run);
}

static double runs_on_the_ai_cpu(const struct run *run)
{
    return run->kernel.on_ai_cpu && run->kernel.kind->class != CLASS_INPUT && runs_alone(run);
}

/* A short kernel has too little data to share out. */
static double leaves_cores_idle(const struct run *run)
{
    enum { LONG_KERNEL_NS = 50000 };
    bool is_narrow = run->blocks && 2 * (uint64_t)run->blocks < run->cores;
    return is_narrow && run->kernel.duration_ns >= LONG_KERNEL_NS && runs_alone(run)
               ? 1 - (double)run->blocks / run->cores
               : 0;
}

static double runs_slowed(const struct run *run)
{
    bool is_slow = run->mhz > 0 && run->mhz < 0.95 * run->rated_mhz;
    return is_slow && !run->kernel.on_ai_cpu ? 1 - run->mhz / run->rated_mhz : 0;
}

static const struct {
    struct rule rule;
    /* Returns the part of the run's time that a change could save, or 0 if the rule does not apply. */
    double (*avoidable)(const struct run *run);
    bool is_by_type; /* each type of operator is a finding of its own */
} rules_on_runs[] = {
    {{"ai-cpu", "An operator runs on the AI CPU",
      .advice = "The cores have no kernel for it, often because of its data type. Try float32, float16 or "
                "int32 in place of float64 or int64, or another operator."},
     .avoidable = runs_on_the_ai_cpu,
     .is_by_type = true},

    {{"few-blocks", "A kernel uses less than half of the cores",
      .advice = "Tile it into as many blocks as there are cores, or give it more data in one call.",
      .evidence = "prof-summary bound %s"},
     .avoidable = leaves_cores_idle,
     .is_by_type = true},

    {{"frequency", "Kernels run below the rated core frequency",
      .advice = "Check the chip's temperature and power limit with npu-smi. A chip that is often idle also "
                "slows down.",
      .evidence = "prof-dump %s | grep core_frequency"},
     .avoidable = runs_slowed},

    {{"input-queue", "GetNext waits for the next batch",
      .advice = "Prepare the data with more workers, and further ahead."},
     .avoidable = waits_for_input},
};

struct device_state {
    double mhz, highest_mhz;
    /* The run that ends last, whose cover is not known yet. It has no kind if there is none. */
    struct run last;
};

struct kernel_rules {
    struct inquiry *inquiry;
    struct map devices;
    struct sorter *by_stream;
};

struct kernel_rules *kernel_rules_new(struct inquiry *inquiry)
{
    struct kernel_rules *rules = xmalloc(sizeof *rules);
    *rules = (struct kernel_rules){inquiry, MAP_OF(struct device_state), sorter_new(sizeof(struct kernel))};
    return rules;
}

static void judge(struct kernel_rules *rules, struct run *run)
{
    struct kernel *kernel = &run->kernel;
    if (!kernel->kind)
        return;
    for (size_t i = 0; i < COUNT_OF(rules_on_runs); i++) {
        double avoidable = rules_on_runs[i].avoidable(run);
        if (avoidable <= 0)
            continue;
        struct finding *finding = finding_of(&rules->inquiry->findings, OF_KERNELS, &rules_on_runs[i].rule,
                                             rules_on_runs[i].is_by_type ? kernel->kind->label : &empty_text);
        finding->count++;
        finding->remaining_ns += (1 - avoidable) * (double)kernel->duration_ns;
        finding_add_kernel(finding, kernel);
    }
    *(struct kernel *)sorter_add(rules->by_stream, kernel->key.major, kernel->key.minor, sizeof *kernel) =
        *kernel;
}

void kernel_rules_add_kernel(struct kernel_rules *rules, const struct record *record, const struct kind *kind,
                             const struct place *place)
{
    const struct task *task = &record->task;
    const struct prologue *prologue = rules->inquiry->prologue;
    const struct device *device = prologue_device(prologue, task->device);
    struct device_state *state = state_of_device(&rules->devices, task->device);
    struct run run = {
        .kernel = {.key = {(uint64_t)task->device << 32 | task->stream, (uint64_t)task->start_ns},
                   .start_ns = task->start_ns - prologue->capture.start_ns,
                   .duration_ns = task->duration_ns,
                   .device = task->device,
                   .stream = task->stream,
                   .on_ai_cpu = runs_on_ai_cpu(task),
                   .kind = kind,
                   .place = place},
        .cover = cover_of(&record->timed, state->last.cover.end_ns),
        .blocks = task->blocks,
        .cores = task->blocks ? cores_for(task, device) : 0,
        .mhz = state->mhz,
        .rated_mhz = device && device->core_mhz > 0 ? device->core_mhz : state->highest_mhz};
    cover_add(&state->last.cover, run.cover.start_ns, run.cover.end_ns);
    if (run.cover.end_ns > state->last.cover.end_ns) {
        judge(rules, &state->last);
        state->last = run;
    } else {
        judge(rules, &run);
    }
}

void kernel_rules_add_sample(struct kernel_rules *rules, const struct sample *sample)
{
    if (!text_is(sample->metric, "core_frequency") || !sample->values.count)
        return;
    const struct cell *value = sample->values.items;
    struct device_state *state = state_of_device(&rules->devices, sample->device);
    state->mhz = value->kind == CELL_REAL      ? value->real
                 : value->kind == CELL_INTEGER ? (double)value->integer
                                               : 0;
    state->highest_mhz = MAX(state->highest_mhz, state->mhz);
}

void kernel_rules_finish(struct kernel_rules *rules, double work_ns)
{
    for (size_t i = 0; i < rules->devices.count; i++)
        judge(rules, &((struct device_state *)map_value_at(&rules->devices, i))->last);
    find_sequences(rules->inquiry, rules->by_stream, work_ns);
    sorter_free(rules->by_stream);
    map_free(&rules->devices);
    free(rules);
}
