/* What the host says about models and their logical streams. */
#ifndef PROF_DECODE_HOST_GRAPHS_H
#define PROF_DECODE_HOST_GRAPHS_H

#include "common/stream/stream.h"
#include "tools/prof-decode/host/launch.h"

struct graphs *graphs_read(const struct capture_files *files);
/* Returns the logical stream of which this physical stream is a part, or NONE. */
uint32_t logical_stream(const struct graphs *graphs, uint32_t stream);
void graphs_add_model_call(struct graphs *graphs, uint32_t model, uint32_t thread, int64_t begin_ns,
                           int64_t end_ns, bool is_load);
void graphs_add_operator(struct graphs *graphs, uint32_t model);
/* Returns the model whose load or execution the thread was in at that time, or NONE. */
uint32_t model_at(const struct graphs *graphs, uint32_t thread, int64_t time_ns);
/* Returns NULL if the capture does not name the model. */
struct text *model_name(const struct graphs *graphs, uint32_t model);
/* Gives the prologue the models that have operators. */
void describe_models(struct graphs *graphs, struct prologue *to);
void graphs_free(struct graphs *graphs);

#endif
