/* A run of a task, joined to its launch, as it waits for its place in the stream. */
#ifndef PROF_DECODE_RUN_H
#define PROF_DECODE_RUN_H

#include "tools/prof-decode/device/task_log.h"
#include "tools/prof-decode/host/launch.h"

/* The counters of one kind of core. Only `count` values are stored. */
struct side {
    uint64_t cycles, time_ps;
    uint64_t values[COUNTER_LIMIT];
};

struct run {
    int64_t start_ns, duration_ns;
    uint64_t number;     /* as `run` in struct task */
    uint32_t size;       /* of the item that stores it */
    uint8_t device_type; /* as in struct task_event */
    uint8_t counts[2];   /* of the cube's and the vector's values; a side without any is not stored */
    bool early : 1, has_contexts : 1, has_counters : 1;
    bool is_member : 1; /* its item ends with a struct membership */
};

/* The launch and then the sides follow it in memory. The launch of an unreported task has no kind. */
struct run_item {
    struct sort_key key;
    struct run run;
};

static inline const struct launch_item *run_launch(const struct run_item *item)
{
    return (const struct launch_item *)(item + 1);
}

static inline uint32_t run_device(const struct run_item *item)
{
    return key_address(run_launch(item)->key.major).device;
}

static inline int64_t run_end(const struct run_item *item)
{
    return item->run.start_ns + item->run.duration_ns;
}

enum { RUN_SIZE_LIMIT = sizeof(struct run_item) + sizeof(struct launch_item) + 2 * sizeof(struct side) };

/* Room for any run that does not yet end with a struct membership. */
union run_buffer {
    struct run_item item;
    char bytes[RUN_SIZE_LIMIT];
};

size_t run_size(const struct run *run, const struct launch_item *launch);
/* Fills an item of run_size bytes, but for its key. */
void run_pack(struct run_item *item, const struct run *run, const struct launch_item *launch,
              const struct side sides[2]);
/* Queues a copy for the stream, with room for `extra` more bytes. */
struct run_item *run_release(struct decoder *decoder, const struct run_item *item, size_t extra);

/* The constant texts that task records share. */
struct task_texts;
struct task_texts *task_texts_new(struct decoder *decoder);
/* The task's texts and lists are valid until the next call, and only as long as the item is. */
void run_to_task(struct decoder *decoder, const struct run_item *item, struct task *task);
/* The type of the queue entry or context; NULL if the log has none. */
struct text *device_type_name(const struct decoder *decoder, uint8_t device_type);

#endif
