/* Macros for the tables that define metrics. The tables are not reformatted, to keep their SQL readable. */
#ifndef COMMON_METRICS_DEFINE_H
#define COMMON_METRICS_DEFINE_H

#include "common/metrics/metrics.h"
#include "common/metrics/remedies.h"

/* Each table has a file of its own, and ends with a NULL name. */
extern const struct metric core_metrics[], memory_metrics[], link_metrics[], host_metrics[],
    processor_metrics[], per_task_metrics[], instruction_metrics[];

/* clang-format off */
#define VALUES(...) .values = (const char *const[]){__VA_ARGS__, NULL}
#define TRACKS(...) .tracks = (const struct metric_track[]){__VA_ARGS__, {0}}
#define SERIES(...) .series = (const struct metric_series[]){__VA_ARGS__, {0}}
#define SUMMARIES(...) .summaries = (const struct metric_query[]){__VA_ARGS__, {0}}
#define TABLES(...) .tables = (const struct metric_query[]){__VA_ARGS__, {0}}

/* A series that shows a value as it is, and a counter that has only that series. */
#define SHOW(series_name, value_name) {.name = (series_name), .value = (value_name)}
#define COUNTER(track_name, series_name, value_name) {.name = (track_name), SERIES(SHOW(series_name, value_name))}
/* clang-format on */

#define MEBIBYTE 1048576.0

/* SQL: whole bytes from MB. */
#define BYTES(megabytes) "CAST(" megabytes " * 1048576 AS INTEGER)"
/* SQL: KB from bytes. */
#define KB(bytes) "ratio(" bytes ", 1024)"

#endif
