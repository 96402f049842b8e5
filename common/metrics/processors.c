/* The Linux systems of the host and the devices, and a device's processors other than its AI Cores. */
#include "common/metrics/define.h"

/* clang-format off */

#define CPU_SHARE(state) \
    ", rounded(ratio(total(" state ") * 100," \
    " total(user + nice + system + idle + iowait + irq + softirq + steal + guest + guest_nice)), 3)"
#define WHOLE_MEAN(value) ", CAST(avg(" value ") AS INTEGER)"

#define PMU_VALUES VALUES("event", "event_name", "count", "function", "module")
#define PMU_EVENTS(cpu, words) \
    { \
        .name = cpu "_pmu_events", .about = "PMU events of the " words, \
        .remedy = COLLECT_CPU_SAMPLES, \
        .columns = "Device_id,Event,Name,Count", \
        .select = "SELECT device, event, event_name, CAST(total(count) AS INTEGER) " \
                  "FROM all_samples GROUP BY device, event ORDER BY device, 4 DESC, event", \
    }
#define CYCLE_SAMPLES " FROM all_samples WHERE event = '0x11' AND count > 0"
/* Each function's cycles, with their share of the device's. SQLite 3.24 has no window functions. */
#define FUNCTIONS \
    "(SELECT earliest, device, function, module, CAST(cycles AS INTEGER) AS cycles," \
    "   rounded(ratio(cycles * 100, whole), 3) AS share" \
    " FROM (SELECT min(n) AS earliest, device, function, module, total(count) AS cycles" CYCLE_SAMPLES \
    "   GROUP BY device, function, module)" \
    " JOIN (SELECT device, total(count) AS whole" CYCLE_SAMPLES " GROUP BY device) USING (device))"
#define BUSIEST_FIRST " ORDER BY device, cycles DESC, function, module"
#define PERF_METRIC(cpu, words) \
    { \
        .name = (cpu), \
        PMU_VALUES, \
        SUMMARIES(PMU_EVENTS(cpu, words), { \
            .name = cpu "_top_function", .about = "cycles by function on the " words, \
            .remedy = COLLECT_CPU_SAMPLES, \
            .columns = "Device_id,Function,Module,Cycles,Cycles(%)", \
            .select = "SELECT device, function, module, cycles, share FROM " FUNCTIONS BUSIEST_FIRST, \
        }), \
    }

const struct metric processor_metrics[] = {
    {
        .name = "system_cpu",
        VALUES("cpu", "type", "user(ticks)", "nice(ticks)", "system(ticks)", "idle(ticks)", "iowait(ticks)",
               "irq(ticks)", "softirq(ticks)", "steal(ticks)", "guest(ticks)", "guest_nice(ticks)"),
        SUMMARIES({
            .name = "cpu_usage", .about = "how each kind of CPU has spent its time since boot",
            .remedy = "collect with --sys-profiling=on",
            .columns = "Device_id,Cpu Type,User(%),Sys(%),IoWait(%),Irq(%),Soft(%),Idle(%)",
            .select = "SELECT device, type" CPU_SHARE("user") CPU_SHARE("system") CPU_SHARE("iowait")
                      CPU_SHARE("irq") CPU_SHARE("softirq") CPU_SHARE("idle")
                      " FROM all_samples WHERE type NOT NULL GROUP BY device, type ORDER BY device, type",
        }),
    },
    {
        .name = "system_memory",
        VALUES("total(KB)", "free(KB)", "buffers(KB)", "cached(KB)", "shared(KB)", "commit_limit(KB)",
               "committed(KB)", "huge_total(pages)", "huge_free(pages)"),
        SUMMARIES({
            .name = "sys_mem", .about = "mean system memory",
            .remedy = "collect with --sys-profiling=on",
            .columns = "Device_id,Memory Total(kB),Memory Free(kB),Buffers(kB),Cached(kB),Share Memory(kB),"
                       "Commit Limit(kB),Committed AS(kB),Huge Pages Total(pages),Huge Pages Free(pages)",
            .select = "SELECT device" WHOLE_MEAN("total") WHOLE_MEAN("free") WHOLE_MEAN("buffers")
                      WHOLE_MEAN("cached") WHOLE_MEAN("shared") WHOLE_MEAN("commit_limit") WHOLE_MEAN("committed")
                      WHOLE_MEAN("huge_total") WHOLE_MEAN("huge_free")
                      " FROM all_samples GROUP BY device ORDER BY device",
        }),
    },
    {
        .name = "process_cpu",
        VALUES("pid", "name", "process(ticks)", "system(ticks)"),
        SUMMARIES({
            .name = "process_cpu_usage", .about = "each process's share of the CPU time since boot",
            .remedy = "collect with --sys-pid-profiling=on",
            .columns = "Device_id,PID,Name,CPU(%)",
            .select = "SELECT device, pid, name, rounded(avg(ratio(process, system)) * 100, 3) "
                      "FROM all_samples GROUP BY device, pid, name ORDER BY device, 4 DESC, pid, name",
        }),
    },
    {
        .name = "process_memory",
        VALUES("pid", "name", "size(pages)", "resident(pages)", "shared(pages)"),
        SUMMARIES({
            .name = "process_mem", .about = "mean memory of each process",
            .remedy = "collect with --sys-pid-profiling=on",
            .columns = "Device_id,PID,Name,Size(pages),Resident(pages),Shared(pages)",
            .select = "SELECT device, pid, name" WHOLE_MEAN("size") WHOLE_MEAN("resident") WHOLE_MEAN("shared")
                      " FROM all_samples GROUP BY device, pid, name "
                      "ORDER BY device, avg(size + resident + shared) DESC, pid, name",
        }),
    },
    PERF_METRIC("ai_cpu", "AI CPUs"),
    PERF_METRIC("ctrl_cpu", "control CPUs"),
    {
        .name = "ts_cpu",
        PMU_VALUES,
        SUMMARIES(PMU_EVENTS("ts_cpu", "task scheduler's CPU"), {
            .name = "ts_cpu_top_function", .about = "the five busiest addresses of the task scheduler's CPU",
            .remedy = COLLECT_CPU_SAMPLES,
            .columns = "Device_id,Function,Cycles,Cycles(%)",
            .select = "SELECT device, function, cycles, share FROM " FUNCTIONS " WHERE earliest IN ("
                      "  SELECT n FROM (SELECT DISTINCT device AS this FROM all_samples) CROSS JOIN all_samples"
                      "  ON n IN (SELECT min(n)" CYCLE_SAMPLES " AND device = this GROUP BY function, module"
                      "    ORDER BY total(count) DESC, function, module LIMIT 5))" BUSIEST_FIRST,
        }),
    },
    {
        .name = "dvpp",
        VALUES("dvpp", "type", "engine", "all_time(us)", "all_frames", "all_utilization(%)",
               "time(us)", "frames", "utilization(%)"),
        SUMMARIES({
            .name = "dvpp", .about = "time and frames of each media engine",
            .remedy = "collect with --dvpp-profiling=on",
            .columns = "Device_id,Dvpp Id,Engine Type,Engine ID,All Time(us),All Frame,All Utilization(%)",
            .select = "SELECT device, dvpp, type, engine, busy, done, all_utilization FROM ("
                      "  SELECT min(n) AS earliest, max(n) AS latest, max(all_time) - min(all_time) AS busy,"
                      "    max(all_frames) - min(all_frames) AS done"
                      "  FROM all_samples GROUP BY device, dvpp, type, engine) "
                      "JOIN all_samples ON n = latest ORDER BY device, earliest",
        }),
    },
    {0},
};
/* clang-format on */
