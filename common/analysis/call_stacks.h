/*
 * Tells which calls and ranges (frames) were open on a thread at a time. A lookup names such a thread and
 * time, for example those of a kernel's launch. A task comes long after its call in the stream, or even
 * before it, so frames and lookups are gathered first, and then swept in order of time.
 */
#ifndef COMMON_ANALYSIS_CALL_STACKS_H
#define COMMON_ANALYSIS_CALL_STACKS_H

#include "common/stream/record.h"

struct stack_frame {
    enum record_type type; /* RECORD_API, RECORD_MARK, RECORD_TORCH_OP or RECORD_PYTHON_CALL */
    bool early;
    bool is_launch; /* the runtime's call for one task, whose name says nothing of the task */
    bool is_module;
    uint64_t id; /* from 1 */
    int64_t start_ns, end_ns;
    const char *name;
    uint64_t name_hash;      /* of hash_bytes */
    int64_t earliest_end_ns; /* of this frame and those around it */
};

/* The frames that are open, outermost first. */
struct stack {
    const struct stack_frame *frames;
    size_t depth;
};

/* Either function may be NULL. What they are given is valid until they return. */
struct call_stacks_listener {
    void (*enter)(void *context, struct stack stack); /* the last frame has just begun */
    void (*answer)(void *context, const void *lookup, struct stack stack);
    void *context;
};

struct call_stacks;

struct call_stacks *call_stacks_new(void);
/* Takes a record of a type that frames have. */
void call_stacks_add_frame(struct call_stacks *stacks, const struct record *record);
/* Adds a lookup. Returns `size` bytes for the caller to fill at once, which `answer` gets with the stack. */
void *call_stacks_look_up(struct call_stacks *stacks, uint32_t thread, int64_t time_ns, size_t size);
/* Call this for every task, so that a graph's tasks are traced to the thread that replayed it. */
void call_stacks_note_task(struct call_stacks *stacks, const struct task *task);
/* As call_stacks_look_up, for the moment at which the task was launched. */
void *call_stacks_look_up_launch(struct call_stacks *stacks, const struct task *task, size_t size);
/* Makes the sweep, and frees the stacks. */
void call_stacks_finish(struct call_stacks *stacks, struct call_stacks_listener listener);

#endif
