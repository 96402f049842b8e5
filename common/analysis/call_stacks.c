#include "common/analysis/call_stacks.h"

#include <stdlib.h>

#include "common/analysis/host_call.h"
#include "common/sort/sorter.h"

/* These keep memory flat whatever the stream holds. A frame beyond them is on no stack but its own. */
enum { DEPTH_LIMIT = 1024, OPEN_BYTES_LIMIT = 16 << 20, THREADS_BEFORE_TIDYING = 256 };
enum { REPLAYS_REMEMBERED = 64 };

/* Of frames that start together the longer is the outer one. This minor key puts a lookup after them all. */
#define LOOKUP UINT64_MAX

struct frame_or_lookup {
    struct sort_key key; /* the time; and TIME_LIMIT less the duration, or LOOKUP */
    uint32_t thread;
    uint8_t type;
    bool early, is_launch, is_module;
    char data[]; /* the frame's name, or the caller's bytes of a lookup */
};

typedef ARRAY(struct stack_frame) frame_list;

struct call_stacks {
    struct sorter *items_by_time;
    struct replay {
        int64_t launch_ns;
        uint32_t thread;
    } replays[REPLAYS_REMEMBERED];
    size_t replay_count;

    struct map threads; /* of frame_list, which own their names */
    size_t open_bytes, tidy_at;
    uint64_t frame_count;
};

struct call_stacks *call_stacks_new(void)
{
    struct call_stacks *stacks = xmalloc(sizeof *stacks);
    *stacks = (struct call_stacks){
        .items_by_time = sorter_new(0), .threads = MAP_OF(frame_list), .tidy_at = THREADS_BEFORE_TIDYING};
    return stacks;
}

void call_stacks_add_frame(struct call_stacks *stacks, const struct record *record)
{
    struct host_call call = host_call_of(record);
    size_t name_size = strlen(call.name) + 1;
    struct frame_or_lookup *item =
        sorter_add(stacks->items_by_time, (uint64_t)record->timed.start_ns,
                   (uint64_t)(TIME_LIMIT - record->timed.duration_ns), sizeof *item + name_size);
    *item = (struct frame_or_lookup){
        .key = item->key,
        .thread = call.thread,
        .type = (uint8_t)record->type,
        .early = record->timed.early,
        .is_launch = record->type == RECORD_API && (text_is(record->api.name, "launch") ||
                                                    text_starts_with(record->api.name, "aclrtLaunchKernel")),
        .is_module = record->type == RECORD_PYTHON_CALL && record->python_call.module != NONE,
    };
    memcpy(item->data, call.name, name_size);
}

void *call_stacks_look_up(struct call_stacks *stacks, uint32_t thread, int64_t time_ns, size_t size)
{
    struct frame_or_lookup *item =
        sorter_add(stacks->items_by_time, (uint64_t)time_ns, LOOKUP, sizeof *item + size);
    *item = (struct frame_or_lookup){.key = item->key, .thread = thread};
    return item->data;
}

void call_stacks_note_task(struct call_stacks *stacks, const struct task *task)
{
    if (text_is(task->type, "MODEL_EXECUTE"))
        stacks->replays[stacks->replay_count++ % REPLAYS_REMEMBERED] =
            (struct replay){task->origin.launch_ns, task->origin.thread};
}

void *call_stacks_look_up_launch(struct call_stacks *stacks, const struct task *task, size_t size)
{
    const struct origin *origin = &task->origin;
    uint32_t thread = origin->thread;
    for (size_t i = 0; i < MIN(stacks->replay_count, REPLAYS_REMEMBERED); i++)
        if (stacks->replays[i].launch_ns == origin->launch_ns)
            thread = stacks->replays[i].thread;
    return call_stacks_look_up(stacks, thread, origin->launch_ns ? origin->launch_ns : origin->call_ns, size);
}

static void note_earliest_end(frame_list *open, size_t at)
{
    struct stack_frame *frame = &open->items[at];
    frame->earliest_end_ns = at ? MIN(frame->end_ns, frame[-1].earliest_end_ns) : frame->end_ns;
}

/* Ranges need not nest, so a frame may end anywhere in the list. Most do nest, and then only the last are
 * seen. */
static void close_frames(struct call_stacks *stacks, frame_list *open, int64_t before_ns)
{
    size_t kept = open->count;
    while (kept && open->items[kept - 1].earliest_end_ns < before_ns)
        kept--;
    for (size_t i = kept; i < open->count; i++) {
        if (open->items[i].end_ns >= before_ns) {
            open->items[kept] = open->items[i];
            note_earliest_end(open, kept++);
        } else {
            stacks->open_bytes -= sizeof(struct stack_frame) + strlen(open->items[i].name);
            free((char *)open->items[i].name);
        }
    }
    open->count = kept;
}

static void forget_idle_threads(struct call_stacks *stacks, int64_t now_ns)
{
    for (size_t i = stacks->threads.count; i-- > 0;) {
        frame_list *open = map_value_at(&stacks->threads, i);
        close_frames(stacks, open, now_ns);
        if (!open->count) {
            free(open->items);
            map_remove(&stacks->threads, map_key_at(&stacks->threads, i)[0], 0);
        }
    }
    stacks->tidy_at = 2 * stacks->threads.count + THREADS_BEFORE_TIDYING;
}

static void enter_frame(struct call_stacks *stacks, frame_list *open, const struct frame_or_lookup *item,
                        const struct call_stacks_listener *listener)
{
    int64_t start_ns = (int64_t)item->key.major;
    close_frames(stacks, open, start_ns + 1);
    struct stack_frame *frame = ARRAY_PUSH(*open);
    *frame = (struct stack_frame){.type = item->type,
                                  .early = item->early,
                                  .is_launch = item->is_launch,
                                  .is_module = item->is_module,
                                  .id = ++stacks->frame_count,
                                  .start_ns = start_ns,
                                  .end_ns = start_ns + (TIME_LIMIT - (int64_t)item->key.minor),
                                  .name = item->data,
                                  .name_hash = hash_bytes(item->data, strlen(item->data))};
    note_earliest_end(open, open->count - 1);
    if (listener->enter)
        listener->enter(listener->context, (struct stack){open->items, open->count});
    if (open->count > DEPTH_LIMIT || stacks->open_bytes > OPEN_BYTES_LIMIT) {
        open->count--;
        return;
    }
    frame->name = xstrdup(item->data);
    stacks->open_bytes += sizeof *frame + strlen(frame->name);
}

void call_stacks_finish(struct call_stacks *stacks, struct call_stacks_listener listener)
{
    for (const struct frame_or_lookup *item; (item = sorter_next(stacks->items_by_time));) {
        int64_t now_ns = (int64_t)item->key.major;
        if (stacks->threads.count >= stacks->tidy_at)
            forget_idle_threads(stacks, now_ns);
        frame_list *open = map_insert(&stacks->threads, item->thread, 0, NULL);
        if (item->key.minor != LOOKUP) {
            enter_frame(stacks, open, item, &listener);
        } else {
            close_frames(stacks, open, now_ns);
            listener.answer(listener.context, item->data, (struct stack){open->items, open->count});
        }
    }
    forget_idle_threads(stacks, INT64_MAX);
    map_free(&stacks->threads);
    sorter_free(stacks->items_by_time);
    free(stacks);
}
