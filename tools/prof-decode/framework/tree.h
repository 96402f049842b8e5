/* Nests the operators, answers the questions about them, and sums up their times. */
#ifndef PROF_DECODE_FRAMEWORK_TREE_H
#define PROF_DECODE_FRAMEWORK_TREE_H

#include "tools/prof-decode/framework/operators.h"
#include "tools/prof-decode/framework/python.h"
#include "tools/prof-decode/framework/steps.h"

struct device_time {
    int64_t all_ns, ai_core_ns;
};

/* An operator in its place. The keys are its start and its id. Its launches follow it, and then its marks. */
struct placed_operator {
    struct raw_operator raw;
    uint64_t parent;
    int64_t children_ns;
    struct device_time self, total;
    text_ref callers, modules;
    uint32_t step_number, launch_count, mark_count;
    bool is_step;
};

/* The major key is the place of a run or an execution in its sorter. struct owner explains the rest. */
struct owner_item {
    struct sort_key key;
    uint64_t id;
    int64_t start_ns, asked_ns;
    text_ref name, torch_op, callers, stack;
    struct module_path modules;
    uint32_t pid, thread, step_number;
    bool is_kernel, in_backward;
};

/* It has the keys of its block. */
struct block_name {
    struct sort_key key;
    text_ref name;
    uint32_t step_number;
};

struct tree {
    struct sorter *operators; /* struct placed_operator */
    struct sorter *sequences; /* for backward_pair */
    struct sorter *run_owners, *execution_owners, *block_names;
};

/* Uses up its three sorters, which are all in order of time. Finds the steps and their device spans. */
struct tree tree_build(struct framework_files *files, struct sorter *operators, struct sorter *module_changes,
                       struct sorter *questions, struct steps *steps);
void tree_free(struct tree *tree);

#endif
