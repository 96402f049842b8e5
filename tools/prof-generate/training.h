/* A few steps of training a small transformer: a loaded graph for the embedding, then eager layers. */
#ifndef PROF_GENERATE_TRAINING_H
#define PROF_GENERATE_TRAINING_H

#include "tools/prof-generate/task.h"

void play_training(struct capture *capture);
/* One of the model's operators. */
const struct op *random_op(struct capture *capture);

#endif
