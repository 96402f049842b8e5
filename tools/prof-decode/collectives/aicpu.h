/*
 * Collectives whose tasks an AI CPU kernel issues on the device. A group's kernels run on its KFC stream, and
 * put the tasks on streams of their own. That set of streams is called an engine here.
 */
#ifndef PROF_DECODE_COLLECTIVES_AICPU_H
#define PROF_DECODE_COLLECTIVES_AICPU_H

#include "tools/prof-decode/join/run.h"

/* Creates decoder->kfc from the host's table of engines. */
void kfc_read(struct decoder *decoder);
bool is_kfc_stream(const struct decoder *decoder, uint32_t stream);
/* Takes a record of aicpu.data. Returns false if the record is not about collectives. */
bool kfc_take_record(struct decoder *decoder, const struct directory *device, const uint8_t *record);
/* Returns room for a run that the host did not launch, or NULL if it is on no engine's stream. */
struct run_item *kfc_task_room(struct decoder *decoder, const struct launch_item *launch,
                               const struct run *run, size_t size);
/* Records the `number`-th run of a kernel that may have issued tasks. */
void kfc_kernel_ran(struct decoder *decoder, const struct run_item *item, uint64_t number);
/* Hands the engines' tasks to their collectives, and the rest to the stream. */
void kfc_assign_tasks(struct decoder *decoder);
/* Fills in the size and the rank, if they are unknown and the table has them. */
void kfc_complete_group(const struct decoder *decoder, struct group *group);
/* The capture's rank in the whole job, or NONE. */
uint32_t kfc_global_rank(const struct decoder *decoder);
void kfc_free(struct kfc *kfc);

#endif
