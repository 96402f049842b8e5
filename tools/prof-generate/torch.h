/* Steps of training under PyTorch's profiler, with a backward thread and a busy data loader. */
#ifndef PROF_GENERATE_TORCH_H
#define PROF_GENERATE_TORCH_H

#include "tools/prof-generate/capture.h"

void play_torch(struct capture *capture);
/* Without stacks, modules and collectives. */
void play_torch_lean(struct capture *capture);
/* Without the task queue. */
void play_torch_direct(struct capture *capture);

#endif
