#include "tools/prof-decode/join/tally.h"

#include <ctype.h>
#include <stdlib.h>

#include "common/analysis/kernel_types.h"
#include "tools/prof-decode/capture/dictionary.h"
#include "tools/prof-decode/host/calls.h"

/*
 * How long before its launch a kernel may seem to end, if it is early and if it is not. Sound clocks disagree
 * by microseconds at the start of a capture, and then drift by about a millisecond in a minute.
 */
static const int64_t CLOCK_ERROR_AT_START_NS = 1000000, CLOCK_ERROR_NS = 1000000000;

struct tally *tally_new(const struct host_reports *host)
{
    struct tally *tally = xcalloc(1, sizeof *tally);
    tally->host = host;
    const char *const *types = host->files->chip->task_types;
    for (size_t i = 0; types && i < TASK_TYPE_COUNT; i++)
        tally->is_kernel_type[i] = types[i] && is_kernel_device_type(types[i]);
    return tally;
}

static struct device_tally *device_of(struct tally *tally, const struct launch_item *launch)
{
    uint32_t device = key_address(launch->key.major).device;
    if (!tally->devices.count || tally->devices.items[tally->devices.count - 1].device != device)
        *ARRAY_PUSH(tally->devices) = (struct device_tally){
            .device = device, .first_kernel_ns = INT64_MAX, .first_launched_ns = INT64_MAX};
    return &tally->devices.items[tally->devices.count - 1];
}

static bool is_kernel(const struct tally *tally, const struct launch_item *launch, const struct run *run)
{
    if (run->has_contexts || launch->encloses)
        return false;
    if (launch->kind)
        return launch->listed || launch->lacks_operator || (launch->kind->core && !launch->is_comm_task);
    return run->has_counters ||
           (run->device_type < TASK_TYPE_COUNT && tally->is_kernel_type[run->device_type]);
}

/* Returns whether a name is only digits, as when its hash is missing from the capture's dictionary. */
static bool is_hash(const struct text *name)
{
    return name && isdigit((unsigned char)name->bytes[0]) &&
           strspn(name->bytes, "0123456789") == name->length;
}

static void tally_row(const struct tally *tally, struct device_tally *counts,
                      const struct launch_item *launch, const struct run *run)
{
    const struct host_reports *host = tally->host;
    int64_t launch_ns = (int64_t)launch->key.minor;
    /*
     * Counters are expected only of a kernel on the AI Cores that was launched during the collection, or that
     * a graph replays: a task is marked for counting when it is queued. Collectives have no counters.
     */
    bool on_cores = launch->kind->takes_contexts && launch->computing && !launch->is_comm_task &&
                    (launch->kind->core ||
                     (run->device_type < TASK_TYPE_COUNT && tally->is_kernel_type[run->device_type]));
    bool counted = on_cores && (launch->replayed || launch_ns >= host->files->host->start_ns);
    names_used(host->files);
    counts->listed++;
    counts->uncounted += counted && !run->has_counters;
    counts->shapeless += launch->lacks_tensors;
    counts->blockless += launch->lacks_blocks;
    counts->numbered += is_hash(launch->op.name) || is_hash(launch->op.type);
    counts->bare_replays += launch->replayed && launch->is_static == ANSWER_UNKNOWN;
    counts->after_last_call += launch_ns > host->calls->last_ns;
}

static void tally_kernel(const struct tally *tally, struct device_tally *counts,
                         const struct launch_item *launch, bool whole_is_launched, const struct run *run)
{
    counts->kernels++;
    counts->first_kernel_ns = MIN(counts->first_kernel_ns, run->start_ns);
    if (launch->kind)
        counts->first_launched_ns = MIN(counts->first_launched_ns, run->start_ns);
    if (launch->kind && launch->listed) {
        tally_row(tally, counts, launch, run);
    } else if (launch->kind) {
        counts->undescribed += launch->lacks_operator;
        /*
         * The runtime starts nameless kernels of its own on the AI CPU, so only those on the AI Cores count.
         */
        counts->nameless += !launch->lacks_operator && !launch->is_operator && launch->kind->takes_contexts;
    } else if (whole_is_launched) {
        counts->unlaunched_contexts++;
    } else {
        counts->unlaunched++;
        counts->last_unlaunched_ns = MAX(counts->last_unlaunched_ns, run->start_ns);
    }
}

static bool is_mark(const struct launch_item *launch)
{
    return text_is(launch->kind->name, "PROFILER_TRACE_EX");
}

void tally_run(struct tally *tally, const struct launch_item *launch, const struct launch_item *whole,
               const struct run *run)
{
    struct device_tally *counts = device_of(tally, launch);
    int64_t end_ns = run->start_ns + run->duration_ns;
    bool kernel = is_kernel(tally, launch, run);
    counts->before_launch +=
        kernel && launch->kind &&
        (int64_t)launch->key.minor - end_ns > (run->early ? CLOCK_ERROR_AT_START_NS : CLOCK_ERROR_NS);
    if (run->early) {
        counts->early += kernel;
        counts->last_early_ns = MAX(counts->last_early_ns, kernel ? end_ns : 0);
        return;
    }
    counts->launched_runs += launch->kind != NULL;
    if (kernel) {
        tally_kernel(tally, counts, launch, whole->kind != NULL, run);
    } else if (launch->kind) {
        counts->model_runs += launch->kind->executes_model;
        counts->marks += is_mark(launch);
        counts->undescribed_comms += launch->is_comm_task && !launch->comm_task.name;
    } else {
        counts->unlaunched_comms += whole->is_comm_task && launch->context != NONE;
        counts->unknown_runs += run->device_type == NO_DEVICE_TYPE || !tally->host->files->chip->task_types;
    }
}

void tally_unrun(struct tally *tally, const struct launch_item *launch)
{
    struct device_tally *counts = device_of(tally, launch);
    const struct task_kind *kind = launch->kind;
    names_used(tally->host->files);
    counts->unrun_ai_cpu += launch->is_operator && kind->core && !kind->takes_contexts;
    if (launch->replayed || (int64_t)launch->key.minor < tally->host->files->host->start_ns)
        return;
    counts->unrun_work += kind->computes || kind->executes_model || launch->is_comm_task;
    counts->unrun_models += kind->executes_model;
    counts->marks += is_mark(launch);
}

void tally_free(struct tally *tally)
{
    free(tally->devices.items);
    free(tally);
}
