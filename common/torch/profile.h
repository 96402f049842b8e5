/* Joins what PyTorch's profiler recorded with the work of a capture. prof-torch(5) has the rules. */
#ifndef COMMON_TORCH_PROFILE_H
#define COMMON_TORCH_PROFILE_H

#include "common/analysis/steps.h"
#include "common/torch/tree.h"

struct torch_profile {
    /* The caller fills these. The profile frees the sorters, but not the texts. */
    struct text_store *texts;
    struct sorter *operators, *task_queue; /* struct raw_operator and struct queue_item */
    struct sorter *owner_lookups;
    struct python python;
    struct torch_blocks memory;

    /* The results of torch_profile_join. */
    struct tree tree;
    struct sorter *backward_roles; /* the result of backward_pair */
    struct steps steps;

    struct step_spans host_steps; /* the steps' spans on the host, from torch_profile_describe */
};

/*
 * Nests the operators, finds the owners and the steps, and pairs forward with backward operators. Sets
 * `first_operator_ns` of the settings, whose `has_queue` it reads.
 */
void torch_profile_join(struct torch_profile *profile, uint32_t pid, struct framework *settings);
/* Adds the steps to the prologue. Returns what a limit has left out, for the caller to free, or NULL. */
char *torch_profile_describe(struct torch_profile *profile, struct prologue *to);
void torch_profile_free(struct torch_profile *profile);

#endif
