/* The profiled process on the host. */
#include "common/metrics/define.h"

/* clang-format off */

/* The recommended capacity: the 98th percentile of the positive values would take 80% of it. */
#define POSITIVE(value) " FROM all_samples WHERE " value " > 0"
#define RECOMMENDED(value) \
    "ratio((SELECT " value POSITIVE(value) " ORDER BY 1 LIMIT 1" \
    " OFFSET (SELECT (98 * (count(*) - 1) + 99) / 100" POSITIVE(value) ")), 0.8)"

const struct metric host_metrics[] = {
    {
        .name = "host_cpu",
        VALUES("cpu", "usage(%)", "cpus"),
        .process = "CPU Usage",
        TRACKS(COUNTER("CPU {cpu}", "Usage(%)", "usage")),
        SUMMARIES({
            .name = "host_cpu_usage", .about = "how many of the host's CPUs the process used",
            .remedy = "collect with --host-sys=cpu",
            .columns = "Device_id,Total Cpu Numbers,Occupied Cpu Numbers,Recommend Cpu Numbers",
            .select = "SELECT 'host', max(cpus), count(DISTINCT cpu), count(DISTINCT CASE WHEN usage > 0 THEN cpu END) "
                      "FROM all_samples",
        }),
        TABLES({
            .name = "CPU_USAGE",
            .columns = "timestampNs NUMERIC, cpuId NUMERIC, usage NUMERIC",
            .select = "SELECT start_ns, cpu, usage FROM samples",
        }),
    },
    {
        .name = "host_cpu_mean",
        VALUES("usage(%)"),
        .process = "CPU Usage",
        TRACKS(COUNTER("CPU Avg", "Usage(%)", "usage")),
    },
    {
        .name = "host_memory",
        VALUES("usage(%)", "installed(KB)"),
        .process = "Memory Usage",
        TRACKS(COUNTER("Memory Usage", "Usage(%)", "usage")),
        SUMMARIES({
            .name = "host_mem_usage", .about = "peak host memory of the process",
            .remedy = "collect with --host-sys=mem",
            .columns = "Device_id,Total Memory(KB),Peak Used Memory(KB),Recommend Memory(KB)",
            .select = "SELECT 'host', max(installed), rounded(ratio(max(usage) * max(installed), 100), 3),"
                      "  rounded(" RECOMMENDED("usage") " * max(installed) / 100, 3) FROM all_samples",
        }),
        TABLES({
            .name = "HOST_MEM_USAGE",
            .columns = "timestampNs NUMERIC, usage NUMERIC",
            .select = "SELECT start_ns, usage FROM samples",
        }),
    },
    {
        .name = "host_network",
        VALUES("usage(%)", "speed(B/s)", "capacity(B/s)"),
        .process = "Network Usage",
        TRACKS(COUNTER("Network Usage", "Usage(%)", "usage")),
        SUMMARIES({
            .name = "host_network_usage", .about = "peak traffic of the host's network cards",
            .remedy = "collect with --host-sys=network",
            .columns = "Device_id,Netcard Speed(KB/s),Peak Used Speed(KB/s),Recommend Speed(KB/s)",
            .select = "SELECT 'host', " KB("max(capacity)") ", " KB("max(speed)") ", " KB(RECOMMENDED("speed"))
                      " FROM all_samples",
        }),
        TABLES({
            .name = "HOST_NETWORK_USAGE",
            .columns = "timestampNs NUMERIC, usage NUMERIC, speed NUMERIC",
            .select = "SELECT start_ns, usage, speed FROM samples",
        }),
    },
    {
        .name = "host_disk",
        VALUES("read(B/s)", "write(B/s)", "usage(%)"),
        .process = "Disk Usage",
        TRACKS(COUNTER("Disk Usage", "Usage(%)", "usage")),
        SUMMARIES({
            .name = "host_disk_usage", .about = "peak disk traffic of the process",
            .remedy = "collect with --host-sys=disk",
            .columns = "Device_id,Peak Disk Read(KB/s),Recommend Disk Read(KB/s),"
                       "Peak Disk Write(KB/s),Recommend Disk Write(KB/s)",
            .select = "SELECT 'host', " KB("max(read)") ", " KB(RECOMMENDED("read")) ", "
                      KB("max(write)") ", " KB(RECOMMENDED("write")) " FROM all_samples",
        }),
        TABLES({
            .name = "HOST_DISK_USAGE",
            .columns = "timestampNs NUMERIC, readRate NUMERIC, writeRate NUMERIC, usage NUMERIC",
            .select = "SELECT start_ns, read, write, usage FROM samples",
        }),
    },
    {
        .name = "os_call",
        VALUES("name", "pid", "thread"),
        .process = "OS Runtime API",
        TRACKS({.name = "{name}", .slice = true, .thread = "{thread}", .thread_name = "Thread {thread}"}),
        SUMMARIES({
            .name = "os_runtime_statistic", .about = "system and pthread calls by thread and name",
            .remedy = "collect with --host-sys=osrt",
            /* Time(%) is a fraction despite its name: that is how its readers take it. */
            .columns = "Device_id,Process ID,Thread ID,Name,Time(%),Time(us),Count,Avg(us),Max(us),Min(us)",
            .select = "SELECT 'host', pid, thread, name,"
                      "  ratio(total(duration_ns), (SELECT total(duration_ns) FROM all_samples)),"
                      "  total(duration_ns) / 1e3, count(*), avg(duration_ns) / 1e3,"
                      "  max(duration_ns) / 1e3, min(duration_ns) / 1e3 "
                      "FROM all_samples GROUP BY pid, thread, name ORDER BY 6 DESC, pid, thread, name",
        }),
        TABLES({
            .name = "OSRT_API",
            .columns = "name NUMERIC, globalTid NUMERIC, startNs NUMERIC, endNs NUMERIC",
            .select = "SELECT name, pid << 32 | thread, start_ns, start_ns + duration_ns FROM samples",
        }),
    },
    {0},
};
/* clang-format on */
