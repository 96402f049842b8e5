/* health: what a capture is, what it lost, and how to collect what it lacks. */
#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

#include "common/analysis/kernel_types.h"
#include "common/base/terminal_text.h"
#include "tools/prof-summary/answers/health_advice.h"
#include "tools/prof-summary/registry.h"

/* How many kinds of unmatched launch or task are named. */
enum { KINDS_NAMED = 10 };

#define LEAST_OFFSET "us: the least that fits the device's times to the host's calls; "

struct unmatched {
    uint64_t count;
    struct duration_stats *kinds;
};

struct health {
    const struct prologue *prologue;
    struct report_output *output;
    feature_set features;
    uint64_t counts[RECORD_TYPE_COUNT], early, unlaunched_kernels;
    struct unmatched launches, hung, tasks;
};

static void begin(void *state, const struct report_context *context)
{
    struct health *health = state;
    *health = (struct health){.prologue = context->prologue,
                              .output = context->output,
                              .hung.kinds = duration_stats_new(),
                              .launches.kinds = duration_stats_new(),
                              .tasks.kinds = duration_stats_new()};
}

static void add_unmatched(struct unmatched *unmatched, struct text *name)
{
    unmatched->count++;
    duration_stats_add(unmatched->kinds, name, &empty_text, 0, 0);
}

static void add(void *state, const struct record *record)
{
    struct health *health = state;
    health->features |= features_of_record(record);
    /* A graph may have been launched long before the run that hangs. */
    bool hung = record->type == RECORD_LAUNCH && record->launch.run_start_ns;
    if (record->type != RECORD_ITERATION && record->timed.early && !hung) {
        health->early++;
        return;
    }
    health->counts[record->type]++;
    const struct task *task = &record->task;
    if (record->type == RECORD_LAUNCH) {
        add_unmatched(hung ? &health->hung : &health->launches,
                      record->launch.name->length ? record->launch.name : record->launch.type);
    } else if (record->type == RECORD_TASK && !task->launched && !task->has_contexts) {
        add_unmatched(&health->tasks, task->name);
        health->unlaunched_kernels += task->has_counters || is_kernel_device_type(task->device_type->bytes);
    }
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

/* Of an imported result, a count of 0 may only mean that the result does not record such things. */
static void write_total(const struct health *health, const char *item, bool is_known, uint64_t count,
                        const char *note)
{
    if (is_known)
        write_count(health, "total", item, count, note);
    else
        write_words(health, "total", item, "", "not in the source");
}

static bool is_raw(const struct health *health)
{
    return health->prologue->capture.made_from == FROM_RAW_DATA;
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
    write_optional(health, "process", capture->pid || is_raw(health) ? capture->pid : NONE,
                   capture->process_name->bytes);
    write_optional(health, "rank", capture->rank, "");
    write_words(health, "capture", "host", capture->host_name->bytes, capture->directory->bytes);
    write_optional(health, "devices",
                   capture->lacks_device_ids ? NONE : (uint32_t)health->prologue->devices.count, "");
    write_words(health, "capture", "made from",
                is_raw(health) ? "raw data" : made_from_names[capture->made_from],
                capture->imported_file->bytes);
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
    if (!is_raw(health)) {
        write_window(health, "records", prologue->capture.start_ns, prologue->capture.end_ns);
        return;
    }
    write_window(health, "host", prologue->capture.start_ns, prologue->capture.end_ns);
    for (size_t i = 0; i < prologue->devices.count; i++) {
        const struct device *device = &prologue->devices.items[i];
        write_window(health, device->directory->bytes, device->start_ns, device->end_ns);
    }
    write_words(health, "window", "finished", prologue->capture.unfinished ? "no" : "yes",
                prologue->capture.unfinished ? "no end_info: the collection was cut off or is still running"
                                             : "");
}

static void write_measure(const struct health *health, const char *topic, const struct device *device,
                          double value, const char *note)
{
    struct table *table = begin_row(health, topic, device->directory->bytes);
    table_fixed(table, value, 3);
    table_string(table, note);
    table_end_row(table);
}

static void write_uncertainty(const struct health *health, const struct device *device)
{
    if (!device->clock_waits) {
        write_words(health, "clock uncertainty", device->directory->bytes, "",
                    "no synchronization bounds the offset from above");
        return;
    }
    char *note = xasprintf("us: the width of the offsets that fit (launches: %" PRIu64
                           ", synchronizations: %" PRIu64 ")",
                           (uint64_t)device->clock_launches, (uint64_t)device->clock_waits);
    write_measure(health, "clock uncertainty", device, (double)device->clock_uncertainty_ns / 1000, note);
    free(note);
}

static void write_clock(const struct health *health, const struct device *device)
{
    if (!device->clock_launches) {
        write_words(health, "clock offset", device->directory->bytes, "", "no launch bounds it");
        return;
    }
    bool agrees = !device->clock_offset_ns && device->clock_drift_ppm == 0;
    write_measure(health, "clock offset", device, (double)device->clock_offset_ns / 1000,
                  agrees                  ? "us: the device's times need no correction"
                  : device->clock_aligned ? "us: --align has added it to the device's times"
                  : is_raw(health)        ? LEAST_OFFSET "prof-decode --align adds it"
                                          : LEAST_OFFSET "prof-import --align adds it");
    if (device->clock_drift_ppm != 0)
        write_measure(health, "clock drift", device, device->clock_drift_ppm,
                      "ppm: how the offset changes from the start of the window");
    write_uncertainty(health, device);
    if (device->clock_conflict_ns)
        write_measure(health, "clock conflict", device, (double)device->clock_conflict_ns / 1000,
                      "us: no offset fits all, and a synchronization still returns this much too early");
}

static void write_source(const struct health *health, const struct source *source)
{
    const char *file = source->file->bytes;
    if (source->unused)
        write_count(health, "not needed", file, source->bytes, "bytes that no output uses");
    else if (!source->decoded && !is_raw(health))
        write_words(health, "not imported", file, "", "the table is in no output");
    else if (!source->decoded)
        write_count(health, "not decoded", file, source->bytes, "bytes that are in no output");
    else if (source->bytes || source->records || !source->damage->length)
        write_count(health, "records read", file, source->records, "");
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
        undecoded += !source->decoded && !source->unused;
    }
    write_total(health, "records lost", is_raw(health) || lost, lost, "");
    write_total(health, "files damaged", is_raw(health), damaged, "");
    write_total(health, "files not decoded", is_raw(health), undecoded, "");
}

static void write_totals(const struct health *health)
{
    const struct capture *capture = &health->prologue->capture;
    uint64_t calls = health->counts[RECORD_API];
    bool has_launches = !capture->lacks_launches;
    write_total(health, "host calls", calls || !capture->lacks_calls, calls, "");
    write_count(health, "total", "device tasks", health->counts[RECORD_TASK],
                capture->lacks_other_tasks ? "only the kernels" : "");
    write_total(health, "records before the window", is_raw(health), health->early, "");
    write_total(health, "launches that never ran", has_launches, health->launches.count,
                health->launches.count ? "the device logged no run of them" : "");
    write_total(health, "tasks without a launch", !capture->lacks_other_tasks, health->tasks.count,
                health->unlaunched_kernels
                    ? "the host did not report them, so op_summary lacks the kernels among them"
                : health->tasks.count ? "the host did not report them; usual for the profiler's own, and for "
                                        "those that an AI CPU issues"
                                      : "");
    write_total(health, "launches that never ended", has_launches, health->hung.count,
                health->hung.count ? "they started, and then hung or failed, or the log ends too soon" : "");
}

/* Frees `kinds`. */
static void write_commonest(const struct health *health, const char *topic, struct duration_stats *kinds)
{
    struct sorter *ranking = sorter_new(0);
    for (const struct duration_entry *entry; (entry = duration_stats_next(kinds));)
        duration_entry_rank(ranking, entry->totals.count, sizeof(struct sorted_entry), entry);
    uint64_t rows = 0, others = 0;
    for (const struct sorted_entry *kind; (kind = sorter_next(ranking));) {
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

static void write_advice(const struct health *health)
{
    struct advice advice;
    for (size_t position = 0; next_lack(&health->prologue->capture, &position, &advice);)
        write_words(health, "not in source", advice.what, advice.state, advice.remedy);
    for (size_t position = 0; next_advice(health->prologue, health->features, &position, &advice);) {
        char *note = xasprintf(advice.is_lost ? "see the damage of %s" : "%s", advice.remedy);
        write_words(health, advice.is_lost ? "lost" : "not collected", advice.what, advice.state, note);
        free(note);
    }
}

static void end(void *state)
{
    struct health *health = state;
    write_capture(health);
    write_windows(health);
    for (size_t i = 0; i < health->prologue->devices.count; i++)
        write_clock(health, &health->prologue->devices.items[i]);
    write_sources(health);
    write_totals(health);
    write_commonest(health, "never ended", health->hung.kinds);
    write_commonest(health, "never ran", health->launches.kinds);
    write_commonest(health, "no launch", health->tasks.kinds);
    write_advice(health);
}

DEFINE_REPORT(health) = {
    .name = "health",
    .about = "what the capture is, what it lost, and how to collect what it lacks",
    .columns = "Topic,Item,Value,Note",
    .reads = READS(RECORD_ITERATION) | READS(RECORD_API) | READS(RECORD_TASK) | READS(RECORD_LAUNCH) |
             READS(RECORD_MARK) | READS(RECORD_DEVICE_MARK) | READS(RECORD_MEMORY) | READS(RECORD_COMM_OP) |
             READS(RECORD_COMM_TASK),
    .reads_early = true,
    .state_size = sizeof(struct health),
    .begin = begin,
    .add = add,
    .end = end,
};
