/* What tables and databases write alike of a kernel. */
#ifndef PROF_IMPORT_RESULT_KERNELS_H
#define PROF_IMPORT_RESULT_KERNELS_H

#include "common/stream/record.h"

/* Older releases call the core of communication HCCL. */
bool is_communication_core(const struct text *core);
/* Whether a kernel of that name carries out a collective, on the vector cores or on the AI CPU. */
bool serves_collective(const struct text *name);
/* Makes the task an operator, and sets where it counts. Its name and its core must be set. */
void classify_operator(struct task *task);
/* Returns a list of shapes without the quotes that the vendor puts around it. */
struct text *unquoted_shapes(struct arena *arena, struct text *shapes);

#endif
