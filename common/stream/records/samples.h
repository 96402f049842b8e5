/* The samples of system metrics, and any other measurement that has no record type of its own. */
#ifndef COMMON_STREAM_RECORDS_SAMPLES_H
#define COMMON_STREAM_RECORDS_SAMPLES_H

#include "common/stream/records/declare.h"

/* clang-format off */
/* The metric's name tells what the values are and where they are shown: see common/metrics/. */
#define SAMPLE_FIELDS(r) \
    TIMED_FIELDS(r) \
    FIELD(r, TEXT, metric) \
    FIELD(r, CELLS, values)

struct sample { SAMPLE_FIELDS(sample) };

#define SAMPLE_RECORDS(EACH) \
    EACH(RECORD_SAMPLE, 19, sample, TIMED, sample, SAMPLE_FIELDS)
/* clang-format on */

#endif
