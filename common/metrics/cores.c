/* The AI Cores: their clock, their supply and their sampled counters. */
#include "common/metrics/define.h"

/* clang-format off */

#define FREQUENCY_TABLE(die) \
    TABLES({ \
        .name = "AICORE_FREQ", \
        .columns = "deviceId INTEGER, timestampNs NUMERIC, freq INTEGER, dieId NUMERIC", \
        .select = "SELECT device, start_ns, frequency, " die " FROM samples", \
    })

#define VOLTAGE_METRIC(metric_name, track_name) \
    {.name = (metric_name), VALUES("voltage(mV)"), .timing = TIMING_LEVEL, .process = "Voltage Info", \
     TRACKS(COUNTER(track_name, "mV", "voltage"))}

/*
 * A core's sample ends with what its counters measure. NAME is a count. A quotient comes as NAME:dividend and
 * NAME:divisor, so that it can be taken over the sums of any set of samples.
 */
#define CORE_VALUES VALUES("core", "cycles", "frequency(MHz)", "utilization(%)"), .open_ended = true
#define TOTAL_OF(part) "total(CASE WHEN name LIKE '%:" part "' THEN total END)"
#define WITH_MEASURES \
    "WITH measures AS (" \
    "  SELECT device, unit AS core, replace(replace(name, ':dividend', ''), ':divisor', '') AS measure," \
    "    min(position) AS position," \
    "    CASE count(*) WHEN 1 THEN total ELSE ratio(" TOTAL_OF("dividend") ", " TOTAL_OF("divisor") ") END AS value" \
    "  FROM counter_totals GROUP BY 1, 2, 3)"
#define MEASURE(name) "max(CASE measure WHEN '" name "' THEN value END)"

#define CORE_SUMMARY(summary_name, kind) \
    SUMMARIES({ \
        .name = (summary_name), .about = "sampled counters of each " kind " core", \
        .remedy = "collect with --ai-core=on --aic-mode=sample-based", \
        .columns = "Device_id,Core ID", .pivot = true, \
        .select = WITH_MEASURES ", cells AS (" \
                  "  SELECT * FROM measures UNION ALL" \
                  "  SELECT device, NULL, measure, min(position), avg(value) FROM measures GROUP BY device, measure) " \
                  "SELECT device, ifnull('Core' || core, 'Average'), measure, rounded(value, 3) FROM (" \
                  "  SELECT * FROM cells UNION ALL" \
                  "  SELECT device, core, 'memory_bound', max(position) + 1, ratio(" MEASURE("mte2_ratio") "," \
                  "    max(" MEASURE("vec_ratio") ", " MEASURE("mac_ratio") "))" \
                  "  FROM cells GROUP BY device, core" \
                  "  HAVING total(measure IN ('mte2_ratio', 'vec_ratio', 'mac_ratio')) = 3) " \
                  "ORDER BY device, core IS NULL, core, position", \
    })

#define CORE_TABLES(type) \
    TABLES({ \
        .name = "SAMPLE_PMU_TIMELINE", \
        .columns = "deviceId INTEGER, timestampNs INTEGER, totalCycle INTEGER, usage NUMERIC, freq NUMERIC, " \
                   "coreId INTEGER, coreType INTEGER", \
        .select = "SELECT device, start_ns, cycles, ifnull(utilization, 0), frequency, core, '" type "' FROM samples", \
    }, { \
        .name = "SAMPLE_PMU_SUMMARY", \
        .columns = "deviceId INTEGER, metric INTEGER, value NUMERIC, coreId INTEGER, coreType INTEGER", \
        .select = WITH_MEASURES \
                  "SELECT device, 'total_time', ratio(total(cycles) * 1000, max(frequency)), core, '" type "'" \
                  "  FROM all_samples GROUP BY device, core UNION ALL " \
                  "SELECT device, measure, value, core, '" type "' FROM measures", \
    })

#define UTILIZATION_TRACK(track_name) \
    TRACKS({.name = (track_name), \
            SERIES({.name = "Utilization(%)", .value = "utilization", .decimals = 6, .quoted = true})})

const struct metric core_metrics[] = {
    {
        .name = "core_frequency",
        VALUES("frequency(MHz)"),
        .timing = TIMING_LEVEL,
        .process = "AI Core Freq",
        TRACKS(COUNTER("AI Core Freq", "MHz", "frequency")),
        FREQUENCY_TABLE("-1"),
    },
    {
        .name = "die_frequency",
        VALUES("die", "frequency(MHz)"),
        .ignores_window = true,
        .process = "AI Core Freq",
        TRACKS(COUNTER("AI Core Freq Die {die}", "MHz", "frequency")),
        FREQUENCY_TABLE("die"),
    },
    VOLTAGE_METRIC("core_voltage", "Aicore Voltage"),
    VOLTAGE_METRIC("bus_voltage", "Bus Voltage"),
    {
        .name = "cube_core",
        CORE_VALUES,
        .process = "AI Core Utilization",
        UTILIZATION_TRACK("Core {core}"),
        CORE_SUMMARY("ai_core_utilization", "cube"),
        CORE_TABLES("AIC"),
    },
    {
        .name = "cube_core_mean",
        VALUES("utilization(%)"),
        .process = "AI Core Utilization",
        UTILIZATION_TRACK("Average"),
    },
    {
        .name = "vector_core",
        CORE_VALUES,
        CORE_SUMMARY("ai_vector_core_utilization", "vector"),
        CORE_TABLES("AIV"),
    },
    {0},
};
/* clang-format on */
