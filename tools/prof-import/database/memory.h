/* The allocations of the graph engine's operators, and PyTorch's. */
#ifndef PROF_IMPORT_DATABASE_MEMORY_H
#define PROF_IMPORT_DATABASE_MEMORY_H

#include "common/analysis/steps.h"
#include "tools/prof-import/database/strings.h"

/* Adds the records of NPU_OP_MEM. */
void operator_memory_read(struct database_file *file, struct strings *strings);
/* Adds those of MEMORY_RECORD and OP_MEMORY. `steps` are the steps' spans on the host. */
void torch_memory_read(struct database_file *file, struct strings *strings, const struct step_spans *steps);

#endif
