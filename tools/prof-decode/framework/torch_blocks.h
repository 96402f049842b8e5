/* Reads the changes in PyTorch's memory, and pairs each allocation with its release into a memory block. */
#ifndef PROF_DECODE_FRAMEWORK_TORCH_BLOCKS_H
#define PROF_DECODE_FRAMEWORK_TORCH_BLOCKS_H

#include "tools/prof-decode/framework/files.h"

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

/*
 * Reads torch.memory_usage. Adds an owner lookup for each block, since a block is named after the operator
 * that allocated it.
 */
struct torch_blocks torch_blocks_read(struct framework_files *files, struct sorter *lookups);

#endif
