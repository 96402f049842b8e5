/* PyTorch's memory and the graph engine's, as MEMORY_RECORD and OP_MEMORY. */
#ifndef PROF_DB_TORCH_MEMORY_H
#define PROF_DB_TORCH_MEMORY_H

#include "tools/prof-db/vendor/tables.h"

struct torch_memory_tables *torch_memory_new(struct db_export *export);
/* Takes memory, torch_memory and torch_block records. */
void torch_memory_add(struct torch_memory_tables *tables, const struct record *record);
/* Writes the graph engine's blocks, and frees `tables`. */
void torch_memory_finish(struct torch_memory_tables *tables);

#endif
