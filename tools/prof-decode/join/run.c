#include "tools/prof-decode/join/run.h"

#include "tools/prof-decode/host/graphs.h"

struct task_texts {
    struct text *device_types[QUEUE_TYPE_COUNT + CONTEXT_TYPE_COUNT];
    struct text *states[3], *answers[3]; /* by ANSWER_ value */
    struct text *unknown_type, *no_shape;
};

struct task_texts *task_texts_new(struct decoder *decoder)
{
    struct text_pool *pool = &decoder->texts;
    struct task_texts *texts = arena_alloc(&pool->arena, sizeof *texts);
    *texts = (struct task_texts){
        .states = {NULL, text_intern_string(pool, "dynamic"), text_intern_string(pool, "static")},
        .answers = {NULL, text_intern_string(pool, "NO"), text_intern_string(pool, "YES")},
        .unknown_type = text_intern_string(pool, "UNKNOWN"),
        .no_shape = text_intern_string(pool, "N/A"),
    };
    const char *const *names = decoder->chip->task_types;
    for (size_t i = 0; names && i < COUNT_OF(texts->device_types); i++)
        texts->device_types[i] = names[i] ? text_intern_string(pool, names[i]) : NULL;
    return texts;
}

struct text *device_type_name(const struct decoder *decoder, uint8_t device_type)
{
    const struct task_texts *texts = decoder->task_texts;
    return device_type < COUNT_OF(texts->device_types) ? texts->device_types[device_type] : NULL;
}

static size_t side_size(size_t count)
{
    return count ? offsetof(struct side, values) + count * sizeof(uint64_t) : 0;
}

size_t run_size(const struct run *run, const struct launch_item *launch)
{
    return sizeof(struct run_item) + launch_size(launch->extent) + side_size(run->counts[0]) +
           side_size(run->counts[1]);
}

void run_pack(struct run_item *item, const struct run *run, const struct launch_item *launch,
              const struct side sides[2])
{
    char *end = mempcpy(item + 1, launch, launch_size(launch->extent));
    for (size_t i = 0; i < 2; i++)
        if (run->counts[i])
            end = mempcpy(end, &sides[i], side_size(run->counts[i]));
    item->run = *run;
    item->run.size = (uint32_t)(end - (char *)item);
}

struct run_item *run_release(struct decoder *decoder, const struct run_item *item, size_t extra)
{
    struct run_item *copy = sorter_add(decoder->runs, (uint64_t)item->run.start_ns,
                                       run_launch(item)->task_key, item->run.size + extra);
    memcpy(&copy->run, &item->run, item->run.size - sizeof item->key);
    copy->run.size += (uint32_t)extra;
    return copy;
}

static const char *load_side(struct counters *counters, const char *stored, size_t count)
{
    const struct side *side = (const void *)stored;
    *counters = count ? (struct counters){side->cycles, side->time_ps, {(const int64_t *)side->values, count}}
                      : (struct counters){0};
    return stored + side_size(count);
}

static void describe_operator(struct decoder *decoder, const struct launch_item *launch, struct task *task)
{
    task->is_operator = launch->is_operator;
    task->listed = launch->listed;
    task->computing = launch->computing;
    task->schedules = launch->schedules;
    task->core = launch->op.core;
    task->op_type = launch->op.type;
    task->state = decoder->task_texts->states[launch->is_static];
    task->hf32 = decoder->task_texts->answers[launch->hf32];
    task->blocks = launch->op.blocks;
    task->mix_blocks = launch->op.mix_blocks;
    tensors_get(decoder->tensors, launch->op.tensors, task->tensors);
    /* That is how the vendor spells the shape of a lone scalar in an ACL graph. */
    for (size_t i = 0; launch->captured && i < COUNT_OF(task->tensors); i++)
        if (task->tensors[i].types->length && !task->tensors[i].shapes->length)
            task->tensors[i].shapes = decoder->task_texts->no_shape;
}

static void describe_rare_fields(const struct launch_item *launch, struct task *task)
{
    bool stored = launch->extent != EXTENT_COMMON;
    task->attributes = stored ? launch->attributes : NULL;
    task->grid_dim = stored ? launch->grid_dim : NULL;
    task->block_dim = stored ? launch->block_dim : NULL;
    task->copy_direction = stored ? launch->copy_direction : NULL;
    task->copy_bytes = stored ? launch->copy_bytes : 0;
}

void run_to_task(struct decoder *decoder, const struct run_item *item, struct task *task)
{
    const struct run *run = &item->run;
    const struct launch_item *launch = run_launch(item);
    const struct task_kind *kind = launch->kind;
    struct task_address address = key_address(launch->key.major);

    task->start_ns = run->start_ns;
    task->duration_ns = run->duration_ns;
    task->device = address.device;
    task->early = run->early;
    task->device_type = device_type_name(decoder, run->device_type);
    task->type = kind && !(kind->is_ffts_plus && task->device_type) ? kind->name
                 : task->device_type                                ? task->device_type
                                                                    : decoder->task_texts->unknown_type;
    task->name = launch->op.name ? launch->op.name : task->type;
    task->stream = launch->stream;
    task->logical_stream = logical_stream(decoder, launch->stream);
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
    task->launched = kind != NULL;
    task->spanning = !kind || kind->spanning;
    task->is_copy = kind && kind->is_copy;
    task->has_flow = launch->has_flow;
    task->has_contexts = run->has_contexts;
    task->has_counters = run->has_counters;
    task->kernel = launch->kernel;
    task->comm_op = 0;
    describe_operator(decoder, launch, task);
    describe_rare_fields(launch, task);
    const char *sides = (const char *)launch + launch_size(launch->extent);
    load_side(&task->vector, load_side(&task->cube, sides, run->counts[0]), run->counts[1]);
}
