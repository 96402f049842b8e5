/* What PyTorch did on the host: PYTORCH_API with its links and stacks, GC_RECORD and STEP_TIME. */
#ifndef PROF_DB_TORCH_CALLS_H
#define PROF_DB_TORCH_CALLS_H

#include "tools/prof-db/vendor/tables.h"

/* It also writes the steps, which are in the description. */
struct torch_calls *torch_calls_new(struct db_export *export);
void write_torch_op(struct torch_calls *calls, const struct torch_op *op);
void write_queue_call(struct torch_calls *calls, const struct queue_call *call, bool is_dequeue);
void write_python_call(struct torch_calls *calls, const struct python_call *call);
void write_python_gc(struct torch_calls *calls, const struct python_gc *collection);
void torch_calls_free(struct torch_calls *calls);

#endif
