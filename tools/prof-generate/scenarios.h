/* What a generated application does. */
#ifndef PROF_GENERATE_SCENARIOS_H
#define PROF_GENERATE_SCENARIOS_H

#include "tools/prof-generate/collectives.h"

struct scenario {
    const char *name, *about;
    void (*play)(struct capture *capture);
    uint64_t default_size;
    uint32_t devices;
};

/* The first is the default. Ended by one without a name. */
extern const struct scenario scenarios[];

/* training.c */

void play_training(struct capture *capture);
/* One of the model's operators. */
const struct op *random_op(struct capture *capture);

#endif
