/*
 * HCCL's worker threads. In a ring algorithm without FFTS+, they queue the comm tasks of the other rings
 * while the caller's node call lasts, and make no node call themselves.
 */
#ifndef PROF_DECODE_HOST_WORKER_THREADS_H
#define PROF_DECODE_HOST_WORKER_THREADS_H

#include "tools/prof-decode/capture/directory.h"

/* A worker belongs to a communicator, which few threads call. */
enum { CALLER_LIMIT = 8 };

/* The threads that one worker has served. */
struct callers {
    uint32_t count;
    uint32_t threads[CALLER_LIMIT];
};

/* Returns a map from each worker's thread id to its struct callers. The records' times are not used. */
struct map worker_threads_read(struct directory *host);

#endif
