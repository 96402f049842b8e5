/* Reads the changes in PyTorch's memory, and pairs each allocation with its release into a memory block. */
#ifndef PROF_DECODE_FRAMEWORK_TORCH_BLOCKS_H
#define PROF_DECODE_FRAMEWORK_TORCH_BLOCKS_H

#include "tools/prof-decode/framework/files.h"

/*
 * Reads torch.memory_usage. Adds an owner lookup for each block, since a block is named after the operator
 * that allocated it.
 */
struct torch_blocks torch_blocks_read(struct framework_files *files, struct sorter *lookups);

#endif
