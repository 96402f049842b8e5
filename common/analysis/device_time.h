/*
 * Divides each device's span, that of the overlap analysis, into slices: it computed, it only communicated,
 * or it was idle for one of four causes. prof-summary(1) gives the rules. All times are on the device's
 * clock. Where the capture has `lacks_calls`, only the sum of the four causes means anything.
 */
#ifndef COMMON_ANALYSIS_DEVICE_TIME_H
#define COMMON_ANALYSIS_DEVICE_TIME_H

#include "common/stream/stream.h"

enum use {
    USE_COMPUTING,
    USE_COMMUNICATION, /* that no computing hides */
    USE_HOST_LATE,
    USE_LAUNCH_LATENCY,
    USE_COPIES,
    USE_DEVICE_WAIT,
    USE_COUNT,
    FIRST_IDLE_USE = USE_HOST_LATE
};

/* Indexed by enum use: "Computing", "Host Late" and so on. */
extern const char *const use_names[];

/* How a stretch of time was used. */
struct breakdown {
    int64_t use_ns[USE_COUNT];
};

static inline int64_t breakdown_span(const struct breakdown *breakdown)
{
    int64_t span_ns = 0;
    for (int use = 0; use < USE_COUNT; use++)
        span_ns += breakdown->use_ns[use];
    return span_ns;
}

struct slice {
    uint32_t device;
    enum use use;
    int64_t start_ns, end_ns;
};

/* Idle time between two pieces of work. */
struct gap {
    uint32_t device;
    uint32_t thread;   /* that launched the next work */
    int64_t launch_ns; /* when it did; 0 if that is unknown */
    int64_t start_ns, end_ns;
    int64_t use_ns[USE_COUNT];
    /* These are valid while the listener has the gap. */
    const char *previous_name, *next_name;
    const char *next_kind;     /* a kernel's name again, but a collective's type, since its name is unique */
    const char *next_operator; /* the PyTorch operator that asked for the next work; empty if none did */
};

/* The host is not to blame for a gap that would mostly be there had it launched in time. */
static inline bool is_late_launch(const struct gap *gap)
{
    const int64_t *ns = gap->use_ns;
    return ns[USE_HOST_LATE] > 0 &&
           ns[USE_HOST_LATE] + ns[USE_LAUNCH_LATENCY] > ns[USE_COPIES] + ns[USE_DEVICE_WAIT];
}

/* Either function may be NULL. The slices of a device tile its span, but come in no order. */
struct device_time_listener {
    void (*slice)(void *context, const struct slice *slice);
    void (*gap)(void *context, const struct gap *gap);
    void *context;
};

struct device_time;

struct device_time *device_time_new(const struct prologue *prologue, struct device_time_listener listener);
/* Takes any record, in the stream's order. */
void device_time_add(struct device_time *analysis, const struct record *record);
/* Gives the listener what is left, and frees the analysis. */
void device_time_finish(struct device_time *analysis);

/* The inverse of host_time, which is exact enough since the correction changes slowly. 0 stays 0. */
int64_t on_device_clock(const struct device *device, int64_t host_ns);

#endif
