/* Records as the JSON that prof-dump(1) describes. Times in it count from the capture's start. */
#ifndef COMMON_FORMATS_RECORD_JSON_H
#define COMMON_FORMATS_RECORD_JSON_H

#include "common/analysis/core_counters.h"
#include "common/base/out.h"
#include "common/stream/schema.h"

/* These keys only repeat a record's fields in a handier form, so prof-pack passes over them. */
#define LEVEL_NAME_KEY "level_name" /* of a call */
#define METRICS_KEY "metrics"       /* of a task */

/* Writes a whole line. `plan` is that of the prologue. */
void record_json_line(struct out *out, const struct record *record, const struct prologue *prologue,
                      struct counter_plan *plan);
/* Writes the value of one field. */
void record_json_value(struct out *out, const struct record *record, const struct field *field,
                       int64_t origin_ns);
/* Writes an object with the task's counters by the names of their metrics. */
void record_json_metrics(struct out *out, const struct task *task, const struct prologue *prologue,
                         struct counter_plan *plan);

#endif
