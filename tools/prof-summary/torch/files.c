#include "tools/prof-summary/torch/files.h"

#include "common/select/omissions.h"

static bool always(const struct framework *framework)
{
    (void)framework;
    return true;
}

static bool from_level_0(const struct framework *framework)
{
    return framework->level != PROFILER_LEVEL_NONE;
}

static bool from_level_1(const struct framework *framework)
{
    return framework->level == PROFILER_LEVEL_1 || framework->level == PROFILER_LEVEL_2;
}

static bool at_level_2(const struct framework *framework)
{
    return framework->level == PROFILER_LEVEL_2;
}

static bool with_l2_cache(const struct framework *framework)
{
    return framework->l2_cache;
}

static bool with_sys_io(const struct framework *framework)
{
    return framework->sys_io;
}

static bool with_sys_interconnection(const struct framework *framework)
{
    return framework->sys_interconnection;
}

const struct torch_file torch_files[] = {
    {"operator_details", "operator_details", always},
    {"operator_memory", "torch_operator_memory", always},
    {"memory_record", "torch_memory_record", always},
    {"kernel_details", "kernel_details", from_level_0},
    {"step_trace_time", "step_trace_time", from_level_0},
    {"task_time", "task_time", from_level_0},
    {"npu_module_mem", "torch_module_mem", from_level_0},
    {"op_statistic", "op_statistic", from_level_1},
    {"api_statistic", "api_statistic", from_level_1},
    {"data_preprocess", "aicpu", at_level_2},
    {"l2_cache", "l2_cache", with_l2_cache},
    {"soc_pmu", "soc_pmu", with_l2_cache},
    {"nic", "nic", with_sys_io},
    {"roce", "roce", with_sys_io},
    {"pcie", "pcie", with_sys_interconnection},
    {"hccs", "hccs", with_sys_interconnection},
    {0},
};

bool torch_file_is_wanted(const struct torch_file *file, const struct prologue *prologue)
{
    if (!prologue->frameworks.count)
        die("%s: --torch needs PyTorch's records; decode the *_ascend_pt directory, not the PROF_* in it",
            capture_label(&prologue->capture));
    return file->is_wanted(&prologue->frameworks.items[0]);
}
