/* What was measured about single operators and tasks. */
#include "common/metrics/define.h"

/* clang-format off */

#define TASK_SERIES SHOW("Physic Stream Id", "stream"), SHOW("Task Id", "task")
#define BY_DEVICE " FROM all_samples ORDER BY device, n"

/* The vendor's two durations of a mission end in a tab, as its points in time do. */
#define TABBED_MICROS(ns) "printf('%.3f\t', ifnull(" ns ", 0) / 1e3)"

/* A JSON array of names and values in turn, which leaves out those that are absent. */
#define JSON_ARG(name, value) " || ifnull(',\"" name "\",' || nullif(json_quote(" value "), 'null'), '')"
#define CCU_ARGS(more) "'[\"Physic Stream Id\",' || json_quote(stream)" JSON_ARG("Task Id", "task") more " || ']'"
/* A mission's id must not collide with an id in the TASK table. */
#define CCU_TABLE(event_name, more_args) \
    TABLES({ \
        .name = "CCU", \
        .columns = "deviceId NUMERIC, globalTaskId NUMERIC, name NUMERIC, startNs NUMERIC, endNs NUMERIC, " \
                   "args NUMERIC", \
        .select = "SELECT device, (1 << 48) | (device << 32) | task, '" event_name "', start_ns," \
                  "  start_ns + duration_ns, " CCU_ARGS(more_args) " FROM samples", \
    })
#define CCU_SLICE(event_name) .name = (event_name), .slice = true, .thread_name = "Communication"

/* The tasks of DPUs have ids of their own too. A kernel and its comm task share one. */
#define DPU_TABLE(more_args) \
    TABLES({ \
        .name = "DPU_TASK", \
        .columns = "dpuDeviceId INTEGER, globalTid NUMERIC, startNs NUMERIC, endNs NUMERIC, globalTaskId NUMERIC, " \
                   "streamId NUMERIC, taskId NUMERIC, opName NUMERIC, args NUMERIC", \
        .select = "SELECT dpu, thread, start_ns, start_ns + duration_ns, (1 << 60) | (dpu << 48) | (stream << 32) | task," \
                  "  stream, task, ifnull(name, 'N/A'), '[\"Thread Id\",' || json_quote(thread)" \
                  JSON_ARG("Physic Stream Id", "stream") JSON_ARG("Task Id", "task") more_args " || ']' FROM samples", \
    })
#define DPU_SLICE .name = "{name}", .slice = true, .thread = "{stream}", .thread_name = "Stream {stream}"
/* The args of a DPU's comm task, before and after its bandwidth. */
#define DPU_COMM_HEAD(ARG) \
    ARG("OP Type", "reduce_op") ARG("AI CPU Device Id", "npu") ARG("AI CPU Task Id", "aicpu_task") \
    ARG("Group Name", "communicator") ARG("Plane Id", "plane") ARG("Notify Id", "notify_id") \
    ARG("Duration Estimated(us)", "estimate") ARG("Rank Size", "rank_size") ARG("Src Rank", "local_rank") \
    ARG("Dst Rank", "remote_rank") ARG("Transport Type", "transport") ARG("Size(Byte)", "size")
#define DPU_COMM_TAIL(ARG) ARG("Data Type", "data_type") ARG("Link Type", "link") ARG("Rdma Type", "rdma_type")
#define AND_SHOW(name, value) , SHOW(name, value)

const struct metric per_task_metrics[] = {
    {
        .name = "fusion_op",
        VALUES("model_name", "model", "name", "original_ops", "input(B)", "output(B)", "weight(B)", "workspace(B)",
               "total(B)"),
        .timing = TIMING_NONE,
        SUMMARIES({
            .name = "fusion_op", .about = "the operators that a model's compiler fused",
            .remedy = "only a compiled model has fused operators; load it while collecting with " LEVEL_1_SWITCHES,
            .columns = "Device_id,Model Name,Model ID,Fusion Op,Original Ops,Memory Input(KB),Memory Output(KB),"
                       "Memory Weight(KB),Memory Workspace(KB),Memory Total(KB)",
            .select = "SELECT device, model_name, model, name, original_ops, " KB("input") ", " KB("output") ", "
                      KB("weight") ", " KB("workspace") ", " KB("total") BY_DEVICE,
        }),
    },
    {
        .name = "static_op_mem",
        VALUES("name", "dynamic_op", "graph", "first_node", "last_node", "size(B)"),
        .timing = TIMING_NONE,
        SUMMARIES({
            .name = "static_op_mem", .about = "memory of the operators of static graphs",
            .remedy = COLLECT_TASK_MEMORY,
            .columns = "Device_id,Op Name,Model Name,Graph ID,Node Index Start,Node Index End,Size(KB)",
            .select = "SELECT device, name, ifnull(dynamic_op, '0'), graph, first_node, last_node, " KB("size")
                      BY_DEVICE,
        }),
    },
    {
        .name = "aicpu",
        VALUES("stream", "task", "name", "compute(us)", "copy(us)", "dispatch(us)", "total(us)"),
        .timing = TIMING_WORK,
        SUMMARIES({
            .name = "aicpu", .about = "the phases of each AI CPU operator",
            .remedy = COLLECT_AI_CPU,
            .columns = "Device_id,Timestamp(us),Node,Compute_time(us),Memcpy_time(us),Task_time(us),"
                       "Dispatch_time(us),Total_time(us),Stream ID,Task ID",
            .select = "SELECT device, instant(start_ns), name, compute, copy, duration_ns / 1e3, dispatch,"
                      "  rounded(total, 3), stream, task" BY_DEVICE,
        }),
    },
    {
        .name = "dp",
        VALUES("action", "source", "queued"),
        .timing = TIMING_NONE,
        SUMMARIES({
            .name = "dp", .about = "events of the data queues",
            .remedy = COLLECT_AI_CPU,
            .columns = "Device_id,Timestamp(us),Action,Source,Cached Buffer Size",
            .select = "SELECT device, instant(start_ns), \"action\", source, queued" BY_DEVICE,
        }),
    },
    {
        .name = "aicpu_mi",
        VALUES("name", "wait_start(us)", "wait_end(us)", "queued"),
        .timing = TIMING_NONE,
        SUMMARIES({
            .name = "aicpu_mi", .about = "how long GetNext waited for data",
            .remedy = COLLECT_AI_CPU,
            .columns = "Device_id,Node Name,Start Time(us),End Time(us),Queue Size",
            .select = "SELECT device, name, wait_start, wait_end, queued" BY_DEVICE,
        }),
    },
    {
        .name = "l2_cache",
        VALUES("stream", "task", "name", "hit_ratio", "victim_ratio"),
        .timing = TIMING_WORK,
        SUMMARIES({
            .name = "l2_cache", .about = "L2 cache hits and victims of each kernel",
            .remedy = "collect with --l2=on",
            .columns = "Device_id,Stream Id,Task Id,Hit Rate,Victim Rate,Op Name",
            .select = "SELECT device, stream, task, hit_ratio, victim_ratio, name" BY_DEVICE,
        }),
    },
    {
        .name = "soc_pmu",
        VALUES("stream", "task", "name", "tlb_hit_ratio", "tlb_miss_ratio"),
        .timing = TIMING_WORK,
        SUMMARIES({
            .name = "soc_pmu", .about = "TLB hits and misses of each kernel",
            .remedy = "collect with --l2=on",
            .columns = "Device_id,Stream Id,Task Id,TLB Hit Rate,TLB Miss Rate,Op Name",
            .select = "SELECT device, stream, task, tlb_hit_ratio, tlb_miss_ratio, name" BY_DEVICE,
        }),
    },
    {
        .name = "page_fault",
        VALUES("stream", "task", "name", "faults"),
        .timing = TIMING_WORK,
        SUMMARIES({
            .name = "page_fault", .about = "page faults of each kernel",
            .columns = "Device Id,Stream Id,Task Id,Page Fault Num,Op Name",
            .select = "SELECT device, stream, task, faults, name" BY_DEVICE,
        }),
    },
    {
        .name = "mc2_turn",
        VALUES("stream", "task", "phase", "turn"),
        .timing = TIMING_WORK,
        .process = "Ascend Hardware",
        TRACKS({.name = "{phase} {turn}", .slice = true, .thread = "{stream}", .thread_name = "Stream {stream}",
                SERIES(TASK_SERIES)}),
    },
    {
        .name = "block",
        VALUES("stream", "task", "name", "batch", "context", "core", "which", "lane"),
        .timing = TIMING_WORK,
        .process = "Block Detail",
        TRACKS({.name = "Stream {stream} {name}", .slice = true, .thread = "{lane}", .thread_name = "{which}",
                SERIES(TASK_SERIES, SHOW("Batch Id", "batch"), SHOW("Subtask Id", "context"),
                       SHOW("Core Id", "core"))}),
    },
    {
        .name = "ccu_mission",
        VALUES("stream", "task", "loop_instruction", "wait_instruction", "rank"),
        .timing = TIMING_WORK,
        SUMMARIES({
            .name = "ccu_mission", .about = "the CCU's loops, and its waits for each rank",
            .remedy = COLLECT_CCU,
            .columns = "Device_id,Stream ID,Task Id,Instruction ID,Instruction Start Time(us),"
                       "Instruction Duration(us),Notify Instruction ID,Notify Rank ID,Notify Duration(us)",
            .select = "SELECT device, stream, task, ifnull(loop_instruction, 0),"
                      "  CASE WHEN rank IS NULL THEN instant(start_ns) END, "
                      TABBED_MICROS("CASE WHEN rank IS NULL THEN duration_ns END") ","
                      "  ifnull(wait_instruction, 0), ifnull(rank, 0), "
                      TABBED_MICROS("CASE WHEN rank NOT NULL THEN duration_ns END") BY_DEVICE,
        }),
    },
    {
        .name = "ccu_loop",
        VALUES("stream", "task", "instruction", "die", "size(B)", "bandwidth(B/s)", "reduce_op", "input_type",
               "output_type"),
        .timing = TIMING_WORK,
        .process = "CCU",
        TRACKS({CCU_SLICE("LoopGroup"),
                SERIES(TASK_SERIES, SHOW("Instruction ID", "instruction"), SHOW("Die Id", "die"),
                       SHOW("Data Size", "size"),
                       {.name = "Bandwidth (MB/s)", .value = "bandwidth", .scale = 1 / MEBIBYTE},
                       SHOW("Reduce Op Type", "reduce_op"), SHOW("Input Data Type", "input_type"),
                       SHOW("Output Data Type", "output_type"))}),
        CCU_TABLE("LoopGroup",
                  JSON_ARG("Instruction ID", "instruction") JSON_ARG("Die Id", "die") JSON_ARG("Data Size", "size")
                  JSON_ARG("Bandwidth (B/s)", "bandwidth") JSON_ARG("Reduce Op Type", "reduce_op")
                  JSON_ARG("Input Data Type", "input_type") JSON_ARG("Output Data Type", "output_type")),
    },
    {
        .name = "ccu_wait",
        VALUES("stream", "task", "instruction", "rank", "die", "mask", "slowest_channel", "channel_delay(ticks)"),
        .timing = TIMING_WORK,
        .process = "CCU",
        TRACKS({CCU_SLICE("Wait"),
                SERIES(TASK_SERIES, SHOW("Notify Instruction ID", "instruction"), SHOW("Notify Rank ID", "rank"),
                       SHOW("Die Id", "die"), SHOW("Mask", "mask"), SHOW("Maximum Delay Channel", "slowest_channel"),
                       SHOW("Maximum Channel Delay", "channel_delay"))}),
        CCU_TABLE("Wait",
                  JSON_ARG("Notify Instruction ID", "instruction") JSON_ARG("Notify Rank ID", "rank")
                  JSON_ARG("Die Id", "die") JSON_ARG("Mask", "mask")
                  JSON_ARG("Maximum Delay Channel", "slowest_channel")
                  JSON_ARG("Maximum Channel Delay", "channel_delay")),
    },
    {
        .name = "fused_part",
        VALUES("task", "accelerator", "task_type", "engine", "mission", "die"),
        .timing = TIMING_WORK,
        .ignores_window = true,
        .process = "Fusion Task",
        TRACKS({.name = "Fusion {engine}", .slice = true, .thread_name = "Fusion Task",
                SERIES(SHOW("Task Id", "task"), SHOW("Acc Id", "accelerator"), SHOW("Task Type", "task_type"),
                       SHOW("Fusion Task Type", "engine"), SHOW("Mission Id", "mission"), SHOW("Ccu Die Id", "die"))}),
    },
    {
        .name = "dpu_task",
        VALUES("dpu", "thread", "stream", "task", "name", "task_type"),
        .process = "DPU", .unit = "dpu",
        TRACKS({DPU_SLICE, SERIES(SHOW("Thread Id", "thread"), TASK_SERIES, SHOW("Task Type", "task_type"))}),
        DPU_TABLE(JSON_ARG("Task Type", "task_type")),
    },
    {
        .name = "dpu_comm_task",
        VALUES("dpu", "thread", "stream", "task", "name", "reduce_op", "npu", "aicpu_task", "communicator", "plane",
               "notify_id", "estimate(us)", "rank_size", "local_rank", "remote_rank", "transport", "size(B)",
               "bandwidth(B/s)", "data_type", "link", "rdma_type"),
        .process = "DPU", .unit = "dpu",
        TRACKS({DPU_SLICE,
                SERIES(SHOW("Thread Id", "thread"), TASK_SERIES DPU_COMM_HEAD(AND_SHOW),
                       {.name = "Bandwidth(GB/s)", .value = "bandwidth", .scale = 1e-9} DPU_COMM_TAIL(AND_SHOW))}),
        DPU_TABLE(DPU_COMM_HEAD(JSON_ARG) JSON_ARG("Bandwidth(B/s)", "bandwidth") DPU_COMM_TAIL(JSON_ARG)),
    },
    {0},
};
/* clang-format on */
