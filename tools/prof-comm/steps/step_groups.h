/* Sorts a capture's operators by device, by PyTorch's step, and by torch_npu's two classes. */
#ifndef PROF_COMM_STEPS_STEP_GROUPS_H
#define PROF_COMM_STEPS_STEP_GROUPS_H

#include "common/analysis/steps.h"
#include "tools/prof-comm/steps/analysis_queue.h"

enum op_class { CLASS_P2P, CLASS_COLLECTIVE, CLASS_COUNT };

extern const char *const class_names[CLASS_COUNT];

/* Without spans, the whole capture is step 0. */
struct step_groups {
    enum span_kind kind;
    struct step_spans spans;
    struct analysis_queue queue;
};

struct step_groups step_groups_new(const struct prologue *prologue, enum span_kind kind);
/* Drops an operator that starts in no step. */
void step_groups_add(struct step_groups *groups, struct analysis *analysis);
/* Finds the first step of the device that has operators left, if no earlier device has any. */
bool step_groups_next_step(struct step_groups *groups, uint32_t device, size_t *step);
/* Takes an operator, or returns NULL. Ask in the order of the three numbers. It is valid until the next call.
 */
struct analysis *step_groups_take(struct step_groups *groups, uint32_t device, size_t step,
                                  enum op_class class);
void step_groups_free(struct step_groups *groups);

static inline size_t step_groups_count(const struct step_groups *groups)
{
    return MAX(groups->spans.count, 1);
}

/* Returns NULL if the whole capture is the step. */
static inline const struct profiler_step *step_groups_step(const struct step_groups *groups, size_t step)
{
    return groups->spans.count ? groups->spans.items[step].step : NULL;
}

/* Returns "step" and the step's id, in the arena. */
struct text *step_groups_label(const struct step_groups *groups, size_t step, struct arena *arena);

#endif
