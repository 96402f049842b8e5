/* Cuts the device's marks into the iterations of models and the steps of a framework. */
#ifndef PROF_DECODE_DEVICE_ITERATIONS_H
#define PROF_DECODE_DEVICE_ITERATIONS_H

#include "common/stream/stream.h"
#include "tools/prof-decode/capture/task_address.h"

struct scheduler_mark {
    int64_t time_ns;
    uint64_t index;
    uint32_t model, tag;
    struct task_address address;
};

struct iterations *iterations_new(void);
void iteration_mark(struct iterations *iterations, const struct scheduler_mark *mark);
/* Call it after the last mark. It reports lost marks as damage. Returns the time of the latest mark, or 0. */
int64_t iterations_build(struct iterations *iterations, const struct capture_files *files);
void iterations_write(struct iterations *iterations, struct stream_writer *writer);
/* Sets the iteration and the step in which device work starts. Call it in order of time. */
void iterations_place(struct iterations *iterations, const struct timed *work, struct origin *origin);
void iterations_free(struct iterations *iterations);

#endif
