/* What PyTorch's profiler recorded, as the items of sorters. They come from its raw files or from its
 * database. */
#ifndef COMMON_TORCH_RECORDED_H
#define COMMON_TORCH_RECORDED_H

#include "common/sort/sorter.h"
#include "common/stream/record.h"
#include "common/torch/text_store.h"

enum operator_text { OP_NAME, OP_TYPES, OP_SHAPES, OP_STACK, OP_HIERARCHY, OP_FLOPS, OP_TEXT_COUNT };

/* An operator as recorded, keyed by its start. Of two that start together, the outer one sorts first. */
struct raw_operator {
    struct sort_key key;
    int64_t end_ns, sequence; /* `sequence` is autograd's sequence number, or -1 */
    uint64_t forward_thread;  /* 0 unless the operator is a backward node */
    text_ref texts[OP_TEXT_COUNT];
    uint32_t pid, thread, scope;
    uint8_t recorded; /* bit N is set if texts[N] was recorded, even as an empty text */
    bool is_async;
};

static inline int64_t operator_start(const struct raw_operator *op)
{
    return (int64_t)op->key.major;
}

/*
 * Returns room for an operator, with its key set. Of two with the same span, the one with the higher
 * `ordinal` is the outer.
 */
struct raw_operator *operator_add(struct sorter *operators, int64_t start_ns, int64_t end_ns,
                                  uint64_t ordinal);

/* An enqueue or a dequeue. */
struct queue_item {
    struct sort_key key;
    int64_t start_ns, end_ns;
    uint64_t correlation; /* the id that an enqueue shares with its dequeue */
    text_ref name;
    int64_t enqueue_ns; /* the start of the enqueue; 0 in a dequeue whose enqueue is lost */
    uint32_t pid, thread, enqueue_thread;
    bool is_dequeue, paired; /* `paired`: both the enqueue and the dequeue were recorded */
};

/*
 * Links each enqueue to its dequeue. `calls` has them by correlation id, each enqueue first. Returns all of
 * them in order of start, in a sorter that can be rewound.
 */
struct sorter *link_enqueues(struct sorter *calls);

/* One call of a Python function or of an nn.Module, keyed by its start and its id. */
struct python_frame {
    struct sort_key key;
    int64_t end_ns;
    uint64_t parent; /* the id of the calling frame, or 0 */
    text_ref name;
    uint32_t pid, thread, module; /* `module` is the 2 of Linear_2, or NONE for a function */
};

/* The nn.Modules that are running on a thread: `all` is like "Net_0;Linear_2", and `last` like "Linear_2". */
struct module_path {
    text_ref all, last;
};

/* A thread enters or leaves an nn.Module. The major key is the time, and `path` holds from then on. */
struct module_change {
    struct sort_key key;
    struct module_path path;
    uint32_t thread;
};

/* A garbage collection, keyed by its start and its end. */
struct garbage_collection {
    struct sort_key key;
    uint32_t pid;
};

struct python {
    struct sorter *frames, *module_changes, *collections;
};

/* An allocation, a release or a recycle of memory, as an item of a sorter. */
struct memory_item {
    struct sort_key key;
    struct torch_memory change;
    uint64_t order; /* the change's position in the file; set only in the sorter by address */
};

/*
 * A memory block, keyed by the time of its allocation and that allocation's position in the file. The block's
 * name is still empty: tree_build finds it later.
 */
struct block_item {
    struct sort_key key;
    struct torch_block block;
};

struct torch_blocks {
    struct sorter *changes, *blocks; /* struct memory_item and struct block_item, by time */
};

#endif
