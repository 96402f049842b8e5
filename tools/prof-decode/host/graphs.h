/* What the host says about models, captured graphs and streams as a whole. See also model_at and model_name.
 */
#ifndef PROF_DECODE_GRAPHS_H
#define PROF_DECODE_GRAPHS_H

#include "tools/prof-decode/host/launch.h"

/* A kernel of a captured graph. */
struct captured_kernel {
    struct description op;
    struct text *attributes;
    uint32_t model;
    bool hf32;
};

/* Reads the files about graphs and streams, and sets decoder->expanded_streams. */
void graphs_read(struct decoder *decoder);
/* Returns the description of the captured kernel at that address, or NULL. */
const struct captured_kernel *captured_kernel(const struct decoder *decoder, struct task_address address);
/* The model that was being captured on the stream, or NONE. */
uint32_t captured_model(const struct decoder *decoder, struct task_address address, uint32_t batch,
                        int64_t time_ns);
/* Returns the logical stream of which this physical stream is a part, or NONE. */
uint32_t logical_stream(const struct decoder *decoder, uint32_t stream);
void graphs_add_model_call(struct decoder *decoder, uint32_t model, uint32_t thread, int64_t begin_ns,
                           int64_t end_ns, bool is_load);
void graphs_add_operator(struct decoder *decoder, uint32_t model);
/* Gives the prologue the models that have operators. */
void describe_models(struct decoder *decoder);
void graphs_free(struct graphs *graphs);

#endif
