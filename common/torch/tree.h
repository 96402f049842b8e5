/* Nests PyTorch's operators into a tree, resolves the owner lookups, and sums up each operator's times. */
#ifndef COMMON_TORCH_TREE_H
#define COMMON_TORCH_TREE_H

#include "common/torch/steps.h"

enum {
    OPEN_OPERATOR_LIMIT = 1 << 14, /* the most operators held at once; no sound file comes near it */
    LAUNCH_LIST_LIMIT = 1 << 17    /* the most launches, or marks, that one operator's record lists */
};

/* The summed durations of the kernels that an operator owns: of all, and of those on AI_CORE. */
struct owned_time {
    int64_t all_ns, ai_core_ns;
};

/*
 * An operator with its place in the tree, keyed by its start and its id. In the sorter it is followed by
 * int64_t values: `launch_count` connection ids of its launch calls, and then `mark_count` ids of its marks.
 */
struct nested_operator {
    struct raw_operator raw;
    uint64_t parent;               /* the parent's id, or 0 */
    int64_t children_ns;           /* the summed durations of its children */
    struct owned_time self, total; /* without and with the kernels of its descendants */
    text_ref callers, modules;     /* the operators and the nn.Modules around it, outermost first */
    uint32_t step_number, launch_count, mark_count;
    bool is_step;
};

/*
 * The owner of a run or of a collective's execution. The major key is the index of that run or execution in
 * its sorter. The members are those of struct owner, in common/stream/records/owner.h.
 */
struct owner_item {
    struct sort_key key;
    uint64_t id;
    int64_t start_ns, asked_ns;
    text_ref name, torch_op, callers, stack;
    struct module_path modules;
    uint32_t pid, thread, step_number;
    bool is_kernel, in_backward;
};

/* The operator name and the step of a memory block. The keys are those of the block's struct block_item. */
struct block_name {
    struct sort_key key;
    text_ref name;
    uint32_t step_number;
};

/* What the operators did, from which the loss of another file can be told. */
struct operator_counts {
    uint64_t allocators;                  /* operators that only allocate memory */
    uint64_t launching_aclnn, idle_aclnn; /* aclnn* operators with and without a launch call of their own */
    uint64_t owned_launches;              /* launch calls that have an owner */
    uint64_t side_launches;               /* those that have none, and are not the main thread's */
};

struct tree {
    struct operator_counts counts;
    uint64_t unnested,
        unlisted; /* the operators beyond OPEN_OPERATOR_LIMIT, and the launches beyond LAUNCH_LIST_LIMIT */
    int64_t first_operator_ns;
    struct sorter *operators; /* struct nested_operator */
    struct sorter *sequences; /* the operators with a sequence number, for backward_pair */
    struct sorter *run_owners, *execution_owners; /* struct owner_item */
    struct sorter *block_names;                   /* struct block_name */
};

/*
 * Builds the tree from `operators`, `module_changes` and `lookups`, which are sorted by time and cannot be
 * read again afterwards. Adds each ProfilerStep, with the span of its kernels, to `steps`.
 */
struct tree tree_build(struct text_store *texts, uint32_t pid, struct sorter *operators,
                       struct sorter *module_changes, struct sorter *lookups, struct steps *steps);
void tree_free(struct tree *tree);

#endif
