/* What a generated application does. */
#ifndef PROF_GENERATE_SCENARIOS_H
#define PROF_GENERATE_SCENARIOS_H

#include "tools/prof-generate/capture.h"

struct scenario {
    const char *name, *about;
    void (*play)(struct capture *capture);
    uint64_t default_size;
    uint32_t devices;
};

/*
 * The first scenario is the default. An entry without a name ends the table. One whose name begins with
 * "torch" gets its capture inside a directory of PyTorch's profiler.
 */
extern const struct scenario scenarios[];

#endif
