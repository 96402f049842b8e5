/* Runs the samplers on their files, and turns what they find into records. */
#include <assert.h>
#include <fnmatch.h>
#include <stdlib.h>

#include "common/metrics/metrics.h"
#include "tools/prof-decode/samplers/ccu.h"
#include "tools/prof-decode/samplers/dpu.h"
#include "tools/prof-decode/samplers/fused_parts.h"
#include "tools/prof-decode/samplers/internal.h"
#include "tools/prof-decode/samplers/task_counters.h"

static void run_on_file(struct samplers *samplers, const struct sampler *sampler, struct directory *directory,
                        struct raw_file *file)
{
    struct sampling sampling = {.samplers = samplers,
                                .traits = &samplers->files->chip->samplers,
                                .directory = directory,
                                .file = file,
                                .clock = &directory->clocks[sampler->clock],
                                .detail = sampler->detail};
    if (!file || file->decoded || (sampler->applies && !sampler->applies(&sampling)))
        return;
    struct layout layout = {.size = sampler->record_size, .recognize = sampler->recognize};
    if (sampler->place == HOST_RECORDS)
        layout = additional_layout;
    sampling.reader = raw_open(file, layout.size ? &layout : NULL);
    sampler->decode(&sampling);
    raw_close(sampling.reader);
}

static void run_in_directory(struct samplers *samplers, const struct sampler *sampler,
                             struct directory *directory)
{
    for (size_t i = 0; i < directory->files.count; i++)
        if (fnmatch(sampler->file, directory->files.items[i].stem, 0) == 0)
            run_on_file(samplers, sampler, directory, &directory->files.items[i]);
}

void run_samplers(struct samplers *samplers, const struct sampler *family)
{
    for (const struct sampler *sampler = family; sampler->file; sampler++) {
        if (sampler->needs & ~samplers->files->chip->samplers.features)
            continue;
        switch (sampler->place) {
        case ON_DEVICE:
            for (size_t i = 0; i < samplers->files->devices.count; i++)
                run_in_directory(samplers, sampler, &samplers->files->devices.items[i]);
            break;
        case ON_HOST:
            run_in_directory(samplers, sampler, samplers->files->host);
            break;
        case HOST_RECORDS:
            run_on_file(samplers, sampler, samplers->files->host,
                        host_file(samplers->files->host, sampler->file, false));
            run_on_file(samplers, sampler, samplers->files->host,
                        host_file(samplers->files->host, sampler->file, true));
            break;
        }
    }
}

struct metric_names {
    struct text *metric, **values;
    size_t value_count;
    bool ignores_window;
};

struct samplers *samplers_new(const struct capture_files *files, const struct graphs *graphs,
                              struct record_queue *queue)
{
    struct samplers *samplers = xmalloc(sizeof *samplers);
    *samplers =
        (struct samplers){.files = files,
                          .graphs = graphs,
                          .queue = queue,
                          .lookups = {.files = files, .context = samplers, .take_blocks = sample_blocks},
                          .names = MAP_OF(struct metric_names)};
    return samplers;
}

struct task_lookups *samplers_lookups(struct samplers *samplers)
{
    return &samplers->lookups;
}

void samplers_read(struct samplers *samplers, struct host_reports *host, struct device_logs *logs)
{
    static const struct sampler *const families[] = {
        memory_samplers,       instruction_samplers, link_samplers,        core_samplers,
        task_counter_samplers, host_samplers,        system_call_samplers, proc_samplers,
        processor_samplers,    model_samplers,       ccu_samplers,         old_aicpu_samplers};
    for (size_t i = 0; i < COUNT_OF(families); i++)
        run_samplers(samplers, families[i]);
    sample_dpu_tasks(samplers, host->dpu_kernels);
    sample_fused_parts(samplers, logs->fused_parts);
}

void samplers_finish(struct samplers *samplers)
{
    ccu_finish(samplers);
    map_free(&samplers->names);
    arena_free(&samplers->scratch);
    free(samplers);
}

static const struct metric_names *names_of(struct samplers *samplers, const char *name)
{
    bool added;
    struct metric_names *names = map_insert(&samplers->names, (uintptr_t)name, 0, &added);
    if (!added)
        return names;
    const struct metric *metric = metric_find(name);
    assert(metric);
    while (metric->values[names->value_count])
        names->value_count++;
    names->ignores_window = metric->ignores_window;
    names->metric = text_intern_string(samplers->files->texts, name);
    names->values = arena_alloc(&samplers->files->texts->arena, names->value_count * sizeof(struct text *));
    for (size_t i = 0; i < names->value_count; i++)
        names->values[i] = text_intern_string(samplers->files->texts, metric->values[i]);
    return names;
}

static struct cell make_cell(struct arena *arena, struct text *name, const struct value *value)
{
    if (value->kind == VALUE_STRING)
        return (struct cell){name, CELL_TEXT, .text = text_new(arena, value->string, strlen(value->string))};
    if (value->kind == VALUE_REAL)
        return (struct cell){name, CELL_REAL, .real = value->real};
    return (struct cell){name, CELL_INTEGER, .integer = value->integer};
}

void put_values(struct samplers *samplers, const struct directory *directory, const char *metric,
                int64_t start_ns, int64_t end_ns, const struct value *values, size_t count)
{
    const struct metric_names *names = names_of(samplers, metric);
    assert(count >= names->value_count && count <= SAMPLE_VALUE_LIMIT);
    struct cell cells[SAMPLE_VALUE_LIMIT];
    size_t cell_count = 0;
    for (size_t i = 0; i < count; i++) {
        struct text *name = i < names->value_count ? names->values[i] : values[i].name;
        assert(name);
        if (values[i].kind != VALUE_ABSENT)
            cells[cell_count++] = make_cell(&samplers->scratch, name, &values[i]);
    }

    struct record record;
    record_init(&record, RECORD_SAMPLE);
    record.sample.start_ns = start_ns;
    record.sample.duration_ns = MAX(end_ns - start_ns, 0);
    record.sample.device = directory->device;
    record.sample.early = start_ns < directory->start_ns && !names->ignores_window;
    record.sample.metric = names->metric;
    record.sample.values = (struct cells){cells, cell_count};
    record_queue_add(samplers->queue, &record);
    arena_clear(&samplers->scratch);
}

struct value enum_name(struct samplers *samplers, const struct hccl_name *names, uint8_t number)
{
    const char *name = hccl_name_of(names, number);
    return string(name ? name : text_format(&samplers->scratch, "%u", number)->bytes);
}

bool accept_time(const struct sampling *sampling, int64_t time_ns)
{
    const int64_t years_ns = INT64_C(1) << 56;
    bool is_plausible = llabs(time_ns - sampling->directory->start_ns) < years_ns;
    if (!is_plausible)
        raw_reject(sampling->reader);
    return is_plausible;
}

const uint8_t *timed_record(const struct sampling *sampling, size_t time_offset, int64_t *time_ns)
{
    for (const uint8_t *record; (record = raw_record(sampling->reader));) {
        *time_ns = sample_time(sampling, u64_at(record, time_offset));
        if (accept_time(sampling, *time_ns))
            return record;
    }
    return NULL;
}

bool next_tick(const struct sampling *sampling, struct ticker *ticker, int64_t time_ns, int64_t *elapsed_ns)
{
    struct ticker last = *ticker;
    *ticker = (struct ticker){time_ns, raw_gaps(sampling->reader)};
    *elapsed_ns = last.time_ns ? time_ns - last.time_ns : 0;
    return ticker->gaps == last.gaps;
}

double per_second(double amount, int64_t elapsed_ns)
{
    return elapsed_ns > 0 ? amount * 1e9 / (double)elapsed_ns : 0;
}

double megabytes_per_second(double bytes, int64_t elapsed_ns)
{
    return per_second(bytes / (1 << 20), elapsed_ns);
}
