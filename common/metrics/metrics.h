/*
 * What each kind of sample record holds and where it is shown. The tables are in common/metrics/, and
 * prof-internals(7) tells how to add to them.
 *
 * A value is declared with its unit, "read(MB/s)", and referred to without it, "read". Any value may be
 * absent from a sample. In a template, "{read}" stands for the value, and "{Mode}" for the value `mode`,
 * capitalized. "{port:3}" fills a number up to three digits with zeros.
 */
#ifndef COMMON_METRICS_METRICS_H
#define COMMON_METRICS_METRICS_H

#include "common/stream/record.h"

/* A member of an event's args. It is left out if its value is absent. */
struct metric_series {
    const char *name;  /* a template */
    const char *value; /* NULL gives 0 */
    double scale;      /* 0 leaves the value as it is */
    const char *per;   /* a value to divide by; where that is 0, so is the result */
    int decimals;      /* 0 writes all digits */
    bool quoted;
};

struct metric_track {
    const char *name; /* a template */
    const struct metric_series *series;
    const char *when;        /* if set, only samples in which this value is present and not 0 are drawn */
    const char *thread;      /* a template for the tid; NULL is 0 */
    const char *thread_name; /* a template; NULL leaves the thread without one */
    bool slice;              /* a span of time, not a counter */
    const struct metric_series *length_ns; /* of a slice; NULL gives it the sample's duration */
    bool merged; /* one moment's points of one name share an event, with the greatest value of each series */
};

/*
 * A summary or a database table, as a query over the samples of one metric. The query may read
 *
 *     all_samples(n, device, start_ns, duration_ns, early, VALUE...)   numbered by n in order of time
 *     samples                                                          those that are not early
 *     counter_totals(device, unit, position, name, total)              see metric.open_ended
 *
 * where `device` is 'host' on the host. Besides SQLite's functions it may call
 *
 *     ratio(a, b)            a / b as a real; 0 if that is no finite number
 *     rounded(x, decimals)   0 for NULL
 *     instant(ns)            a summary prints it as a point in time
 *
 * A summary prints NULL as N/A, and a database stores texts as string ids.
 */
struct metric_query {
    const char *name;
    const char *columns; /* separated by commas: headings, or column definitions */
    const char *select;
    const char *about;  /* a summary's line in prof-summary --list */
    const char *remedy; /* what to collect if a summary has no rows; may be NULL */
    /* `select` gives (device, label, heading, value) in order: each heading becomes one more column. */
    bool pivot;
};

/* How prof-iter and prof-range decide which of a metric's samples to keep. */
enum metric_timing {
    TIMING_SAMPLED, /* by their time */
    TIMING_LEVEL,   /* each holds until the device's next */
    TIMING_WORK,    /* each is a span of device work */
    TIMING_NONE     /* they belong to no iteration or range */
};

/* Each list ends with a NULL name, and may itself be NULL. */
struct metric {
    const char *name;
    const char *const *values;
    /*
     * Further numbers follow, named by the capture. `counter_totals` has the total of each, by device and by
     * unit, which is the first value.
     */
    bool open_ended;
    enum metric_timing timing;
    bool ignores_window;       /* its samples are never early */
    const char *process;       /* prof-timeline's group of tracks, which has the --reports switch */
    const char *unit;          /* if set, this value picks the process in place of the sample's device */
    const char *process_title; /* a template; if set, each title gets a process of its own in that group */
    const struct metric_track *tracks;
    const struct metric_query *summaries, *tables;
};

/* Returns NULL after the last metric. */
const struct metric *metric_at(size_t index);
/* Returns NULL for an unknown name. */
const struct metric *metric_find(const char *name);
/* Returns TIMING_SAMPLED for an unknown name. */
enum metric_timing metric_timing(const struct text *name);

/* The length of a value's name without its unit. */
size_t value_name_length(const char *name);
/* Whether two names are those of one value: their units do not count. */
bool same_value_name(const char *a, const char *b);
/* Returns NULL if the sample lacks the value. */
const struct cell *sample_value(const struct sample *sample, const char *name);
/* Whether the cell is a whole number. A real may be one: JSON does not keep 2.0 apart from 2. */
bool cell_is_whole(const struct cell *cell, int64_t *whole);
/* Returns 0 for a text or an absent value. */
double cell_number(const struct cell *cell);

/* Returns 0 where the quotient is no finite number. */
double safe_ratio(double dividend, double divisor);
double round_decimals(double value, int decimals);

/* The software components that reserve device memory, by number. Unused numbers are NULL. */
enum { NPU_MODULE_COUNT = 78 };
extern const char *const npu_module_names[NPU_MODULE_COUNT];

#endif
