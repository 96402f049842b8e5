/* Applications that each do one thing that a decoder can get wrong. */
#include <inttypes.h>
#include <string.h>

#include "tools/prof-generate/collectives.h"
#include "tools/prof-generate/scenarios.h"
#include "tools/prof-generate/stalls.h"
#include "tools/prof-generate/torch.h"
#include "tools/prof-generate/training.h"

enum { KERNELS_PER_SYNC = 50, CAPTURED_MODEL = 7 };

static const struct op matmul = {"MatMul", "MatMulV2", CUBE, 24,
                                 100 * US, 2,          1,    {{64, 32}, {32, 16}, {64, 16}}};
static const struct op add = {"Add", "Add", VECTOR, 96, 50 * US, 2, 1, {{64, 16}, {0}, {64, 16}}};
static const struct op attention = {"Attention", "Attention", MIX_CUBE, 12, 200 * US, 1, 1, {{8, 8}, {8, 8}}};
static const struct op norm = {"Norm",  "Norm", MIX_VECTOR, 4,
                               20 * US, 5,      2,          {{1}, {2}, {3}, {4}, {5}, {6}, {7}}};
static const struct op unique = {"Unique", "Unique", AI_CPU, 1, 30 * US, 1, 1, {{9}, {9}}};

static struct stream stream_on(struct capture *capture, uint32_t device, uint32_t id)
{
    return (struct stream){.device = &capture->devices[device], .id = id};
}

/* Random kernels on the streams in turn, a thread to each. Now and then a stream copies and is waited for. */
static void keep_busy(struct capture *capture, struct stream *streams, uint32_t count, uint64_t kernels)
{
    for (uint64_t i = 0; i < kernels; i++) {
        struct stream *stream = &streams[i % count];
        capture->thread = PROCESS_ID + (uint32_t)(i % count);
        launch(capture, stream, random_op(capture));
        if ((i / count + 1) % KERNELS_PER_SYNC == 0) {
            copy(capture, stream, 1 << 16, false);
            synchronize(capture, stream);
        }
    }
    capture->thread = PROCESS_ID;
}

static void play_eager(struct capture *capture)
{
    struct stream streams[] = {stream_on(capture, 0, 2), stream_on(capture, 0, 3)};
    keep_busy(capture, streams, COUNT_OF(streams), capture->options->size);
}

static void run_exactly(struct capture *capture, struct stream *stream, const struct op *op)
{
    struct task task = call_operator(capture, stream, op);
    run_for(capture, &task, op->duration);
}

static void play_counters(struct capture *capture)
{
    static const struct op *const ops[] = {&matmul, &add, &attention, &norm, &unique};
    struct stream stream = stream_on(capture, 0, 2);
    for (size_t i = 0; i < COUNT_OF(ops); i++)
        run_exactly(capture, &stream, ops[i]);
}

static void play_throttle(struct capture *capture)
{
    struct stream stream = stream_on(capture, 0, 2);
    log_frequency(capture, stream.device, -5 * MS, 2000);
    run_exactly(capture, &stream, &matmul);
    log_frequency(capture, stream.device, 1 * MS, 1620);
    advance_host_time(capture, 1 * MS);
    run_exactly(capture, &stream, &matmul);
}

/* With expanded ids the two streams agree in their low 11 bits. */
static void play_wrap(struct capture *capture)
{
    struct stream streams[] = {stream_on(capture, 0, 2),
                               stream_on(capture, 0, capture->options->expanded ? 2050 : 3)};
    streams[0].next_task = 65520;
    streams[1].next_task = 65500;
    streams[1].flip_id = 3;
    keep_busy(capture, streams, COUNT_OF(streams), capture->options->size);
}

static void play_reuse(struct capture *capture)
{
    struct stream stream = stream_on(capture, 0, 2);
    for (int life = 0; life < 3; life++) {
        keep_busy(capture, &stream, 1, capture->options->size / 3);
        destroy_stream(capture, &stream);
    }
}

static void play_devices(struct capture *capture)
{
    struct stream streams[] = {stream_on(capture, 0, 2), stream_on(capture, 1, 2)};
    keep_busy(capture, streams, COUNT_OF(streams), capture->options->size);
}

static void replay(struct capture *capture, struct stream *caller, const struct task *graph, size_t count)
{
    int64_t begin = advance_host_time(capture, 1 * US);
    struct task execute = submit(capture, caller, MODEL_EXECUTE, NULL, NONE, begin);
    advance_host_time(capture, 1 * US);
    host_call(capture, ACL, "aclmdlRIExecuteAsync", NULL, begin);
    graph->stream->free_at = run_for(capture, &execute, SHORT_TASK).end;
    for (size_t i = 0; i < count; i++)
        caller->free_at = run_kernel(capture, &graph[i]).end;
    synchronize(capture, caller);
}

static void play_replay(struct capture *capture)
{
    struct stream caller = stream_on(capture, 0, 2), captured = stream_on(capture, 0, 9);
    host_capture_stream(capture, &captured, CAPTURED_MODEL, false);
    struct task graph[2];
    graph[0] = submit_captured(capture, &captured, &matmul, CAPTURED_MODEL);
    graph[1] = submit_captured(capture, &captured, &add, CAPTURED_MODEL);
    for (uint64_t i = 0; i < capture->options->size; i += COUNT_OF(graph))
        replay(capture, &caller, graph, COUNT_OF(graph));
    host_capture_stream(capture, &captured, CAPTURED_MODEL, true);
    destroy_stream(capture, &captured);
}

static void cycle_collectives(struct capture *capture, const enum collective_kind *kinds, size_t count)
{
    struct stream stream = stream_on(capture, 0, 2);
    struct group group = new_group(stream.device, "world", 10),
                 fused = new_group(stream.device, "tensor", 20);
    if (count > 1) {
        announce_group(capture, &group);
        announce_group(capture, &fused);
    }
    for (uint64_t i = 0; i < capture->options->size; i++) {
        struct collective collective = {
            .kind = kinds[i % count], .name = "hcom_allReduce_", .bytes = 1000000};
        collective.group = collective.kind == FUSED ? &fused : &group;
        launch(capture, &stream, &matmul);
        launch_collective(capture, collective, &stream);
        if ((i + 1) % KERNELS_PER_SYNC == 0)
            synchronize(capture, &stream);
    }
}

static void play_collectives(struct capture *capture)
{
    static const enum collective_kind kinds[] = {SUB_TASKS,     AI_CPU_ISSUED, PLAIN, RDMA,
                                                 AI_CPU_ISSUED, VECTOR_KERNEL, FUSED};
    cycle_collectives(capture, kinds, COUNT_OF(kinds));
}

static void play_all_reduce(struct capture *capture)
{
    cycle_collectives(capture, &(enum collective_kind){SUB_TASKS}, 1);
}

/* Two threads take turns to call, and share one worker. */
static void play_rings(struct capture *capture)
{
    struct stream stream = stream_on(capture, 0, 2);
    struct group group = new_group(stream.device, "world", 10);
    struct collective collective = {.kind = PLAIN,
                                    .name = "hcom_allReduce_",
                                    .bytes = 1000000,
                                    .group = &group,
                                    .worker = PROCESS_ID + 9};
    for (uint64_t i = 0; i < capture->options->size; i++) {
        capture->thread = PROCESS_ID + (uint32_t)(i / 2 % 2);
        launch(capture, &stream, &matmul);
        launch_collective(capture, collective, &stream);
        synchronize(capture, &stream);
    }
}

static int64_t mark_on_device(struct capture *capture, struct stream *stream, enum mark_tag tag)
{
    struct task mark = submit_mark(capture, stream, NONE, tag);
    return run_mark(capture, &mark, capture->marks + 1);
}

static void annotate_both(struct capture *capture, const char *message, int64_t begin, struct span on_device)
{
    annotate(capture, message, begin);
    write_truth(capture,
                "\"type\":\"device_mark\",\"message\":\"%s\",\"start_ns\":%" PRId64
                ",\"duration_ns\":%" PRId64,
                message, on_device.start, on_device.end - on_device.start);
}

static void play_marks(struct capture *capture)
{
    struct stream stream = stream_on(capture, 0, 2);
    int64_t begin = capture->now;
    struct span span = {.start = mark_on_device(capture, &stream, MSTX_RANGE)};
    launch(capture, &stream, &matmul);
    span.end = mark_on_device(capture, &stream, MSTX_RANGE);
    annotate_both(capture, "range", begin, span);

    span.start = span.end = mark_on_device(capture, &stream, MSTX_MARK);
    annotate_both(capture, "mark", capture->now, span);

    /* Characters of three bytes, so that the cuts between segments fall inside some. */
    static const char character[] = "\xE6\xAD\xA5";
    char message[3 * 120 + 1];
    for (size_t i = 0; i + 1 < sizeof message; i += 3)
        memcpy(message + i, character, sizeof character);
    annotate(capture, message, capture->now);
}

static void play_stuck(struct capture *capture)
{
    struct stream stuck = stream_on(capture, 0, 5);
    struct task task = call_operator(capture, &stuck, &matmul);
    log_run(capture, &task, (struct span){next_start(capture, &stuck), NEVER});
    call_operator(capture, &stuck, &add);
    play_eager(capture);
}

static void play_silent(struct capture *capture)
{
    struct stream stream = stream_on(capture, 0, 5);
    capture->thread = PROCESS_ID + 9;
    launch(capture, &stream, &matmul);
    int64_t begin = capture->now;
    play_eager(capture);
    capture->thread = PROCESS_ID + 9;
    host_call(capture, ACL, "aclrtProcessReport", NULL, begin);
}

static void play_ahead(struct capture *capture)
{
    struct stream stream = stream_on(capture, 0, 2);
    stream.free_at = capture->now + (int64_t)capture->options->size * 15 * US;
    for (uint64_t i = 0; i < capture->options->size; i++) {
        launch(capture, &stream, random_op(capture));
        /* Nothing else runs here, so the device's records can be written at once. */
        flush_device(capture, stream.device, stream.free_at);
    }
    synchronize(capture, &stream);
}

const struct scenario scenarios[] = {
    {"training", "steps of a small transformer, with a graph, collectives and marks", play_training, 192, 1},
    {"eager", "kernels and copies from two threads", play_eager, 200, 1},
    {"counters", "one kernel of each kind, with round numbers", play_counters, 0, 1},
    {"throttle", "one kernel at 2000 MHz, then at 1620 MHz", play_throttle, 0, 1},
    {"wrap", "task ids that soon wrap, on one stream with a late flip", play_wrap, 200, 1},
    {"reuse", "a stream that is destroyed and made again", play_reuse, 30, 1},
    {"devices", "two devices with the same stream and task ids", play_devices, 40, 2},
    {"replay", "a captured graph of two kernels, replayed", play_replay, 10, 1},
    {"collectives", "a collective after each kernel, of every kind in turn", play_collectives, 14, 1},
    {"all-reduce", "the same collective after each kernel", play_all_reduce, 100, 1},
    {"rings", "collectives whose second plane a worker thread launches", play_rings, 4, 1},
    {"marks", "annotations on the device, and a long one", play_marks, 0, 1},
    {"stuck", "eager, beside a task that never ends", play_stuck, 200, 1},
    {"silent", "eager, beside a thread that is silent until the end", play_silent, 200, 1},
    {"ahead", "every kernel is launched before the first one runs", play_ahead, 200, 1},
    {"stalls", "idle for a copy (2 ms), an event (3), nothing (4) and the host (8)", play_stalls, 0, 1},
    {"torch", "an *_ascend_pt directory: PyTorch's steps, with shapes, stacks and memory", play_torch, 78, 1},
    {"torch-lean", "the same without stacks, modules and collectives", play_torch_lean, 78, 1},
    {"torch-direct", "the same as torch, without the task queue", play_torch_direct, 78, 1},
    {0},
};
