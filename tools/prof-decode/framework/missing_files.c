#include "tools/prof-decode/framework/missing_files.h"

#include <stdlib.h>

#include "tools/prof-decode/capture/raw_reader.h"

static bool has(const struct framework_data *framework, const char *name)
{
    return framework_file(&framework->files, name) != NULL;
}

/* `proof` completes "although", and `loss` completes "so". */
static void expect(struct framework_data *framework, const char *name, const char *proof, const char *loss)
{
    if (has(framework, name))
        return;
    char *path = xasprintf("FRAMEWORK/%s", name);
    raw_damage(framework_unusable(&framework->files, path), "the file is missing, although %s, so %s", proof,
               loss);
    free(path);
}

/* A schedule's steps are operators, and so is whatever enqueues, allocates or launches. */
static void expect_operators(struct framework_data *framework)
{
    if (framework->files.asked.steps || framework->has_node_calls || has(framework, "torch.op_mark") ||
        has(framework, "torch.memory_usage") || sorter_count(framework->profile.python.module_changes))
        expect(framework, "torch.op_range", "operators ran", "there are no operators, steps or owners");
}

/*
 * Nothing records whether the task queue was on. If it is off, an aclnn operator launches its own kernels. If
 * it is on, the queue's thread does, which runs no operator.
 */
static void expect_queue(struct framework_data *framework)
{
    const struct operator_counts *counts = &framework->profile.tree.counts;
    if (counts->side_launches && (counts->idle_aclnn > counts->launching_aclnn || !counts->owned_launches))
        expect(framework, "torch.op_mark", "the task queue's thread made launches",
               "their kernels have no owner, step or module");
}

static void expect_memory(struct framework_data *framework)
{
    if (framework->files.asked.memory && framework->profile.tree.counts.allocators)
        expect(framework, "torch.memory_usage", "profile_memory was on and operators allocated",
               "there are no tables of PyTorch's memory");
}

/* Releases before 6.0.rc1 have with_stack but no tracer. Operators have had a scope since 6.0.rc3. */
static void expect_tracer(struct framework_data *framework)
{
    static const char traced[] = "Python was traced";
    static const char no_calls[] = "there are no Python calls or modules";
    if (has(framework, "torch.python_func_call") || has(framework, "torch.python_module_call")) {
        expect(framework, "torch.python_func_call", traced, no_calls);
        if (framework->calls_modules)
            expect(framework, "torch.python_module_call", "modules were called", "none is known");
    } else if (has(framework, "torch.python_tracer_func") || has(framework, "torch.python_tracer_hash") ||
               (framework->files.asked.python && framework->has_scopes)) {
        expect(framework, "torch.python_tracer_func", traced, no_calls);
        expect(framework, "torch.python_tracer_hash", traced,
               "its calls have numbers for names, and no modules are known");
    }
}

void framework_find_missing_files(struct framework_data *framework)
{
    if (!framework->files.has_records)
        return; /* framework_files_open has reported the whole folder, if the CPU was profiled */
    expect_operators(framework);
    expect_queue(framework);
    expect_memory(framework);
    expect_tracer(framework);
}
