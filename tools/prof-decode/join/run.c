#include "tools/prof-decode/join/run.h"

#include <stdlib.h>

#include "tools/prof-decode/host/graphs.h"
#include "tools/prof-decode/join/tally.h"

struct task_texts {
    struct text *device_types[TASK_TYPE_COUNT];
    struct text *states[3], *answers[3]; /* indexed by ANSWER_UNKNOWN, ANSWER_NO and ANSWER_YES */
    struct text *unknown_type, *no_shape;
};

static struct task_texts *task_texts_new(const struct capture_files *files)
{
    struct text_pool *pool = files->texts;
    struct task_texts *texts = arena_alloc(&pool->arena, sizeof *texts);
    *texts = (struct task_texts){
        .states = {NULL, text_intern_string(pool, "dynamic"), text_intern_string(pool, "static")},
        .answers = {NULL, text_intern_string(pool, "NO"), text_intern_string(pool, "YES")},
        .unknown_type = text_intern_string(pool, "UNKNOWN"),
        .no_shape = text_intern_string(pool, "N/A"),
    };
    const char *const *names = files->chip->task_types;
    for (size_t i = 0; names && i < COUNT_OF(texts->device_types); i++)
        texts->device_types[i] = names[i] ? text_intern_string(pool, names[i]) : NULL;
    return texts;
}

struct runs *runs_new(const struct host_reports *host)
{
    struct runs *runs = xmalloc(sizeof *runs);
    *runs = (struct runs){.host = host,
                          .sorted = sorter_new(0),
                          .comm_tasks = sorter_new(0),
                          .engine_tasks = sorter_new(0),
                          .engine_kernels = sorter_new(0),
                          .texts = task_texts_new(host->files),
                          .tally = tally_new(host),
                          .causality = clocks_new(host)};
    return runs;
}

void runs_free(struct runs *runs)
{
    sorter_free(runs->sorted);
    sorter_free(runs->comm_tasks);
    sorter_free(runs->engine_tasks);
    sorter_free(runs->engine_kernels);
    causality_free(runs->causality);
    tally_free(runs->tally);
    free(runs);
}

struct run_item *runs_reserve_comm_task(struct runs *runs, const struct launch_item *launch,
                                        const struct run *run, struct launch_run whole, uint64_t number,
                                        bool runs_lost)
{
    size_t size = run_size(run, launch);
    uint64_t place = runs_lost && launch->replayed ? BY_START | (uint64_t)run->start_ns : number;
    char *item = sorter_add(runs->comm_tasks, launch->collective, place, size + sizeof whole);
    memcpy(item + size, &whole, sizeof whole);
    return (struct run_item *)(void *)item;
}

struct text *device_type_name(const struct runs *runs, uint8_t device_type)
{
    const struct task_texts *texts = runs->texts;
    return device_type < COUNT_OF(texts->device_types) ? texts->device_types[device_type] : NULL;
}

static size_t totals_size(size_t count)
{
    return count ? offsetof(struct core_totals, values) + count * sizeof(uint64_t) : 0;
}

size_t run_size(const struct run *run, const struct launch_item *launch)
{
    return sizeof(struct run_item) + launch_size(launch->extent) + totals_size(run->counts[0]) +
           totals_size(run->counts[1]);
}

void run_pack(struct run_item *item, const struct run *run, const struct launch_item *launch,
              const struct core_totals totals[2])
{
    char *end = launch_store(item + 1, launch);
    for (size_t i = 0; i < 2; i++)
        if (run->counts[i])
            end = mempcpy(end, &totals[i], totals_size(run->counts[i]));
    item->run = *run;
    item->run.size = (uint32_t)(end - (char *)item);
}

struct run_item *runs_add_copy(struct runs *runs, const struct run_item *item, size_t extra)
{
    struct run_item *copy = sorter_add(runs->sorted, (uint64_t)item->run.start_ns, run_launch(item)->task_key,
                                       item->run.size + extra);
    memcpy(&copy->run, &item->run, item->run.size - sizeof item->key);
    copy->run.size += (uint32_t)extra;
    return copy;
}

static const char *load_totals(struct counters *counters, const char *stored, size_t count)
{
    const struct core_totals *totals = (const void *)stored;
    *counters =
        count ? (struct counters){totals->cycles, totals->time_ps, {(const int64_t *)totals->values, count}}
              : (struct counters){0};
    return stored + totals_size(count);
}

static void describe_operator(struct runs *runs, const struct launch_item *launch, struct task *task)
{
    task->is_operator = launch->is_operator;
    task->listed = launch->listed;
    task->computing = launch->computing;
    task->schedules = launch->schedules;
    task->core = launch->op.core;
    task->op_type = launch->op.type;
    task->state = runs->texts->states[launch->is_static];
    task->hf32 = runs->texts->answers[launch->hf32];
    task->blocks = launch->op.blocks;
    task->mix_blocks = launch->op.mix_blocks;
    tensors_get(runs->host->tensors, launch->op.tensors, task->tensors);
    /* The vendor's msprof writes N/A for the shape of a lone scalar in an ACL graph. */
    for (size_t i = 0; launch->captured && i < COUNT_OF(task->tensors); i++)
        if (task->tensors[i].types->length && !task->tensors[i].shapes->length)
            task->tensors[i].shapes = runs->texts->no_shape;
}

void describe_unrun_operator(struct runs *runs, const struct launch_item *launch, struct launch *unrun)
{
    struct task task;
    describe_operator(runs, launch, &task);
    unrun->is_operator = task.is_operator;
    unrun->core = task.core;
    unrun->op_type = task.op_type;
    unrun->state = task.state;
    unrun->hf32 = task.hf32;
    unrun->blocks = task.blocks;
    unrun->mix_blocks = task.mix_blocks;
    memcpy(unrun->tensors, task.tensors, sizeof task.tensors);
}

static void describe_rare_fields(const struct launch_item *launch, struct task *task)
{
    if (launch->extent == EXTENT_COMMON)
        return;
    task->attributes = launch->attributes;
    task->grid_dim = launch->grid_dim;
    task->block_dim = launch->block_dim;
    task->copy_direction = launch->copy_direction;
    task->copy_bytes = launch->copy_bytes;
}

void run_to_task(struct runs *runs, const struct run_item *item, struct record *record)
{
    const struct run *run = &item->run;
    const struct launch_item *launch = run_launch(item);
    const struct task_kind *kind = launch->kind;
    struct task_address address = key_address(launch->key.major);
    struct task *task = &record->task;

    record_init(record, RECORD_TASK);
    task->start_ns = run->start_ns;
    task->duration_ns = run->duration_ns;
    task->device = address.device;
    task->early = run->early;
    task->device_type = device_type_name(runs, run->device_type);
    task->type = kind && !(kind->is_ffts_plus && task->device_type) ? kind->name
                 : task->device_type                                ? task->device_type
                                                                    : runs->texts->unknown_type;
    task->name = launch->op.name ? launch->op.name : task->type;
    task->stream = launch->stream;
    task->logical_stream = logical_stream(runs->host->graphs, launch->stream);
    task->id = address.task;
    task->batch = launch->batch;
    task->context = launch->context;
    task->key = launch->task_key;
    task->run = run->number;
    task->origin = (struct origin){launch->connection,
                                   launch->thread,
                                   launch->call_ns,
                                   kind ? (int64_t)launch->key.minor : 0,
                                   launch->model,
                                   NONE,
                                   NONE};
    task->request = launch_request(launch);
    task->recorded_ns = launch->replayed ? task->origin.launch_ns : 0;
    if (!runs->host->files->chip->task_types && run->device_type != NO_DEVICE_TYPE)
        task->device_kind = run->device_type;
    task->launched = kind != NULL;
    task->spanning = !kind || kind->spanning;
    task->is_copy = kind && kind->is_copy;
    task->has_flow = launch->has_flow;
    task->has_contexts = run->has_contexts;
    task->has_counters = run->has_counters;
    task->kernel = launch->kernel;
    describe_operator(runs, launch, task);
    describe_rare_fields(launch, task);
    const char *totals = (const char *)launch + launch_size(launch->extent);
    load_totals(&task->vector, load_totals(&task->cube, totals, run->counts[0]), run->counts[1]);
}
