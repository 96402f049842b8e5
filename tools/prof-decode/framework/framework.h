/* The stages of decoding what PyTorch's profiler recorded, and their result. prof-torch(5) has the rules. */
#ifndef PROF_DECODE_FRAMEWORK_FRAMEWORK_H
#define PROF_DECODE_FRAMEWORK_FRAMEWORK_H

#include "common/analysis/step_spans.h"
#include "tools/prof-decode/collectives/collectives.h"
#include "tools/prof-decode/framework/allocations.h"
#include "tools/prof-decode/framework/tree.h"

struct framework_data {
    struct framework_files files;

    /* framework_read makes these. */
    struct operators operators;
    struct sorter *task_queue, *questions;
    struct python python;
    struct allocations allocations;

    /* framework_join makes these. */
    struct tree tree;
    struct sorter *backward_roles;
    struct steps steps;

    struct step_spans host_steps; /* framework_describe makes it */
};

/* `capture` may be NULL, and `path` is not copied. Returns NULL, after a warning, if it cannot be decoded. */
struct framework_data *framework_open(const char *path, const struct capture_files *capture);
/*
 * Reads the raw files of a struct framework_data. It shares nothing with the capture's stages, so it can be a
 * job for a second thread.
 */
void framework_read(void *argument);
/* Makes the capture's launches and marks known, before framework_join. `records` is the record queue's. */
void framework_take_capture(struct framework_data *framework, struct runs *runs, struct sorter *executions,
                            struct sorter *records);
void framework_join(struct framework_data *framework);
/* Adds to the description, or makes it if there is no capture. Returns true if it warned of damage. */
bool framework_describe(struct framework_data *framework, struct prologue *to);
/* Takes NULL too. */
void framework_free(struct framework_data *framework);

#endif
