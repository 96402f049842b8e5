/*
 * The host's table of engines. An AI CPU kernel can issue the tasks of a collective on the device. A group's
 * kernels run on its KFC stream, and put the tasks on streams of their own. That set of streams is an engine.
 */
#ifndef PROF_DECODE_HOST_ENGINES_H
#define PROF_DECODE_HOST_ENGINES_H

#include "tools/prof-decode/capture/task_address.h"

struct engine {
    uint64_t group;
    uint32_t rank_count, local_rank;
};

struct engines {
    struct map by_stream;      /* struct engine, by KFC stream */
    struct map owners;         /* the KFC stream, by a stream that tasks are put on */
    uint32_t global_rank;      /* the capture's rank in the whole job, or NONE */
    struct map queues;         /* the keys are a hardware queue and a stream that had it */
    struct map kernel_streams; /* those on which AI CPU kernels were launched */
};

struct engines *engines_read(const struct capture_files *files);
/* Notes that the host launched an AI CPU kernel on this stream. */
void engines_note_kernel(struct engines *engines, uint32_t stream);
/*
 * With wide ids, the table may give a KFC stream by the number of its hardware queue. Once all kernels are
 * noted, this corrects those: such a number is no stream of AI CPU kernels, and the queue's stream is one.
 */
void engines_resolve_queues(struct engines *engines);
/* Returns the engine whose kernels run on this stream, or NULL. */
const struct engine *engine_on_stream(const struct engines *engines, uint32_t stream);
/* Returns the KFC stream of the engine that puts tasks on this stream, or NONE. */
uint32_t owning_stream(const struct engines *engines, uint32_t stream);
/* Fills in the size and the rank, if they are unknown and the table has them. */
void engines_complete_group(const struct engines *engines, struct group *group);
void engines_free(struct engines *engines);

static inline uint64_t engine_key(uint32_t device, uint32_t kfc_stream)
{
    return (uint64_t)device << 32 | kfc_stream;
}

#endif
