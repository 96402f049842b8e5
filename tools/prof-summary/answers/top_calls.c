/* top --by call: for how long each host call keeps the device busy. */
#include "common/stream/device_clock.h"
#include "tools/prof-summary/analysis/call_stacks.h"
#include "tools/prof-summary/analysis/ranking.h"
#include "tools/prof-summary/registry.h"

enum { SUM_OF_KERNELS, SUM_OF_EMPTY_CALLS };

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
    struct group_texts group;
    int64_t call_ns, first_ns, busy_until_ns, busy_ns, kernels;
    uint64_t streams[STREAMS_OF_A_BARE_CALL];
};

struct calls {
    const struct report_context *context;
    struct call_stacks *stacks;
    struct sorter *pieces;
    struct ranking ranking;
    struct arena scratch;
};

static void begin(void *state, const struct report_context *context)
{
    struct calls *calls = state;
    *calls = (struct calls){.context = context, .stacks = call_stacks_new(), .pieces = sorter_new(0)};
}

static void add(void *state, const struct record *record)
{
    struct calls *calls = state;
    if (record->type == RECORD_API) {
        call_stacks_add_frame(calls->stacks, record);
        return;
    }
    const struct task *task = &record->task;
    call_stacks_note_task(calls->stacks, task);
    if (!is_ranked_operator(task))
        return;
    int64_t start_ns =
        MAX(host_time(prologue_device(calls->context->prologue, task->device), task->start_ns), 1);
    struct piece *kernel =
        call_stacks_look_up_launch(calls->stacks, task, sizeof *kernel + task->name->length + 1);
    *kernel = (struct piece){.key.minor = (uint64_t)start_ns,
                             .end_ns = start_ns + task->duration_ns,
                             .call_ns = task->origin.launch_ns,
                             .thread = task->origin.thread,
                             .stream = (uint64_t)task->device << 32 | task->stream};
    memcpy(kernel->name, task->name->bytes, task->name->length + 1);
}

static void add_piece(struct calls *calls, const struct piece *head, const char *name)
{
    struct piece *piece =
        sorter_add(calls->pieces, head->key.major, head->key.minor, sizeof *piece + strlen(name) + 1);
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
    if (!(call->key & BARE))
        return true;
    for (int64_t i = 0; i < call->kernels; i++)
        if (call->streams[i] == piece->stream)
            return false;
    return call->kernels < STREAMS_OF_A_BARE_CALL && (int64_t)piece->key.minor < call->busy_until_ns;
}

static void add_kernel(struct call_kernels *call, const struct piece *kernel)
{
    int64_t start_ns = (int64_t)kernel->key.minor;
    if (!call->kernels)
        call->first_ns = start_ns;
    if (!call->call_ns || (kernel->call_ns && kernel->call_ns < call->call_ns))
        call->call_ns = kernel->call_ns;
    call->streams[call->kernels++ % STREAMS_OF_A_BARE_CALL] = kernel->stream;
    call->busy_ns += MAX(kernel->end_ns - MAX(start_ns, call->busy_until_ns), 0);
    call->busy_until_ns = MAX(call->busy_until_ns, kernel->end_ns);
}

static void rank_calls(struct calls *calls)
{
    for (const struct piece *piece = sorter_next(calls->pieces); piece;) {
        struct call_kernels call = {.key = piece->key.major,
                                    .group = group_named(&calls->scratch, piece->name)};
        do {
            if (piece->key.minor)
                add_kernel(&call, piece);
        } while ((piece = sorter_next(calls->pieces)) && belongs_to(piece, &call));
        ranking_add(&calls->ranking, call.group, call.busy_ns);
        ranking_add_to_sum(&calls->ranking, call.group, SUM_OF_KERNELS, call.kernels);
        ranking_add_to_sum(&calls->ranking, call.group, SUM_OF_EMPTY_CALLS, !call.kernels);
        if (call.call_ns)
            ranking_add_delay(&calls->ranking, call.group, MAX(call.first_ns - call.call_ns, 0));
    }
}

/* A call that never launched a kernel is of interest only if it might have. */
static bool has_a_row(const struct ranked_group *group)
{
    const char *name = duration_entry_text(&group->entry, 0);
    return group->sums[SUM_OF_KERNELS] > 0 ||
           (strncmp(name, "aclnn", strlen("aclnn")) == 0 && !strstr(name, "WorkspaceSize"));
}

static void write_group(const struct calls *calls, const struct ranked_group *group)
{
    struct table *table = report_row(calls->context->output);
    table_optional_string(table, duration_entry_text(&group->entry, 0));
    ranking_cells(&calls->ranking, table, group);
    table_u64(table, (uint64_t)group->sums[SUM_OF_KERNELS]);
    table_u64(table, (uint64_t)group->sums[SUM_OF_EMPTY_CALLS]);
    if (group->median_delay_ns >= 0)
        table_duration(table, group->median_delay_ns);
    table_end_row(table);
}

static void end(void *state)
{
    struct calls *calls = state;
    call_stacks_finish(calls->stacks, (struct call_stacks_listener){enter_call, place_kernel, calls});
    rank_calls(calls);
    sorter_free(calls->pieces);
    const struct ranked_group *group;
    for (uint64_t rows = 0; rows < calls->context->row_limit && (group = ranking_next(&calls->ranking));) {
        if (has_a_row(group)) {
            write_group(calls, group);
            rows++;
        }
    }
    ranking_free(&calls->ranking);
    arena_free(&calls->scratch);
}

DEFINE_REPORT(top_calls) = {
    .name = "top",
    .keys = "call",
    .is_variant = true,
    .columns = "Call," RANKING_COLUMNS ",Kernels,Empty Calls,Launch Latency(us)",
    .reads = READS(RECORD_API) | READS(RECORD_TASK),
    .reads_early = true,
    .default_rows = DEFAULT_ROWS,
    .remedy = COLLECT_TASKS,
    .state_size = sizeof(struct calls),
    .begin = begin,
    .add = add,
    .end = end,
};
