#include "tools/prof-summary/empty_reports.h"

#include <stdlib.h>
#include <string.h>

#include "common/base/alloc.h"

#define TASKS "--task-time=l0 or --task-time=l1"
#define LEVEL_1 "--task-time=l1 (torch_npu: ProfilerLevel.Level1)"
#define TORCH_DIRECTORY ", and decode the *_ascend_pt directory, not the PROF_* in it"

/* Each report stands between commas. One that depends on --by is written NAME=KEY, which is tried first. */
static const struct remedy {
    const char *reports, *advice;
} remedies[] = {
    {",overview,activity,top,stacks,op_summary,task_time,kernel_details,step_trace_time,",
     "collect with " TASKS},
    {",gaps,", "a gap lies between two kernels; if there are none, collect with " TASKS},
    {",overview=step,",
     "it needs tasks and steps; find steps with prof-iter --auto or --every, or collect with a schedule in "
     "torch_npu"},
    {",top=operator,", "collect with torch_npu and ProfilerActivity.CPU and .NPU" TORCH_DIRECTORY},
    {",top=module,", "collect with torch_npu and with_stack=True or with_modules=True" TORCH_DIRECTORY},
    {",operator_details,", "collect with torch_npu and ProfilerActivity.CPU" TORCH_DIRECTORY},
    {",torch_operator_memory,torch_memory_record,torch_module_mem,",
     "collect with torch_npu and profile_memory=True" TORCH_DIRECTORY},
    {",top=host,api_statistic,", "collect with --ascendcl=on or --runtime-api=on"},
    {",op_statistic,", "collect with " LEVEL_1},
    {",bound,", "collect with " PIPE_SWITCHES},
    {",communication_statistic,", "if the program runs collectives, collect with " LEVEL_1},
    {",step_trace,", "only graphs and step marks have iterations; collect them with " TASKS
                     ", or find steps with prof-iter --auto"},
    {",msprof_tx,", "call mstx in the program, and collect with --msproftx=on"},
    {",memory_record,operator_memory,static_op_mem,", "collect with --task-memory=on"},
    {",peak_memory,", "collect with --task-memory=on (torch_npu: profile_memory=True)"},
    {",memory_over_time,",
     "collect with --task-memory=on or --sys-hardware-mem=on (torch_npu: profile_memory=True)"},
    {",ai_core_utilization,ai_vector_core_utilization,", "collect with --ai-core=on --aic-mode=sample-based"},
    {",hbm,ddr,llc_read_write,npu_mem,npu_module_mem,", "collect with --sys-hardware-mem=on"},
    {",pcie,hccs,ub,", "collect with --sys-interconnection-profiling=on"},
    {",nic,roce,", "collect with --sys-io-profiling=on"},
    {",host_cpu_usage,", "collect with --host-sys=cpu"},
    {",host_mem_usage,", "collect with --host-sys=mem"},
    {",host_network_usage,", "collect with --host-sys=network"},
    {",host_disk_usage,", "collect with --host-sys=disk"},
    {",os_runtime_statistic,", "collect with --host-sys=osrt"},
    {",cpu_usage,sys_mem,", "collect with --sys-profiling=on"},
    {",process_cpu_usage,process_mem,", "collect with --sys-pid-profiling=on"},
    {",ai_cpu_pmu_events,ai_cpu_top_function,ctrl_cpu_pmu_events,ctrl_cpu_top_function,ts_cpu_pmu_events,"
     "ts_cpu_top_function,",
     "collect with --sys-cpu-profiling=on"},
    {",dvpp,", "collect with --dvpp-profiling=on"},
    {",aicpu,dp,aicpu_mi,", "collect with --aicpu=on"},
    {",l2_cache,soc_pmu,", "collect with --l2=on"},
    {",fusion_op,", "only a compiled model has fused operators; load it while collecting with " LEVEL_1},
    {",ccu_mission,ccu_channel,", "only platforms 15 and 16 have a CCU; collect there with " LEVEL_1},
};

/* Frees `entry`. */
static const char *advice_for(char *entry)
{
    const char *advice = NULL;
    for (size_t i = 0; i < COUNT_OF(remedies) && !advice; i++)
        if (strstr(remedies[i].reports, entry))
            advice = remedies[i].advice;
    free(entry);
    return advice;
}

void explain_empty_report(const char *name, const char *key)
{
    const char *advice = key ? advice_for(xasprintf(",%s=%s,", name, key)) : NULL;
    if (!advice)
        advice = advice_for(xasprintf(",%s,", name));
    warning("%s has no rows: %s", name, advice ? advice : "health tells what the capture holds");
}
