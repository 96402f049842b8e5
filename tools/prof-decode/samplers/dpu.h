/* The tasks of DPUs. Only the host reports them, each with its start and its end. */
#ifndef PROF_DECODE_SAMPLERS_DPU_H
#define PROF_DECODE_SAMPLERS_DPU_H

#include "tools/prof-decode/samplers/samplers.h"

/* Uses up `kernels`, which are struct dpu_kernel and name the tasks. */
void sample_dpu_tasks(struct samplers *samplers, struct sorter *kernels);

#endif
