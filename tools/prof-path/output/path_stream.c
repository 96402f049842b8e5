#include "tools/prof-path/output/path_stream.h"

#include "common/job/capture_time.h"
#include "common/sort/sorter.h"

/* The key is the capture and the start. */
struct host_time {
    struct sort_key key;
    int64_t end_ns;
};

struct picks {
    const struct graph *graph;
    struct sorter *records; /* bare keys: the numbers of the records */
    struct sorter *host_times;
    uint64_t latest_record;
    struct map collectives; /* of the capture being written, by device and id */
};

static void pick_part(void *context, const struct part *part)
{
    struct picks *picks = context;
    if (!part->node || part->node->role == ROLE_MEETING)
        return;
    if (part->node->record != picks->latest_record)
        sorter_add(picks->records, part->node->record, 0, sizeof(struct sort_key));
    picks->latest_record = part->node->record;
    if (part->kind == KIND_HOST && part->start_ns < part->end_ns) {
        struct host_time *time =
            sorter_add(picks->host_times, picks->graph->places.items[part->place].capture,
                       (uint64_t)part->start_ns, sizeof *time);
        time->end_ns = part->end_ns;
    }
}

static bool is_picked(struct picks *picks, uint64_t number)
{
    const struct sort_key *next;
    while ((next = sorter_peek(picks->records)) && next->major < number)
        sorter_drop(picks->records);
    return next && next->major == number;
}

static bool is_in_host_time(struct picks *picks, uint32_t capture, int64_t time_ns)
{
    const struct host_time *next;
    while ((next = sorter_peek(picks->host_times)) &&
           (next->key.major < capture || (next->key.major == capture && next->end_ns < time_ns)))
        sorter_drop(picks->host_times);
    return next && next->key.major == capture && (int64_t)next->key.minor <= time_ns;
}

static bool is_on_path(struct picks *picks, uint32_t capture, const struct prologue *prologue,
                       const struct record *record, uint64_t number)
{
    const struct timed *timed = &record->timed;
    if (is_picked(picks, number)) {
        if (record->type == RECORD_COMM_OP)
            map_insert(&picks->collectives, timed->device, record->comm_op.id, NULL);
        return true;
    }
    if (record->type == RECORD_COMM_TASK)
        return map_find(&picks->collectives, timed->device, record->comm_task.op);
    if (record->type == RECORD_TASK)
        return record->task.comm_op && map_find(&picks->collectives, timed->device, record->task.comm_op);
    return record->type != RECORD_COMM_OP &&
           is_in_host_time(picks, capture, capture_time(prologue, NONE, timed->start_ns));
}

struct path_totals write_path_stream(struct stream_writer *writer, struct graph *graph,
                                     struct stream_reader *copy)
{
    struct picks picks = {graph, sorter_new(sizeof(struct sort_key)), sorter_new(sizeof(struct host_time)),
                          .collectives = MAP_OF(bool)};
    struct path_totals totals = walk_path(graph, pick_part, &picks);
    uint64_t number = 0;
    const struct prologue *prologue;
    for (uint32_t capture = 0; (prologue = stream_next_capture(copy)); capture++) {
        stream_write_prologue(writer, prologue);
        for (const struct record *record; (record = stream_next(copy));)
            if (is_on_path(&picks, capture, prologue, record, ++number))
                stream_write(writer, record);
        map_free(&picks.collectives);
    }
    stream_finish(writer);
    sorter_free(picks.records);
    sorter_free(picks.host_times);
    return totals;
}
