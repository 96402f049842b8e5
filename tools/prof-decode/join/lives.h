/* Cuts a stream's time on the device into periods, and gives each life of the stream its batches and periods.
 */
#ifndef PROF_DECODE_JOIN_LIVES_H
#define PROF_DECODE_JOIN_LIVES_H

#include "tools/prof-decode/device/id_wraps.h"
#include "tools/prof-decode/host/batches.h"

/* How far the two clocks may disagree, where nothing but time tells two launches apart. */
#define CLOCK_SLACK_NS INT64_C(1000000)

/* What began a period. */
enum period_cause {
    AFTER_WRAP,
    AFTER_GAP,
    AFTER_DESTROY,        /* the device reported it; or the period is the stream's first */
    AFTER_GUESSED_DESTROY /* only the host reported it */
};

/* The time between two flips on the device. */
struct period {
    int64_t start_ns; /* it has the runs that start after this */
    enum period_cause cause;
    int32_t count; /* the flip count; the device reported it if `is_reported` */
    bool is_reported;
    uint32_t number;

    /* Of its runs, the one that follows a launch of its id most closely tells the count. */
    int64_t closest_ns;     /* the time between the two, or INT64_MAX */
    uint32_t closest_batch; /* that of the launch */
};

/* Ranges of the stream's batches and periods. It has no batches if the host missed the whole life. */
struct life {
    size_t first_batch, end_batch, first_period, end_period;
};

struct numbered_stream {
    const struct launched_batch *batches;
    size_t batch_count;
    uint32_t *batch_numbers;
    ARRAY(struct period) periods;
    ARRAY(struct life) lives;
};

/* Fills in the periods and the lives. `is_complete` says that neither side's file of flips is damaged. */
void find_lives(struct numbered_stream *stream, const flip_list *flips, bool is_complete);

#endif
