#include "tools/prof-report/sections/metrics.h"

enum { ROW_LIMIT = 16 };

/* clang-format off */
#define ALL "SELECT row FROM output"
#define WHERE(heading, value) ALL " WHERE " CELL(heading) " = '" value "'"
#define GREATEST(heading) ALL " ORDER BY " CELL(heading) " DESC, place"
/* For a report with a row for each sample: the row with the greatest value, for each device and key. */
#define PEAKS(key, heading) \
    "SELECT row, max(" CELL(heading) ") AS peak FROM output GROUP BY device, " CELL(key) \
    " HAVING peak > 0 ORDER BY peak DESC, place"
/* For one with a row for each run of a kernel: the mean for each name. */
#define MEANS(heading) \
    "SELECT json_object('Op Name', " CELL("Op Name") ", 'Runs', count(*), 'Mean(%)', 100 * avg(" CELL(heading) ")) " \
    "FROM output WHERE " IS_NUMBER(heading) " GROUP BY " CELL("Op Name") " ORDER BY count(*) DESC, min(place)"
/* For one whose columns depend on the counters that were collected: a row for each column. */
#define COUNTERS \
    "SELECT json_object('Counter', key, 'Device', device, 'Mean', value) FROM output, json_each(row) " \
    "WHERE " CELL("Core ID") " = 'Average' AND type IN ('integer', 'real') AND key != 'Device_id'"

#define PORTS "Device,funcId=Function,Rx Bandwidth efficiency(%)=Receive load,Tx Bandwidth efficiency(%)=Send load," \
    "rxError rate(%)=Receive errors,txError rate(%)=Send errors,rxDropped rate(%)=Dropped on receipt," \
    "txDropped rate(%)=Dropped on sending"
#define FUNCTIONS "Function,Device,Module,Cycles(%)"

/* The reports of prof-summary that the page shows, and which of their rows. */
static const struct shown_metric {
    const char *report, *title, *query, *columns;
} shown_metrics[] = {
    {"hbm", "Mean bandwidth of the HBM stacks", ALL, "Device,Metric=Stack,Read(MB/s),Write(MB/s)"},
    {"ddr", "Mean bandwidth of DDR", ALL, "Device,Read(MB/s),Write(MB/s)"},
    {"llc_read_write", "The last-level cache", WHERE("Task", "Average"), "Device,Mode,Hit Rate(%),Throughput(MB/s)"},
    {"l2_cache", "L2 cache hits", MEANS("Hit Rate"), "Op Name=Kernel,Runs,Mean(%)=Mean hit rate"},
    {"l2_cache", "L2 cache victims", MEANS("Victim Rate"), "Op Name=Kernel,Runs,Mean(%)=Mean victim rate"},
    {"soc_pmu", "TLB misses", MEANS("TLB Miss Rate"), "Op Name=Kernel,Runs,Mean(%)=Mean miss rate"},
    {"page_fault", "Page faults", PEAKS("Op Name", "Page Fault Num"), "Op Name=Kernel,Page Fault Num=Most in one run"},
    {"npu_module_mem", "Device memory by the software that reserved it, where APP is the program's own code", PEAKS("Component", "Total Reserved(KB)"),
     "Component,Device,Total Reserved(KB)=Peak reserved"},
    {"ai_core_utilization", "Sampled counters of the cube cores", COUNTERS, "Counter,Device,Mean"},
    {"ai_vector_core_utilization", "Sampled counters of the vector cores", COUNTERS, "Counter,Device,Mean"},
    {"pcie", "PCIe", ALL, "Device,Mode=Measure,Min,Avg=Mean,Max"},
    {"hccs", "HCCS", ALL, "Device,Mode=Direction,Min,Average=Mean,Max"},
    {"ub", "UB ports, when they sent most", PEAKS("PortId", "UBTxPortBandWidth(MB/s)"),
     "Device,PortId=Port,UBTxPortBandWidth(MB/s)=Sent MB/s,UBRxPortBandWidth(MB/s)=Received MB/s"},
    {"ccu_channel", "CCU channels", PEAKS("Channel Id", "Max Bandwidth(MB/s)"),
     "Device,Channel Id=Channel,Max Bandwidth(MB/s)=Peak MB/s"},
    {"nic", "The network card", ALL, PORTS},
    {"roce", "RoCE", ALL, PORTS},
    {"dvpp", "Media engines", ALL, "Device,Engine Type,Engine ID,All Time(us)=Time,All Frame=Frames,All Utilization(%)=Busy"},
    {"host_cpu_usage", "The host's CPUs", ALL, "Device=Where,Total Cpu Numbers=CPUs,Occupied Cpu Numbers=Used by the process"},
    {"host_mem_usage", "The host's memory", ALL, "Device=Where,Total Memory(KB)=Total,Peak Used Memory(KB)=Peak of the process"},
    {"host_network_usage", "The host's network", ALL,
     "Device=Where,Netcard Speed(KB/s)=Capacity in KB/s,Peak Used Speed(KB/s)=Peak in KB/s"},
    {"host_disk_usage", "The host's disks", ALL, "Device=Where,Peak Disk Read(KB/s),Peak Disk Write(KB/s)"},
    {"os_runtime_statistic", "System and thread calls", GREATEST("Time(us)"),
     "Name=Call,Thread ID=Thread,Time(us),Count,Max(us)=Longest"},
    {"cpu_usage", "CPU time since boot", ALL, "Device=Where,Cpu Type=CPUs,User(%),Sys(%)=System,IoWait(%)=I/O wait,Idle(%)"},
    {"sys_mem", "Mean system memory", ALL, "Device=Where,Memory Total(kB)=Total,Memory Free(kB)=Free,Cached(kB)"},
    {"process_cpu_usage", "CPU time of processes since boot", GREATEST("CPU(%)"), "Name=Process,Device=Where,PID,CPU(%)"},
    {"ai_cpu_top_function", "The busiest functions on the AI CPUs", ALL, FUNCTIONS},
    {"ctrl_cpu_top_function", "The busiest functions on the control CPUs", ALL, FUNCTIONS},
};
/* clang-format on */

void write_metrics(struct page *page)
{
    bool has_begun = false;
    for (const struct shown_metric *metric = shown_metrics; metric != shown_metrics + COUNT_OF(shown_metrics);
         metric++) {
        if (!survey_has_samples(page->survey, metric->report))
            continue;
        struct filter_table table = ask_featured(page, format_label("prof-summary %s", metric->report).text);
        struct text *query = text_format(&page->filters.arena, "%s LIMIT %d", metric->query, ROW_LIMIT + 1);
        struct rows rows = select_rows(&page->filters, &table, query->bytes, NULL);
        if (!rows.count)
            continue;
        if (!has_begun) {
            begin_section(page, "System metrics");
            name_featured(page);
            has_begun = true;
        }
        html_element(page->out, "h3", "%s", metric->title);
        html_table(page->out, (struct rows){rows.items, MIN(rows.count, ROW_LIMIT)}, metric->columns);
        if (rows.count > ROW_LIMIT)
            html_element(page->out, "p class=note", "These are the first %d rows.", ROW_LIMIT);
    }
}
