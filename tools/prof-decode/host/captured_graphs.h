/*
 * The ACL graphs that were captured on each stream. A stream id is used again once its stream is destroyed,
 * so a graph's model and kernels hold for only one life of the stream.
 */
#ifndef PROF_DECODE_HOST_CAPTURED_GRAPHS_H
#define PROF_DECODE_HOST_CAPTURED_GRAPHS_H

#include "tools/prof-decode/host/launch.h"

/* A kernel of a captured graph. */
struct captured_kernel {
    struct operator_description op;
    struct text *attributes;
    uint32_t model;
    bool hf32;
};

struct captured_graphs *captured_graphs_read(const struct capture_files *files, struct task_kinds *task_kinds,
                                             struct tensor_store *tensors);
/* Tell of every destroyed stream before asking anything. */
void captured_stream_destroyed(struct captured_graphs *graphs, struct task_address stream, int64_t time_ns);

/* These two tell about a task that was launched at that time. Ask them in order of time. */

/* Returns NULL if no graph describes the task. The result is valid until the next question. */
const struct captured_kernel *captured_kernel(struct captured_graphs *graphs, struct task_address address,
                                              int64_t time_ns);
/* Returns the model that was being captured on the stream, or NONE. */
uint32_t captured_model(struct captured_graphs *graphs, struct task_address address, int64_t time_ns);

void captured_graphs_free(struct captured_graphs *graphs);

#endif
