/* The changes in PyTorch's memory, and the blocks that they make. */
#ifndef PROF_DECODE_FRAMEWORK_ALLOCATIONS_H
#define PROF_DECODE_FRAMEWORK_ALLOCATIONS_H

#include "tools/prof-decode/framework/files.h"

struct memory_item {
    struct sort_key key;
    struct torch_memory change;
    uint64_t order; /* in the file; it is set only while blocks are made */
};

/* The keys are the time of its allocation, and a number. It has no name yet. */
struct block_item {
    struct sort_key key;
    struct torch_block block;
};

struct allocations {
    struct sorter *changes, *blocks; /* by time */
};

/* Each block asks for its name, with its keys as the question's start and number. */
struct allocations allocations_read(struct framework_files *files, struct sorter *questions);

#endif
