#include "tools/prof-decode/output/missing_files.h"

#include <inttypes.h>
#include <stdlib.h>

#include "tools/prof-decode/host/calls.h"
#include "tools/prof-decode/join/tally.h"

/* Parts of a format, each of which takes COUNTED as its arguments. */
#define KERNELS "%" PRIu64 " kernel%s"
#define TASKS "%" PRIu64 " task%s"
#define OPERATORS "%" PRIu64 " operator%s"
#define COUNTED(count) (count), plural(count)

static const int64_t SECOND_NS = 1000000000;

/* The profiler runs a task of its own on a device when it starts, and one when it stops. */
enum { MOST_PROFILER_TASKS = 2 };

/* One device, and what the join has counted on it. */
struct evidence {
    const struct results *results;
    const struct capture_files *files;
    struct directory *device;
    const struct device_tally *counts;
    const struct device_summary *summary;
};

static struct raw_file *device_culprit(const struct evidence *evidence, const char *stem)
{
    struct raw_file *file = directory_file(evidence->device, stem);
    return file ? file : absent_raw_file(evidence->files, evidence->device, stem);
}

/* Of the two files of a kind: one that is damaged, or else one that is missing, or else the aging one. */
static struct raw_file *host_culprit(const struct capture_files *files, const char *name)
{
    struct raw_file *aging = host_file(files->host, name, true);
    struct raw_file *unaging = host_file(files->host, name, false);
    if (unaging && (unaging->damage || !aging))
        return unaging;
    return aging ? aging : absent_raw_file(files, files->host, name);
}

static bool has_host_file(const struct capture_files *files, const char *name)
{
    return host_file(files->host, name, true) || host_file(files->host, name, false);
}

/* The kernels of captured graphs are described in one of two files, by their number of tensors. */
static const char SHORT_DESCRIPTIONS[] = "additional.capture_op_info";
static const char LONG_DESCRIPTIONS[] = "variable.capture_op_info";

static bool describes_captured_kernels(const struct capture_files *files)
{
    return has_host_file(files, SHORT_DESCRIPTIONS) || has_host_file(files, LONG_DESCRIPTIONS);
}

/* Returns NULL if the host has both. */
static const char *absent_descriptions(const struct capture_files *files)
{
    if (!describes_captured_kernels(files))
        return "capture_op_info";
    if (!has_host_file(files, SHORT_DESCRIPTIONS))
        return SHORT_DESCRIPTIONS;
    return has_host_file(files, LONG_DESCRIPTIONS) ? NULL : LONG_DESCRIPTIONS;
}

static bool is_set(const struct directory *directory, const char *key, const char *value)
{
    return strcmp(json_text(&directory->sample, key), value) == 0;
}

static struct raw_file *device_clock_file(const struct evidence *evidence)
{
    return metadata_file(evidence->files, evidence->device, "dev_start.log");
}

static void explain_times(const struct evidence *evidence)
{
    const struct device_tally *counts = evidence->counts;
    const struct directory *device = evidence->device;
    if (counts->early && !counts->kernels)
        raw_damage(
            device_clock_file(evidence),
            "all kernels (%" PRIu64 ") end %.6f s or more before the collection window, so they are in no "
            "table: %s",
            counts->early, (double)(device->start_ns - counts->last_early_ns) / (double)SECOND_NS,
            counts->before_launch ? "the device's clock is wrong, since they also precede their launches"
                                  : "none ran during the collection, or a clock is wrong");
    else if (counts->before_launch)
        raw_damage(device_clock_file(evidence),
                   "the device's clock is wrong: it puts " KERNELS " before the launch, and %" PRIu64
                   " before the collection window and so in no table",
                   COUNTED(counts->before_launch), counts->early);
    else if (counts->kernels && !device->unfinished && counts->first_kernel_ns > device->end_ns + SECOND_NS)
        raw_damage(device_clock_file(evidence),
                   "a clock is wrong: the first kernel starts %.3f s after the collection window has ended",
                   (double)(counts->first_kernel_ns - device->end_ns) / (double)SECOND_NS);
}

/* Some logs do not tell a kernel from the profiler's own tasks, which may have no launch. */
static bool expects_more_kernels(const struct evidence *evidence)
{
    const struct device_tally *counts = evidence->counts;
    bool graphs_seem_empty = counts->model_runs && !counts->kernels;
    return evidence->results->host->idle_operators ||
           (counts->unknown_runs > MOST_PROFILER_TASKS && (!counts->launched_runs || graphs_seem_empty));
}

static void explain_missing_launches(const struct evidence *evidence)
{
    const struct capture_files *files = evidence->files;
    const struct device_tally *counts = evidence->counts;
    const char *device = evidence->device->name;
    bool launches_lost = host_file_is_damaged(files->host, "compact.task_track");
    bool unknown_are_kernels = counts->unknown_runs && expects_more_kernels(evidence);
    if (!counts->unlaunched && !unknown_are_kernels)
        return;
    if (!unknown_are_kernels && !launches_lost && counts->first_launched_ns != INT64_MAX &&
        counts->last_unlaunched_ns < counts->first_launched_ns) {
        warning("%s/%s: op_summary lacks the first " KERNELS ", which the host had queued before the "
                "collection began and so did not report",
                files->path, device, COUNTED(counts->unlaunched));
        return;
    }
    struct raw_file *culprit =
        files->has_host ? host_culprit(files, "compact.task_track") : absent_directory(files, "host");
    uint64_t count = counts->unlaunched + (unknown_are_kernels ? counts->unknown_runs : 0);
    raw_damage(culprit, "no launch of %" PRIu64 " %s%s that ran on %s, so no row in op_summary", count,
               unknown_are_kernels ? "task" : "kernel", plural(count), device);
}

static void explain_missing_rows(const struct evidence *evidence)
{
    const struct capture_files *files = evidence->files;
    const struct device_tally *counts = evidence->counts;
    const char *device = evidence->device->name;
    explain_missing_launches(evidence);
    if (counts->unlaunched_contexts && !host_file_is_damaged(files->host, "api_event.data"))
        raw_damage(host_culprit(files, "additional.context_id_info"),
                   "no context id for " KERNELS
                   " on %s: op_summary has at most the task around each, without counters",
                   COUNTED(counts->unlaunched_contexts), device);
    if (counts->unlaunched_comms && !host_file_is_damaged(files->host, "api_event.data"))
        raw_damage(host_culprit(files, "additional.context_id_info"),
                   "no context id for " TASKS " of collectives on %s", COUNTED(counts->unlaunched_comms),
                   device);
    if (counts->undescribed)
        raw_damage(host_culprit(files, files->level == 0 ? "api_event.data" : "compact.node_basic_info"),
                   "no description of " KERNELS " that ran on %s, so no row in op_summary",
                   COUNTED(counts->undescribed), device);
    if (counts->nameless)
        warning("%s/%s: op_summary lacks " KERNELS " of which the host recorded neither a name nor an "
                "operator's call",
                files->path, device, COUNTED(counts->nameless));
}

static void explain_counters(const struct evidence *evidence)
{
    const struct directory *device = evidence->device;
    const struct device_summary *summary = evidence->summary;
    uint64_t count = evidence->counts->uncounted;
    bool of_every_task = is_set(device, "ai_core_profiling", "on") &&
                         is_set(device, "ai_core_profiling_mode", "task-based") &&
                         !is_set(device, "aicScale", "partial");
    /* Where counters have no times, a gap in the log parts them from their runs. */
    if (!count || !of_every_task || (summary->counter_records && summary->log && summary->log->gaps))
        return;
    const char *stem =
        evidence->files->chip->scheduler == SCHEDULER_HWTS ? "aicore.data" : "ffts_profile.data";
    raw_damage(device_culprit(evidence, stem), "no counters for " KERNELS ", although they were collected%s",
               COUNTED(count), summary->counter_records ? ": their records are lost, or overflowed" : "");
}

static void explain_blanks(const struct evidence *evidence)
{
    const struct capture_files *files = evidence->files;
    const struct device_tally *counts = evidence->counts;
    const char *device = evidence->device->name;
    explain_counters(evidence);
    if (counts->shapeless)
        raw_damage(host_culprit(files, "additional.tensor_info"),
                   "no shapes, types and formats for " KERNELS " on %s", COUNTED(counts->shapeless), device);
    if (counts->blockless)
        raw_damage(host_culprit(files, "compact.task_track"), "no number of blocks for " KERNELS " on %s",
                   COUNTED(counts->blockless), device);
    if (counts->numbered && has_host_file(files, "additional.hash_dic"))
        raw_damage(host_culprit(files, "additional.hash_dic"),
                   "numbers stand for the names of " KERNELS " on %s", COUNTED(counts->numbered), device);
    if (files->level == 0)
        return;
    if (counts->bare_replays && absent_descriptions(files))
        warning("%s/%s: there is no %s, and op_summary has no operator and no shapes for " KERNELS
                " of captured graphs",
                files->path, device, absent_descriptions(files), COUNTED(counts->bare_replays));
    if (counts->undescribed_comms && !has_host_file(files, "additional.hccl_info"))
        raw_damage(host_culprit(files, "additional.hccl_info"),
                   "no description of the " TASKS " of collectives on %s", COUNTED(counts->undescribed_comms),
                   device);
}

static struct raw_file *task_log(const struct evidence *evidence)
{
    const char *stem = evidence->files->chip->scheduler == SCHEDULER_HWTS ? "hwts.data" : "stars_soc.data";
    return evidence->summary->log ? evidence->summary->log : device_culprit(evidence, stem);
}

static void explain_missing_runs(const struct evidence *evidence)
{
    const struct device_tally *counts = evidence->counts;
    const struct device_summary *summary = evidence->summary;
    bool has_log = summary->log && summary->log->records;
    if (summary->unended)
        raw_damage(task_log(evidence), TASKS " started and never ended (prof-summary health has the names)",
                   COUNTED(summary->unended));
    if (summary->never_ran)
        raw_damage(task_log(evidence),
                   "no run of " OPERATORS " that the host launched (prof-summary health names them)",
                   COUNTED(summary->never_ran));
    if (counts->unrun_models && (counts->model_runs || !has_log))
        raw_damage(task_log(evidence), "no run of %" PRIu64 " execution%s of a graph that the host launched",
                   COUNTED(counts->unrun_models));
    else if (!has_log && !summary->never_ran && (summary->counter_records || counts->unrun_work))
        raw_damage(task_log(evidence), "no task is logged, although the device was given work");

    if (directory_file(evidence->device, "ts_track.data") || !has_log)
        return;
    if (evidence->files->chip->traces_ai_cpu && counts->unrun_ai_cpu)
        raw_damage(device_culprit(evidence, "ts_track.data"), "no run of any AI CPU kernel");
    if (counts->marks && is_set(evidence->device, "ts_keypoint", "on"))
        raw_damage(device_culprit(evidence, "ts_track.data"),
                   "the marks of iterations and annotations are lost");
}

/* Where ACL's calls are recorded, one follows the last launch: at least the wait for its kernel. */
static bool expects_last_call(const struct results *results)
{
    const struct calls *calls = results->host->calls;
    for (size_t i = 0; i < calls->kinds.count; i++)
        if (calls->kinds.items[i].level == LEVEL_ACL)
            return true;
    return !calls->kinds.count && !is_set(results->files->host, "acl", "off");
}

/* Without its call, a kernel has only the name of its binary. */
static void explain_missing_calls(const struct results *results, uint64_t after_last_call)
{
    const struct capture_files *files = results->files;
    uint64_t strays = results->host->stray_operators;
    if (strays)
        raw_damage(host_culprit(files, "api_event.data"),
                   "no call for " OPERATORS " that the host described, so op_summary has at most the "
                   "names of the binaries",
                   COUNTED(strays));
    else if (after_last_call && expects_last_call(results))
        raw_damage(host_culprit(files, "api_event.data"),
                   "no call for the last " KERNELS ", so op_summary has only the names of the binaries",
                   COUNTED(after_last_call));
}

static bool is_lacking(const struct capture_files *files, const struct device_tally *counts)
{
    return counts->unrun_work && !capture_device(files, counts->device);
}

bool lacks_busy_device(const struct results *results)
{
    const struct tally *tally = results->runs->tally;
    for (size_t i = 0; i < tally->devices.count; i++)
        if (is_lacking(results->files, &tally->devices.items[i]))
            return true;
    return false;
}

static void explain_missing_device(const struct capture_files *files, const struct device_tally *counts)
{
    char *name = xasprintf("device_%" PRIu32, counts->device);
    raw_damage(absent_directory(files, name), "no run of the " TASKS " that the host launched there",
               COUNTED(counts->unrun_work));
    free(name);
}

static void explain_device(const struct results *results, struct directory *device)
{
    static const struct device_tally nothing;
    const struct tally *tally = results->runs->tally;
    struct evidence evidence = {results, results->files, device, &nothing,
                                device_summary(results->logs, device)};
    for (size_t i = 0; i < tally->devices.count; i++)
        if (tally->devices.items[i].device == device->device)
            evidence.counts = &tally->devices.items[i];
    explain_times(&evidence);
    explain_missing_rows(&evidence);
    explain_blanks(&evidence);
    explain_missing_runs(&evidence);
}

void find_missing_files(const struct results *results)
{
    const struct capture_files *files = results->files;
    const struct tally *tally = results->runs->tally;
    uint64_t after_last_call = 0;
    for (size_t i = 0; i < tally->devices.count; i++) {
        after_last_call += tally->devices.items[i].after_last_call;
        if (is_lacking(files, &tally->devices.items[i]))
            explain_missing_device(files, &tally->devices.items[i]);
    }
    explain_missing_calls(results, after_last_call);
    if (describes_captured_kernels(files) && !has_host_file(files, "compact.capture_stream_info") &&
        !has_host_file(files, "compact.capture_stream_info_v2"))
        raw_damage(host_culprit(files, "compact.capture_stream_info"),
                   "tasks of captured graphs may have no model");
    for (size_t i = 0; i < files->devices.count; i++)
        explain_device(results, &files->devices.items[i]);
}
