#include "tools/prof-generate/training.h"

#include <inttypes.h>

#include "tools/prof-generate/collectives.h"

enum { TOKENS = 2048, WIDTH = 1024, HIDDEN = 4096, VOCABULARY = 32000, LAYERS = 3, EMBEDDING_MODEL = 1 };

#define NARROW                                                                                               \
    {                                                                                                        \
        TOKENS, WIDTH                                                                                        \
    }
#define BROAD                                                                                                \
    {                                                                                                        \
        TOKENS, HIDDEN                                                                                       \
    }
#define HEADS                                                                                                \
    {                                                                                                        \
        2, 16, 1024, 64                                                                                      \
    }

static const struct op embedding_ops[] = {
    {"embed/tokens/GatherV2", "GatherV2", VECTOR, 48, 38 * US, 2, 1, {{VOCABULARY, WIDTH}, {TOKENS}, NARROW}},
    {"embed/project/MatMulAdd", "MatMulV2", CUBE, 24, 54 * US, 2, 1, {NARROW, {WIDTH, WIDTH}, NARROW}},
    {"embed/norm/LayerNorm", "LayerNormV3", VECTOR, 48, 27 * US, 2, 1, {NARROW, {WIDTH}, NARROW}},
};

static const struct op forward_ops[] = {
    {"aclnnRmsNorm_RmsNorm", "RmsNorm", VECTOR, 48, 24 * US, 2, 1, {NARROW, {WIDTH}, NARROW}},
    {"aclnnMatmul_MatMulV2", "MatMulV2", CUBE, 24, 92 * US, 2, 1, {NARROW, {WIDTH, 3072}, {TOKENS, 3072}}},
    {"aclnnFlashAttentionScore_FlashAttentionScore",
     "FlashAttentionScore",
     MIX_CUBE,
     16,
     210 * US,
     3,
     1,
     {HEADS, HEADS, HEADS, HEADS}},
    {"aclnnAdd_Add", "Add", VECTOR, 48, 19 * US, 2, 1, {NARROW, NARROW, NARROW}},
    {"aclnnMatmul_MatMulV2", "MatMulV2", CUBE, 24, 118 * US, 2, 1, {NARROW, {WIDTH, HIDDEN}, BROAD}},
    {"aclnnGelu_Gelu", "Gelu", VECTOR, 48, 41 * US, 1, 1, {BROAD, BROAD}},
    {"aclnnMatmul_MatMulV2", "MatMulV2", CUBE, 24, 124 * US, 2, 1, {BROAD, {HIDDEN, WIDTH}, NARROW}},
    {"aclnnAdd_Add", "Add", VECTOR, 48, 19 * US, 2, 1, {NARROW, NARROW, NARROW}},
};

static const struct op backward_ops[] = {
    {"aclnnMatmul_MatMulV3", "MatMulV3", CUBE, 24, 131 * US, 2, 1, {BROAD, NARROW, {HIDDEN, WIDTH}}},
    {"aclnnGeluBackward_GeluGrad", "GeluGrad", VECTOR, 48, 58 * US, 2, 1, {BROAD, BROAD, BROAD}},
    {"aclnnMatmul_MatMulV3", "MatMulV3", CUBE, 24, 127 * US, 2, 1, {NARROW, BROAD, {WIDTH, HIDDEN}}},
    {"aclnnFlashAttentionScoreGrad_FlashAttentionScoreGrad",
     "FlashAttentionScoreGrad",
     MIX_CUBE,
     16,
     480 * US,
     4,
     3,
     {HEADS, HEADS, HEADS, HEADS, HEADS, HEADS, HEADS}},
    {"aclnnRmsNormGrad_RmsNormGrad", "RmsNormGrad", VECTOR, 48, 36 * US, 2, 1, {NARROW, NARROW, NARROW}},
    {"aclnnCast_Cast", "Cast", VECTOR, 32, 22 * US, 1, 1, {{HIDDEN, WIDTH}, {HIDDEN, WIDTH}}},
};

static const struct op update_ops[] = {
    {"aclnnUnique_Unique", "Unique", AI_CPU, 1, 95 * US, 1, 1, {{TOKENS}, {TOKENS}}},
    {"aclnnLinalgVectorNorm_LpNorm", "LpNorm", MIX_VECTOR, 4, 31 * US, 1, 1, {{HIDDEN, WIDTH}, {1}}},
    {"aclnnApplyAdamW_ApplyAdamW",
     "ApplyAdamW",
     VECTOR,
     48,
     160 * US,
     2,
     1,
     {{HIDDEN, WIDTH}, {HIDDEN, WIDTH}, {HIDDEN, WIDTH}}},
};

#define KERNELS_PER_STEP                                                                                     \
    (COUNT_OF(embedding_ops) + LAYERS * (COUNT_OF(forward_ops) + COUNT_OF(backward_ops)) +                   \
     COUNT_OF(update_ops))

const struct op *random_op(struct capture *capture)
{
    size_t i = random_below(capture, COUNT_OF(forward_ops) + COUNT_OF(backward_ops) + COUNT_OF(update_ops));
    if (i < COUNT_OF(forward_ops))
        return &forward_ops[i];
    i -= COUNT_OF(forward_ops);
    return i < COUNT_OF(backward_ops) ? &backward_ops[i] : &update_ops[i - COUNT_OF(backward_ops)];
}

struct training {
    struct capture *capture;
    struct stream compute, exchange, graph;
    struct group data_parallel, tensor_parallel;
    struct task marks[BACKWARD_END + 1], kernels[COUNT_OF(embedding_ops)];
    struct collective gather;
    int64_t next_sample;
};

static void describe_model(struct capture *capture)
{
    uint8_t name[ADDITIONAL_SIZE] = {0}, fusion[ADDITIONAL_SIZE] = {0};
    put(name, 24, 8, name_hash(capture, "embedding"));
    put(name, 36, 4, EMBEDDING_MODEL);
    host_record(capture, GRAPH_ID_MAP, name);

    static const uint64_t mebibytes[] = {4, 4, 2, 1, 11};
    put(fusion, 24, 8, name_hash(capture, embedding_ops[1].name));
    put(fusion, 32, 4, 2);
    for (size_t i = 0; i < COUNT_OF(mebibytes); i++)
        put(fusion, 36 + 8 * i, 8, mebibytes[i] << 20);
    put(fusion, 76, 8, name_hash(capture, "embed/project/MatMul"));
    put(fusion, 84, 8, name_hash(capture, "embed/project/Add"));
    host_record(capture, FUSION_OP_INFO, fusion);
}

static void load_model(struct training *training)
{
    struct capture *capture = training->capture;
    capture->unaging = true;
    host_model_event(capture, EMBEDDING_MODEL, 0);
    advance_host_time(capture, 20 * US);
    describe_model(capture);
    training->marks[MODEL_START] = submit_mark(capture, &training->graph, EMBEDDING_MODEL, MODEL_START);
    training->marks[FORWARD_START] = submit_mark(capture, &training->graph, EMBEDDING_MODEL, FORWARD_START);
    for (size_t i = 0; i < COUNT_OF(embedding_ops); i++)
        training->kernels[i] = submit_kernel(capture, &training->graph, &embedding_ops[i], EMBEDDING_MODEL);
    training->marks[BACKWARD_END] = submit_mark(capture, &training->graph, EMBEDDING_MODEL, BACKWARD_END);
    training->gather = (struct collective){
        .kind = SUB_TASKS, .name = "hcom_allGather_", .bytes = 1000000, .group = &training->tensor_parallel};
    submit_collective(capture, &training->gather, &training->graph, EMBEDDING_MODEL);
    training->marks[MODEL_END] = submit_mark(capture, &training->graph, EMBEDDING_MODEL, MODEL_END);
    host_model_event(capture, EMBEDDING_MODEL, 0);
    capture->unaging = false;
    advance_host_time(capture, 20 * US);
}

static void write_iteration_truth(const struct capture *capture, uint32_t model, uint32_t number,
                                  struct span span)
{
    write_truth(capture,
                "\"type\":\"iteration\",\"model\":%u,\"number\":%u,\"start_ns\":%" PRId64
                ",\"duration_ns\":%" PRId64,
                model, number, span.start, span.end - span.start);
}

static void execute_model(struct training *training, uint32_t number)
{
    struct capture *capture = training->capture;
    host_model_event(capture, EMBEDDING_MODEL, number);
    struct task execute =
        submit(capture, &training->compute, MODEL_EXECUTE, NULL, EMBEDDING_MODEL, capture->now);
    advance_host_time(capture, 8 * US);
    host_model_event(capture, EMBEDDING_MODEL, number);
    advance_host_time(capture, 1 * US);

    training->graph.free_at = run_for(capture, &execute, SHORT_TASK).end;
    struct span span = {.start = run_mark(capture, &training->marks[MODEL_START], number)};
    run_mark(capture, &training->marks[FORWARD_START], number);
    for (size_t i = 0; i < COUNT_OF(embedding_ops); i++)
        run_kernel(capture, &training->kernels[i]);
    run_mark(capture, &training->marks[BACKWARD_END], number);
    run_collective(capture, &training->gather);
    span.end = run_mark(capture, &training->marks[MODEL_END], number);
    training->compute.free_at = training->graph.free_at;
    write_iteration_truth(capture, EMBEDDING_MODEL, number, span);
}

static void launch_all(struct training *training, const struct op *ops, size_t count)
{
    for (size_t i = 0; i < count; i++)
        launch(training->capture, &training->compute, &ops[i]);
}

/* The forward pass keeps each layer's activations until the backward pass has used them. */
static void hold_activations(struct capture *capture, uint64_t layer, bool release)
{
    const int64_t size = (int64_t)TOKENS * HIDDEN * 2;
    host_memory(capture, "aclnnGelu_Gelu", UINT64_C(0x12C000000000) + layer * (uint64_t)size,
                release ? -size : size, (layer + !release) * (uint64_t)size);
}

static void forward_pass(struct training *training, uint32_t step)
{
    int64_t begin = advance_host_time(training->capture, 1 * US);
    execute_model(training, step);
    for (uint64_t layer = 0; layer < LAYERS; layer++) {
        hold_activations(training->capture, layer, false);
        launch_all(training, forward_ops, COUNT_OF(forward_ops));
    }
    annotate(training->capture, "forward", begin);
}

/* As in PyTorch, the backward pass has its own thread, and gradients are reduced while it runs. */
static void backward_pass(struct training *training)
{
    struct capture *capture = training->capture;
    const struct collective reduce = {
        .kind = SUB_TASKS, .name = "hcom_allReduce_", .bytes = 4000000, .group = &training->data_parallel};
    int64_t begin = advance_host_time(capture, 30 * US);
    capture->thread = PROCESS_ID + 7;
    for (uint64_t layer = LAYERS; layer-- > 0;) {
        launch_all(training, backward_ops, COUNT_OF(backward_ops));
        hold_activations(capture, layer, true);
        wait_for(capture, &training->exchange, &training->compute);
        launch_collective(capture, reduce, &training->exchange);
    }
    capture->thread = PROCESS_ID;
    annotate(capture, "backward", begin);
}

static int64_t mark_step(struct training *training, enum mark_tag tag, uint32_t step)
{
    struct task mark = submit_mark(training->capture, &training->compute, NONE, tag);
    return run_mark(training->capture, &mark, step);
}

static void train_step(struct training *training, uint32_t step)
{
    struct capture *capture = training->capture;
    int64_t begin = capture->now;
    struct span span = {.start = mark_step(training, STEP_START, step)};
    advance_host_time(capture, 250 * US); /* the device idles while the host loads a batch */
    copy(capture, &training->compute, 1 << 20, true);
    forward_pass(training, step);
    backward_pass(training);
    wait_for(capture, &training->compute, &training->exchange);
    launch_all(training, update_ops, COUNT_OF(update_ops));
    copy(capture, &training->compute, 4, false);
    span.end = mark_step(training, STEP_END, step);
    synchronize(capture, &training->compute);
    annotate(capture, "step", begin);
    write_iteration_truth(capture, NONE, step, span);

    for (; training->next_sample < capture->now; training->next_sample += 1 * MS)
        log_hbm(&capture->devices[0], training->next_sample,
                40 + (uint64_t)(training->next_sample / MS * 7 % 20));
}

void play_training(struct capture *capture)
{
    struct device *device = &capture->devices[0];
    struct training training = {
        .capture = capture,
        .compute = {.device = device, .id = 2},
        .exchange = {.device = device, .id = 3},
        .graph = {.device = device, .id = 4},
        .data_parallel = new_group(device, "data_parallel", 10),
        .tensor_parallel = new_group(device, "tensor_parallel", 20),
        .next_sample = 1 * MS,
    };
    load_model(&training);
    for (uint32_t step = 1; (step - 1) * KERNELS_PER_STEP < capture->options->size; step++) {
        train_step(&training, step);
        if (step == 1)
            annotate(capture, "warm", capture->now);
    }
    annotate(capture, "done", capture->now);
}
