#include "common/analysis/call_work.h"

#include <stdlib.h>

#include "common/analysis/call_stacks.h"
#include "common/analysis/operator_groups.h"
#include "common/stream/device_clock.h"

/* Kernels that no call encloses are keyed by their name and thread, with this bit. */
#define BARE (UINT64_C(1) << 63)
/* A kernel on yet another stream than so many starts a new call. */
enum { STREAMS_OF_A_BARE_CALL = 16 };

/* A kernel; or, with the start 0, the call itself, which so comes before its kernels. */
struct piece {
    struct sort_key key; /* the call, and the start on the host's clock */
    int64_t end_ns;
    int64_t call_ns; /* 0 if unknown */
    uint32_t thread;
    uint64_t stream; /* with its device */
    char name[];     /* of the call */
};

/* The call whose kernels are being read. */
struct call_kernels {
    uint64_t key;
    struct call_work work;
    int64_t busy_until_ns;
    uint64_t streams[STREAMS_OF_A_BARE_CALL];
};

struct call_gatherer {
    const struct prologue *prologue;
    struct call_stacks *stacks;
    struct sorter *pieces;
};

struct call_gatherer *call_gatherer_new(const struct prologue *prologue)
{
    if (prologue->capture.lacks_calls && !prologue->capture.has_host)
        warning("%s has no calls of the host, so each kernel stands for a call of its own name",
                prologue->capture.imported_file->bytes);
    struct call_gatherer *gatherer = xmalloc(sizeof *gatherer);
    *gatherer = (struct call_gatherer){prologue, call_stacks_new(), sorter_new(0)};
    return gatherer;
}

void call_gatherer_add(struct call_gatherer *gatherer, const struct record *record)
{
    if (record->type == RECORD_API) {
        call_stacks_add_frame(gatherer->stacks, record);
        return;
    }
    const struct task *task = &record->task;
    call_stacks_note_task(gatherer->stacks, task);
    if (!is_ranked_operator(task))
        return;
    int64_t start_ns = MAX(host_time(prologue_device(gatherer->prologue, task->device), task->start_ns), 1);
    struct piece *kernel =
        call_stacks_look_up_launch(gatherer->stacks, task, sizeof *kernel + task->name->length + 1);
    *kernel = (struct piece){.key.minor = (uint64_t)start_ns,
                             .end_ns = start_ns + task->duration_ns,
                             .call_ns = task->origin.launch_ns,
                             .thread = task->origin.thread,
                             .stream = (uint64_t)task->device << 32 | task->stream};
    memcpy(kernel->name, task->name->bytes, task->name->length + 1);
}

static void add_piece(struct call_gatherer *gatherer, const struct piece *head, const char *name)
{
    struct piece *piece =
        sorter_add(gatherer->pieces, head->key.major, head->key.minor, sizeof *piece + strlen(name) + 1);
    *piece = *head;
    memcpy(piece->name, name, strlen(name) + 1);
}

static void enter_call(void *state, struct stack stack)
{
    const struct stack_frame *call = stack.frames;
    if (stack.depth == 1 && !call->is_launch && !call->early)
        add_piece(state, &(struct piece){.key.major = call->id}, call->name);
}

static void place_kernel(void *state, const void *lookup, struct stack stack)
{
    const struct piece *kernel = lookup;
    struct piece head = *kernel;
    bool is_bare = !stack.depth || stack.frames->is_launch;
    head.key.major =
        is_bare ? BARE | (hash_bytes(kernel->name, strlen(kernel->name)) + kernel->thread) : stack.frames->id;
    if (stack.depth)
        head.call_ns = stack.frames->start_ns;
    add_piece(state, &head, is_bare ? kernel->name : stack.frames->name);
}

/* Bare kernels of one name that overlap on different streams are the parts of one call. */
static bool belongs_to(const struct piece *piece, const struct call_kernels *call)
{
    if (piece->key.major != call->key)
        return false;
    if (!call->work.is_bare)
        return true;
    for (int64_t i = 0; i < call->work.kernels; i++)
        if (call->streams[i] == piece->stream)
            return false;
    return call->work.kernels < STREAMS_OF_A_BARE_CALL && (int64_t)piece->key.minor < call->busy_until_ns;
}

static void add_kernel(struct call_kernels *call, const struct piece *kernel)
{
    int64_t start_ns = (int64_t)kernel->key.minor;
    if (!call->work.kernels)
        call->work.first_ns = start_ns;
    if (!call->work.call_ns || (kernel->call_ns && kernel->call_ns < call->work.call_ns))
        call->work.call_ns = kernel->call_ns;
    call->streams[call->work.kernels++ % STREAMS_OF_A_BARE_CALL] = kernel->stream;
    call->work.busy_ns += MAX(kernel->end_ns - MAX(start_ns, call->busy_until_ns), 0);
    call->busy_until_ns = MAX(call->busy_until_ns, kernel->end_ns);
}

void call_gatherer_finish(struct call_gatherer *gatherer,
                          void (*take)(void *context, const struct call_work *call), void *context)
{
    struct arena scratch = {0};
    call_stacks_finish(gatherer->stacks, (struct call_stacks_listener){enter_call, place_kernel, gatherer});
    for (const struct piece *piece = sorter_next(gatherer->pieces); piece; arena_clear(&scratch)) {
        struct call_kernels call = {.key = piece->key.major,
                                    .work.name = text_new(&scratch, piece->name, strlen(piece->name)),
                                    .work.is_bare = piece->key.major & BARE};
        do {
            if (piece->key.minor)
                add_kernel(&call, piece);
        } while ((piece = sorter_next(gatherer->pieces)) && belongs_to(piece, &call));
        take(context, &call.work);
    }
    arena_free(&scratch);
    sorter_free(gatherer->pieces);
    free(gatherer);
}
