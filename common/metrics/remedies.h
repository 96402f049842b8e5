/* What to collect so that a table has rows, in the words that several reports and health's advice share. */
#ifndef COMMON_METRICS_REMEDIES_H
#define COMMON_METRICS_REMEDIES_H

#define TASK_SWITCHES "--task-time=l0 or --task-time=l1"
#define LEVEL_1_SWITCHES "--task-time=l1 (torch_npu: ProfilerLevel.Level1)"

#define COLLECT_TASKS "collect with " TASK_SWITCHES
#define COLLECT_LEVEL_1 "collect with " LEVEL_1_SWITCHES
#define COLLECT_CALLS "collect with --ascendcl=on or --runtime-api=on"
#define COLLECT_MARKS "call mstx in the program, and collect with --msproftx=on"
#define COLLECT_TASK_MEMORY "collect with --task-memory=on"
#define COLLECT_MEMORY_SAMPLES "collect with --sys-hardware-mem=on"
#define COLLECT_INTERCONNECTION "collect with --sys-interconnection-profiling=on"
#define COLLECT_CPU_SAMPLES "collect with --sys-cpu-profiling=on"
#define COLLECT_CCU "only platforms 15 and 16 have a CCU; collect there with " LEVEL_1_SWITCHES
#define COLLECT_AI_CPU "collect with --aicpu=on"

/* `settings` are those of torch_npu's profiler. */
#define COLLECT_TORCH(settings)                                                                              \
    "collect with torch_npu and " settings ", and decode the *_ascend_pt directory, not the PROF_* in it"

#endif
