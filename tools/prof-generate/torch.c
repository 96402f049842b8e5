#include "tools/prof-generate/torch.h"

#include <inttypes.h>

#include "tools/prof-generate/collectives.h"
#include "tools/prof-generate/torch_files.h"

enum { MAIN, BACKWARD, LOADER, QUEUE, THREAD_COUNT };
enum { WITH_STACK = 1, WITH_QUEUE = 2, WITH_COLLECTIVES = 4 };
enum { BLOCKS = 4, DEPTH_LIMIT = 8, BACKWARD_NODE = 1, USER_RANGE = 7, ACTIVATION_BYTES = 4 << 20 };

/* clang-format off */
#define NARROW {2048, 1024}
#define BROAD {2048, 4096}

/* A module of each block: its two nested operators, its kernel, and the same for the backward pass. */
static const struct layer {
    const char *class, *outer, *inner, *node, *backward_op;
    struct op kernel, backward_kernel;
} layers[] = {
    {"LayerNorm", "aten::layer_norm", "aten::native_layer_norm",
     "NativeLayerNormBackward0", "aten::native_layer_norm_backward",
     {"aclnnLayerNorm_LayerNormV3", "LayerNorm", VECTOR, 48, 24 * US, 2, 1, {NARROW, {1024}, NARROW}},
     {"aclnnLayerNormGrad_LayerNormGradV3", "LayerNormGrad", MIX_VECTOR, 48, 36 * US, 2, 1, {NARROW, NARROW, NARROW}}},
    {"Linear", "aten::linear", "aten::addmm", "AddmmBackward0", "aten::mm",
     {"aclnnAddmm_MatMulV2", "Addmm", CUBE, 24, 118 * US, 2, 1, {NARROW, {1024, 4096}, BROAD}},
     {"aclnnMm_MatMulV3", "Mm", CUBE, 24, 231 * US, 2, 1, {BROAD, {4096, 1024}, NARROW}}},
    {"SiLU", "aten::silu_", "aten::silu", "SiluBackward0", "aten::silu_backward",
     {"aclnnSilu_Swish", "Silu", VECTOR, 48, 41 * US, 1, 1, {BROAD, BROAD}},
     {"aclnnSiluBackward_SwishGrad", "SiluBackward", VECTOR, 48, 58 * US, 2, 1, {BROAD, BROAD, BROAD}}},
};

static const struct op update = {"aclnnApplyAdamW_ApplyAdamW", "ApplyAdamW", VECTOR, 48, 160 * US, 2, 1, {BROAD, BROAD, BROAD}};
static const struct op convert = {"aclnnCast_Cast", "Cast", VECTOR, 32, 22 * US, 1, 1, {NARROW, NARROW}};
/* clang-format on */

enum { LAYER_COUNT = BLOCKS * COUNT_OF(layers), KERNELS_PER_STEP = 2 * LAYER_COUNT + 2 };

struct open_op {
    struct torch_op op;
    int64_t children;
};

struct open_call {
    char name[64];
    int64_t start;
};

/* What an operator asks for. It is a collective if it has no kernel. */
struct work {
    const struct op *kernel;
    struct stream *stream;
    char owner[64], module[32];
    const char *torch_op;
    uint32_t step; /* or NONE */
    uint64_t correlation;
};

struct program {
    struct capture *capture;
    struct torch_files files;
    bool with_stack, with_tracer, with_queue, with_collectives;
    struct stream compute, exchange, loading;
    struct group data_parallel;

    struct {
        struct open_op items[DEPTH_LIMIT];
        size_t depth;
    } open[THREAD_COUNT];
    struct open_call calls[DEPTH_LIMIT];
    size_t call_depth;
    uint32_t step;
    char module[32];
    uint64_t correlation;
    struct work queued;
    int64_t allocated_at[LAYER_COUNT];
};

static void run_on(struct program *program, unsigned thread)
{
    program->capture->thread = PROCESS_ID + thread;
}

static void begin(struct program *program, struct torch_op op)
{
    struct capture *capture = program->capture;
    unsigned thread = capture->thread - PROCESS_ID;
    op.start = advance_host_time(capture, 300 + 10 * (int64_t)random_below(capture, 50));
    op.thread = capture->thread;
    op.sequence = op.sequence ? op.sequence : -1;
    if (program->with_stack && thread == MAIN)
        op.stack = program->module[0] ? "model.py(31): forward;train.py(12): train" : "train.py(12): train";
    program->open[thread].items[program->open[thread].depth++] = (struct open_op){op, 0};
}

static void end(struct program *program)
{
    struct capture *capture = program->capture;
    unsigned thread = capture->thread - PROCESS_ID;
    const struct open_op *open = &program->open[thread].items[--program->open[thread].depth];
    advance_host_time(capture, 200);
    int64_t duration = capture->now - open->op.start;
    unsigned parent_thread = thread == BACKWARD && !program->open[thread].depth ? MAIN : thread;
    size_t depth = program->open[parent_thread].depth;
    struct open_op *parent = depth ? &program->open[parent_thread].items[depth - 1] : NULL;
    if (parent)
        parent->children += duration;
    torch_write_op(&program->files, &open->op);
    write_truth(capture,
                "\"type\":\"torch_op\",\"name\":\"%s\",\"thread\":%u,\"start_ns\":%" PRId64
                ",\"duration_ns\":%" PRId64 ",\"self_ns\":%" PRId64 ",\"parent\":\"%s\"",
                open->op.name, capture->thread, open->op.start, duration, duration - open->children,
                parent ? parent->op.name : "");
    advance_host_time(capture, 100);
}

/* `number` is that of a module among those of its class, or NONE for a function. */
static void call(struct program *program, const char *name, uint32_t number)
{
    if (!program->with_tracer)
        return;
    struct open_call *open = &program->calls[program->call_depth++];
    if (number == NONE)
        snprintf(open->name, sizeof open->name, "%s", name);
    else
        snprintf(open->name, sizeof open->name, "nn.Module: %s_%u", name, number);
    torch_write_call(&program->files, name, number == NONE ? 0 : hash_bytes(name, 2) >> 20 ^ (number + 1));
    open->start = advance_host_time(program->capture, 500);
}

static void return_from_call(struct program *program)
{
    if (!program->with_tracer)
        return;
    const struct open_call *open = &program->calls[--program->call_depth];
    torch_write_return(&program->files);
    write_truth(program->capture,
                "\"type\":\"python_call\",\"name\":\"%s\",\"start_ns\":%" PRId64 ",\"duration_ns\":%" PRId64,
                open->name, open->start, program->capture->now - open->start);
    advance_host_time(program->capture, 200);
}

static void do_work(struct program *program, const struct work *work)
{
    struct capture *capture = program->capture;
    int64_t asked = capture->now;
    if (work->kernel)
        launch(capture, work->stream, work->kernel);
    else
        launch_collective(capture,
                          (struct collective){.kind = SUB_TASKS,
                                              .name = "hcom_allReduce_",
                                              .bytes = 4000000,
                                              .group = &program->data_parallel},
                          work->stream);
    write_truth(capture,
                "\"type\":\"owner\",\"start_ns\":%" PRId64
                ",\"name\":\"%s\",\"owner\":\"%s\",\"torch_op\":\"%s\","
                "\"module\":\"%s\",\"profiler_step\":%u",
                asked, work->kernel ? work->kernel->name : "hcom_allReduce_", work->owner, work->torch_op,
                work->module, work->step);
}

/* As in torch_npu, a small operator holds the enqueue. The work is done only by drain_queue. */
static void ask(struct program *program, const struct op *kernel, struct stream *stream)
{
    struct capture *capture = program->capture;
    unsigned thread = capture->thread - PROCESS_ID;
    struct work *work = &program->queued;
    *work = (struct work){.kernel = kernel,
                          .stream = stream,
                          .torch_op = program->open[thread].items[program->open[thread].depth - 1].op.name,
                          .step = thread == LOADER ? NONE : program->step,
                          .correlation = ++program->correlation};
    snprintf(work->owner, sizeof work->owner, "%s%s", kernel ? "aclnn" : "Hccl",
             kernel ? kernel->type : "Allreduce");
    snprintf(work->module, sizeof work->module, "%s",
             thread != LOADER && program->with_tracer ? program->module : "");
    begin(program, (struct torch_op){.name = work->owner});
    if (program->with_queue) {
        torch_write_mark(&program->files, ENQUEUE_START, work->correlation, work->owner);
        advance_host_time(capture, 1 * US);
        torch_write_mark(&program->files, ENQUEUE_END, work->correlation, work->owner);
    } else {
        do_work(program, work);
    }
    end(program);
}

static void drain_queue(struct program *program)
{
    if (!program->with_queue)
        return;
    const struct work *work = &program->queued;
    uint32_t caller = program->capture->thread;
    run_on(program, QUEUE);
    torch_write_mark(&program->files, DEQUEUE_START, work->correlation, work->owner);
    advance_host_time(program->capture, 200);
    do_work(program, work);
    torch_write_mark(&program->files, DEQUEUE_END, work->correlation, work->owner);
    advance_host_time(program->capture, 200);
    program->capture->thread = caller;
}

static uint64_t activation_address(size_t index)
{
    return UINT64_C(0x12C000000000) + index * ACTIVATION_BYTES;
}

static const struct layer *enter_layer(struct program *program, size_t index)
{
    const struct layer *layer = &layers[index % COUNT_OF(layers)];
    snprintf(program->module, sizeof program->module, "%s_%zu", layer->class, index / COUNT_OF(layers));
    return layer;
}

static int64_t sequence_of(const struct program *program, size_t index)
{
    return (int64_t)(program->step * LAYER_COUNT + index);
}

/* The loader's operator begins inside one layer and ends inside another, so the threads do not nest. */
static void load_meanwhile(struct program *program, size_t index)
{
    run_on(program, LOADER);
    if (index == 0)
        begin(program, (struct torch_op){.name = "aten::_to_copy", .inputs = &convert});
    if (index == 1) {
        ask(program, &convert, &program->loading);
        drain_queue(program);
    }
    if (index == 4)
        end(program);
    run_on(program, MAIN);
}

static void run_layer(struct program *program, size_t index)
{
    const struct layer *layer = enter_layer(program, index);
    int64_t sequence = sequence_of(program, index);
    call(program, layer->class, (uint32_t)(index / COUNT_OF(layers)));
    begin(program, (struct torch_op){.name = layer->outer, .sequence = sequence, .inputs = &layer->kernel});
    begin(program, (struct torch_op){.name = layer->inner, .sequence = sequence, .inputs = &layer->kernel});
    load_meanwhile(program, index);
    begin(program, (struct torch_op){.name = "empty_tensor"});
    torch_write_memory(&program->files, ALLOCATE, activation_address(index), ACTIVATION_BYTES);
    program->allocated_at[index] = program->capture->now;
    end(program);
    ask(program, &layer->kernel, &program->compute);
    end(program);
    end(program);
    return_from_call(program);
    drain_queue(program);
    program->module[0] = '\0';
}

static void forward_pass(struct program *program)
{
    begin(program, (struct torch_op){.name = "forward", .scope = USER_RANGE});
    call(program, "Net", 0);
    for (size_t index = 0; index < LAYER_COUNT; index++)
        run_layer(program, index);
    return_from_call(program);
    end(program);
}

static void run_backward_node(struct program *program, size_t index)
{
    const struct layer *layer = enter_layer(program, index);
    char name[128];
    snprintf(name, sizeof name, "autograd::engine::evaluate_function: %s", layer->node);
    struct torch_op node = {.name = name, .sequence = sequence_of(program, index), .forward_thread = 1};
    begin(program, node);
    node.name = layer->node;
    node.scope = BACKWARD_NODE;
    begin(program, node);
    begin(program, (struct torch_op){.name = layer->backward_op, .inputs = &layer->backward_kernel});
    ask(program, &layer->backward_kernel, &program->compute);
    end(program);
    end(program);
    drain_queue(program);
    write_truth(program->capture,
                "\"type\":\"torch_block\",\"name\":\"%s\",\"start_ns\":%" PRId64 ",\"release_ns\":%" PRId64,
                layer->inner, program->allocated_at[index], program->capture->now);
    torch_write_memory(&program->files, RELEASE, activation_address(index), ACTIVATION_BYTES);
    advance_host_time(program->capture, 100);
    torch_write_memory(&program->files, RECYCLE, activation_address(index), ACTIVATION_BYTES);
    if (program->with_collectives && index % (LAYER_COUNT / 2) == 0) {
        begin(program, (struct torch_op){.name = "c10d::allreduce_"});
        program->exchange.free_at = MAX(program->exchange.free_at, program->compute.free_at);
        ask(program, NULL, &program->exchange);
        end(program);
        drain_queue(program);
    }
    end(program);
    program->module[0] = '\0';
}

/* torch_npu's mstx calls are operators. This one makes its mark at once, and not through the queue. */
static void mark_progress(struct program *program)
{
    begin(program, (struct torch_op){.name = "mstx_mark_op"});
    annotate(program->capture, "warm", program->capture->now);
    end(program);
}

static void train_step(struct program *program)
{
    struct capture *capture = program->capture;
    char name[32];
    snprintf(name, sizeof name, "ProfilerStep#%u", program->step);
    begin(program, (struct torch_op){.name = name, .scope = USER_RANGE});
    call(program, "train.py(12): train", NONE);
    forward_pass(program);

    begin(program, (struct torch_op){.name = "backward", .scope = USER_RANGE});
    run_on(program, BACKWARD);
    for (size_t index = LAYER_COUNT; index-- > 0;)
        run_backward_node(program, index);
    run_on(program, MAIN);
    end(program);

    program->compute.free_at = MAX(program->compute.free_at, program->exchange.free_at);
    begin(program, (struct torch_op){.name = "Optimizer.step#AdamW.step", .scope = USER_RANGE});
    begin(program, (struct torch_op){.name = "npu::npu_apply_adam_w", .inputs = &update});
    ask(program, &update, &program->compute);
    end(program);
    end(program);
    drain_queue(program);
    if (program->step % 16 == 2 && capture->options->torch_release <= TORCH_6_0_RC3)
        torch_write_collection(&program->files, advance_host_time(capture, 150 * US));
    synchronize(capture, &program->compute);
    if (program->step == 1)
        mark_progress(program);
    return_from_call(program);
    end(program);
}

static void train(struct capture *capture, unsigned features)
{
    struct device *device = &capture->devices[0];
    struct program program = {.capture = capture,
                              .files = {.capture = capture, .known_keys = MAP_OF(bool)},
                              .with_stack = features & WITH_STACK,
                              .with_tracer =
                                  features & WITH_STACK && capture->options->torch_release != TORCH_5_0_0,
                              .with_queue = features & WITH_QUEUE,
                              .with_collectives = features & WITH_COLLECTIVES,
                              .compute = {.device = device, .id = 2},
                              .exchange = {.device = device, .id = 3},
                              .loading = {.device = device, .id = 4},
                              .data_parallel = new_group(device, "data_parallel", 10)};
    for (program.step = 1; (uint64_t)(program.step - 1) * KERNELS_PER_STEP < capture->options->size;
         program.step++)
        train_step(&program);
    torch_files_finish(&program.files, program.with_stack);
}

void play_torch(struct capture *capture)
{
    train(capture, WITH_STACK | WITH_QUEUE | WITH_COLLECTIVES);
}

void play_torch_lean(struct capture *capture)
{
    train(capture, WITH_QUEUE);
}

void play_torch_direct(struct capture *capture)
{
    train(capture, WITH_STACK | WITH_COLLECTIVES);
}
