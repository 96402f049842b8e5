/* The pipes and the bus interface of single AI Cores. */
#include "common/metrics/define.h"

/* clang-format off */

#define FLOW_TRACK(tid, track_name, value) \
    {.name = (track_name), .thread = #tid, .thread_name = (track_name), SERIES(SHOW("flow", value))}

/* Only the number of busy cycles is known, so the slice has their length and begins with the period. */
#define CYCLES_TRACK(tid, pipe_name, pipe) \
    {.name = "", .slice = true, .thread = #tid, .thread_name = (pipe_name), \
     .length_ns = &(const struct metric_series){.value = (pipe), .per = "frequency", .scale = 1000}, \
     SERIES(SHOW("cycle_num", pipe), {.name = "ratio", .value = (pipe), .per = "period"})}

const struct metric instruction_metrics[] = {
    {
        .name = "biu_flow",
        VALUES("core_group", "read_latency", "write_latency", "read_traffic", "write_traffic"),
        .process = "Biu Perf", .process_title = "biu_group{core_group}",
        TRACKS(FLOW_TRACK(0, "Latency Read", "read_latency"), FLOW_TRACK(1, "Latency Write", "write_latency"),
               FLOW_TRACK(2, "Bandwidth Read", "read_traffic"), FLOW_TRACK(3, "Bandwidth Write", "write_traffic")),
    },
    {
        .name = "pipe_cycles",
        VALUES("core_group", "core", "core_type", "period(cycles)", "frequency(MHz)", "vector(cycles)",
               "scalar(cycles)", "cube(cycles)", "mte1(cycles)", "mte2(cycles)", "mte3(cycles)"),
        .process = "Biu Perf", .process_title = "{core_type}_core{core}_group{core_group}",
        TRACKS(CYCLES_TRACK(0, "Vector", "vector"), CYCLES_TRACK(1, "Scalar", "scalar"),
               CYCLES_TRACK(2, "Cube", "cube"), CYCLES_TRACK(3, "Mte1", "mte1"), CYCLES_TRACK(4, "Mte2", "mte2"),
               CYCLES_TRACK(5, "Mte3", "mte3")),
    },
    {
        .name = "pipe_busy",
        VALUES("core_group", "core_type", "lane", "block", "pipe", "checkpoint"),
        .timing = TIMING_WORK,
        .ignores_window = true,
        .process = "Biu Perf",
        TRACKS({.name = "{pipe}", .slice = true, .thread = "{lane}", .thread_name = "Group{core_group}-{core_type}",
                SERIES(SHOW("Core Type", "core_type"), SHOW("Block Id", "block"))}),
    },
    {0},
};
/* clang-format on */
