/*
 * Decodes what PyTorch's profiler recorded. Call the functions in the order in which they stand here, and
 * write the result with common/torch/feed.h. prof-torch(5) has the formats and the rules.
 */
#ifndef PROF_DECODE_FRAMEWORK_FRAMEWORK_H
#define PROF_DECODE_FRAMEWORK_FRAMEWORK_H

#include "common/torch/profile.h"
#include "tools/prof-decode/collectives/collectives.h"
#include "tools/prof-decode/framework/files.h"

struct framework_data {
    struct framework_files files;
    struct torch_profile profile;

    /* What the files and the capture show, from framework_read and framework_take_capture. */
    bool has_mstx, has_scopes; /* as in struct operators */
    bool calls_modules;        /* see python_read */
    bool has_node_calls;       /* the capture has CANN's calls for operators */
};

/*
 * Opens a *_ascend_pt directory, or returns NULL after a warning. `capture` is NULL if the directory has
 * none. `path` is not copied.
 */
struct framework_data *framework_open(const char *path, const struct capture_files *capture);
/*
 * Reads the files in FRAMEWORK/. `argument` is the struct framework_data. This shares no data with the stages
 * that decode the capture, so it can run on another thread.
 */
void framework_read(void *argument);
/*
 * Adds owner lookups for the capture's launches and mstx marks. Skip this call if there is no capture.
 * `records` is the sorter of the record queue, which holds the marks.
 */
void framework_take_capture(struct framework_data *framework, struct runs *runs, struct sorter *executions,
                            struct sorter *records);
/* Nests the operators, finds the owners and the steps, and pairs forward with backward operators. */
void framework_join(struct framework_data *framework);
/*
 * Adds the profile's settings, steps and files to the stream's prologue, and a capture record if there is no
 * capture. Returns whether it warned of damage.
 */
bool framework_describe(struct framework_data *framework, struct prologue *to);
/* `framework` may be NULL. */
void framework_free(struct framework_data *framework);

#endif
