#include "tools/prof-decode/framework/task_queue.h"

#include "tools/prof-decode/framework/items.h"

/* The offsets in a record of torch.op_mark. Its only text field is the name. */
enum { TIME_AT = 0, EDGE_AT = 8, CORRELATION_AT = 16, THREAD_AT = 24, PID_AT = 32, MARK_SIZE = 40 };
enum edge { ENQUEUE_START, ENQUEUE_END, DEQUEUE_START, DEQUEUE_END };

/* The most starts that are kept for their ends. A sound file has about one open for each thread. */
enum { OPEN_LIMIT = 1 << 16 };

/* The start or the end of an enqueue or a dequeue. The major key is its time. */
struct queue_mark {
    struct sort_key key;
    uint64_t correlation, name_hash;
    text_ref name; /* set only in the end of a dequeue */
    uint32_t pid, thread;
    enum edge edge;
};

struct mark_reader {
    struct framework_files *files;
    struct sorter *marks;
};

static bool take_mark(void *context, const struct item *item)
{
    struct mark_reader *reader = context;
    const uint8_t *raw = item->bytes;
    int64_t time_ns;
    if (u64_at(raw, EDGE_AT) > DEQUEUE_END ||
        !framework_thread(reader->files, u64_at(raw, PID_AT), u64_at(raw, THREAD_AT)) ||
        !framework_time(reader->files, u64_at(raw, TIME_AT), &time_ns))
        return false;
    const struct item_field *name = &item->fields[item->first_tag];
    struct queue_mark *mark = sorter_add(reader->marks, (uint64_t)time_ns, 0, 0);
    mark->edge = (enum edge)raw[EDGE_AT];
    mark->correlation = u64_at(raw, CORRELATION_AT);
    mark->name_hash = item->first_tag ? hash_bytes(name->bytes, name->length) : 0;
    mark->name = mark->edge == DEQUEUE_END ? item_text(reader->files, item, item->first_tag) : 0;
    mark->pid = u32_at(raw, PID_AT);
    mark->thread = u32_at(raw, THREAD_AT);
    return true;
}

/*
 * Pairs each end with the latest start that has the same thread and name and is of the same kind, enqueue or
 * dequeue. Returns a sorter of struct queue_item by correlation id, each enqueue before its dequeue.
 */
static struct sorter *pair_marks(struct sorter *marks)
{
    struct sorter *calls = sorter_new(sizeof(struct queue_item));
    struct map starts = MAP_OF(int64_t);
    for (const struct queue_mark *mark; (mark = sorter_next(marks));) {
        bool is_dequeue = mark->edge >= DEQUEUE_START;
        if (starts.count == OPEN_LIMIT)
            map_free(&starts);
        int64_t *start_ns =
            map_insert(&starts, (uint64_t)mark->thread << 1 | is_dequeue, mark->name_hash, NULL);
        if (mark->edge == ENQUEUE_START || mark->edge == DEQUEUE_START) {
            *start_ns = (int64_t)mark->key.major;
        } else if (*start_ns) {
            struct queue_item *call = sorter_add(calls, mark->correlation, is_dequeue, 0);
            *call = (struct queue_item){.key = call->key,
                                        .start_ns = *start_ns,
                                        .end_ns = (int64_t)mark->key.major,
                                        .correlation = mark->correlation,
                                        .name = mark->name,
                                        .enqueue_ns = is_dequeue ? 0 : *start_ns,
                                        .pid = mark->pid,
                                        .thread = mark->thread,
                                        .is_dequeue = is_dequeue};
            *start_ns = 0;
        }
    }
    map_free(&starts);
    return calls;
}

struct sorter *task_queue_read(struct framework_files *files)
{
    static const struct item_form form = {"torch.op_mark", 2, MARK_SIZE, NULL, take_mark};
    struct mark_reader reader = {files, sorter_new(sizeof(struct queue_mark))};
    items_read(files, &form, &reader);
    files->settings.has_queue = sorter_count(reader.marks) > 0;
    struct sorter *calls = pair_marks(reader.marks);
    sorter_free(reader.marks);
    struct sorter *sorted = link_enqueues(calls);
    sorter_free(calls);
    return sorted;
}
