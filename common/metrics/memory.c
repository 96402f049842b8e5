/* The device's memory system. */
#include "common/metrics/define.h"

/* clang-format off */
#define MEMORY_TRACK(kind, bytes) \
    {.name = "{user}/" kind, SERIES({.name = "KB", .value = (bytes), .scale = 1.0 / 1024})}
#define PEAK_TRACK(value) {.name = (value), .merged = true, SERIES(SHOW("value", value))}
#define QOS_TABLE(die) \
    TABLES({ \
        .name = "QOS", \
        .columns = "deviceId INTEGER, eventName NUMERIC, bandwidth NUMERIC, timestampNs NUMERIC, dieId NUMERIC", \
        .select = "SELECT device, 'QoS ' || traffic, " BYTES("bandwidth") ", start_ns, " die " FROM samples", \
    })

const struct metric memory_metrics[] = {
    {
        .name = "hbm",
        VALUES("stack", "direction", "bandwidth(MB/s)", "transfers"),
        .process = "HBM",
        TRACKS(COUNTER("HBM {stack}/{Direction}", "{Direction}(MB/s)", "bandwidth")),
        SUMMARIES({
            .name = "hbm", .about = "mean bandwidth of each HBM stack",
            .remedy = COLLECT_MEMORY_SAMPLES,
            .columns = "Device_id,Metric,Read(MB/s),Write(MB/s)",
            .select = "WITH stacks AS ("
                      "  SELECT device, stack,"
                      "    ifnull(avg(CASE direction WHEN 'read' THEN bandwidth END), 0) AS read,"
                      "    ifnull(avg(CASE direction WHEN 'write' THEN bandwidth END), 0) AS write"
                      "  FROM all_samples GROUP BY device, stack) "
                      "SELECT device, ifnull(stack, 'Average'), rounded(read, 3), rounded(write, 3) FROM ("
                      "  SELECT * FROM stacks UNION ALL"
                      "  SELECT device, NULL, avg(read), avg(write) FROM stacks GROUP BY device) "
                      "ORDER BY device, stack",
        }),
        TABLES({
            .name = "HBM",
            .columns = "deviceId INTEGER, timestampNs INTEGER, bandwidth NUMERIC, hbmId INTEGER, type INTEGER",
            .select = "SELECT device, start_ns, " BYTES("bandwidth") ", stack, direction FROM samples",
        }),
    },
    {
        .name = "ddr",
        VALUES("read(MB/s)", "write(MB/s)"),
        .process = "DDR",
        TRACKS(COUNTER("DDR/Read", "Read(MB/s)", "read"), COUNTER("DDR/Write", "Write(MB/s)", "write")),
        SUMMARIES({
            .name = "ddr", .about = "mean DDR bandwidth",
            .remedy = COLLECT_MEMORY_SAMPLES,
            .columns = "Device_id,Metric,Read(MB/s),Write(MB/s)",
            .select = "SELECT device, 'Average', rounded(avg(read), 3), rounded(avg(write), 3) "
                      "FROM all_samples GROUP BY device ORDER BY device",
        }),
        TABLES({
            .name = "DDR",
            .columns = "deviceId INTEGER, timestampNs INTEGER, read NUMERIC, write NUMERIC",
            .select = "SELECT device, start_ns, " BYTES("read") ", " BYTES("write") " FROM samples",
        }),
    },
    {
        .name = "llc",
        VALUES("slice", "mode", "hit_ratio", "throughput(MB/s)"),
        .process = "LLC",
        /* The series is a fraction despite its name: that is how its readers take it. */
        TRACKS(COUNTER("LLC {slice} {Mode}/Hit Rate", "Hit Rate(%)", "hit_ratio"),
               COUNTER("LLC {slice} {Mode}/Throughput", "Throughput(MB/s)", "throughput")),
        SUMMARIES({
            .name = "llc_read_write", .about = "hit rate and throughput of the last-level cache",
            .remedy = COLLECT_MEMORY_SAMPLES,
            .columns = "Device_id,Mode,Task,Hit Rate(%),Throughput(MB/s)",
            .select = "WITH slices AS ("
                      "  SELECT device, mode, slice, avg(hit_ratio) AS hits, avg(throughput) AS rate"
                      "  FROM all_samples GROUP BY device, mode, slice) "
                      "SELECT device, mode, ifnull(slice, 'Average'), rounded(hits * 100, 3), rounded(rate, 3) "
                      "FROM (SELECT * FROM slices UNION ALL"
                      "  SELECT device, mode, NULL, avg(hits), avg(rate) FROM slices GROUP BY device, mode) "
                      "ORDER BY device, mode, slice",
        }),
        TABLES({
            .name = "LLC",
            .columns = "deviceId INTEGER, llcId INTEGER, timestampNs INTEGER, hitRate REAL, "
                       "throughput INTEGER, mode INTEGER",
            .select = "SELECT device, slice, start_ns, rounded(hit_ratio * 100, 1), " BYTES("throughput") ", mode "
                      "FROM samples",
        }),
    },
    {
        .name = "npu_mem",
        VALUES("user", "ddr(B)", "hbm(B)", "memory(B)"),
        .process = "NPU MEM",
        TRACKS(MEMORY_TRACK("DDR", "ddr"), MEMORY_TRACK("HBM", "hbm"), MEMORY_TRACK("Memory", "memory")),
        SUMMARIES({
            .name = "npu_mem", .about = "device memory in use, over time",
            .remedy = COLLECT_MEMORY_SAMPLES,
            .columns = "Device_id,event,ddr(KB),hbm(KB),memory(KB),timestamp(us)",
            .select = "SELECT device, user, " KB("ddr") ", " KB("hbm") ", " KB("memory") ", instant(start_ns) "
                      "FROM samples ORDER BY device, user, n",
        }),
        TABLES({
            .name = "NPU_MEM",
            .columns = "type INTEGER, ddr NUMERIC, hbm NUMERIC, timestampNs INTEGER, deviceId INTEGER",
            .select = "SELECT lower(user), ddr, hbm, start_ns, device FROM samples",
        }),
    },
    {
        .name = "npu_module_mem",
        VALUES("module", "component", "reserved(B)"),
        SUMMARIES({
            .name = "npu_module_mem", .about = "device memory reserved by each component, over time",
            .remedy = COLLECT_MEMORY_SAMPLES,
            .columns = "Device_id,Component,Timestamp(us),Total Reserved(KB),Device",
            .select = "SELECT device, component, instant(start_ns), ifnull(reserved / 1024.0, -1), 'NPU:' || device "
                      "FROM samples ORDER BY device, module, n",
        }),
        TABLES({
            .name = "NPU_MODULE_MEM",
            .columns = "moduleId INTEGER, timestampNs INTEGER, totalReserved NUMERIC, deviceId INTEGER",
            .select = "SELECT module, start_ns, ifnull(reserved, -1), device FROM samples",
        }),
    },
    {
        .name = "qos",
        VALUES("traffic", "bandwidth(MB/s)"),
        .process = "QoS",
        TRACKS(COUNTER("QoS {traffic}", "value", "bandwidth")),
        QOS_TABLE("-1"),
    },
    {
        .name = "die_qos",
        VALUES("die", "traffic", "bandwidth(MB/s)"),
        .process = "QoS",
        TRACKS({.name = "QoS {traffic}", .merged = true, SERIES(SHOW("die {die}", "bandwidth"))}),
        QOS_TABLE("die"),
    },
    {
        .name = "acc_pmu",
        VALUES("accelerator", "read_bandwidth", "write_bandwidth", "read_ost", "write_ost"),
        .process = "Acc PMU",
        TRACKS(PEAK_TRACK("read_bandwidth"), PEAK_TRACK("read_ost"),
               PEAK_TRACK("write_bandwidth"), PEAK_TRACK("write_ost")),
        TABLES({
            .name = "ACC_PMU",
            .columns = "accId INTEGER, readBwLevel INTEGER, writeBwLevel INTEGER, readOstLevel INTEGER, "
                       "writeOstLevel INTEGER, timestampNs NUMERIC, deviceId INTEGER",
            .select = "SELECT accelerator, read_bandwidth, write_bandwidth, read_ost, write_ost, start_ns, device "
                      "FROM samples",
        }),
    },
    {
        .name = "stars_soc",
        VALUES("l2_buffer_level", "mata_level"),
        .process = "Stars Soc Info",
        TRACKS(COUNTER("L2 Buffer Bw Level", "L2 Buffer Bw Level", "l2_buffer_level"),
               COUNTER("Mata Bw Level", "Mata Bw Level", "mata_level")),
        TABLES({
            .name = "SOC_BANDWIDTH_LEVEL",
            .columns = "l2BufferBwLevel INTEGER, mataBwLevel INTEGER, timestampNs NUMERIC, deviceId INTEGER",
            .select = "SELECT l2_buffer_level, mata_level, start_ns, device FROM samples",
        }),
    },
    {0},
};
/* clang-format on */
