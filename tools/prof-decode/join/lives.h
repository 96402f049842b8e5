/*
 * Divides the history of one stream into lives and periods, so that batch_numbers.c can pair the host's
 * launches with the device's runs.
 *
 * A stream's task ids start again when they wrap at 16 bits, and when the stream is destroyed and its id is
 * used for a new one. Both events are called flips. A life lasts from one destruction to the next, and its
 * flip count rises from 0 with each wrap. A batch is the tasks of one life that have the same flip count. A
 * period is the time on the device between two flips, or up to or from a gap in the log, which may hide
 * flips.
 *
 * In this example the device's log begins late and has a gap. Batches and periods show their flip counts.
 *
 *     time -->                   wrap      wrap      gap       wrap    destroy
 *     host's batches    |    6    |    7    |         8         |    9    |    0    |
 *     device's periods                 | 7  |    8    :    8    |    9    |    0    |
 *     lives             |                      first                      | second  |
 *     batch numbers     |    0    |    1    |         2         |    3    |    4    |
 */
#ifndef PROF_DECODE_JOIN_LIVES_H
#define PROF_DECODE_JOIN_LIVES_H

#include "tools/prof-decode/device/id_wraps.h"
#include "tools/prof-decode/host/batches.h"

/* How far the host's and the device's clocks may disagree, where only time tells two launches apart. */
#define CLOCK_SLACK_NS INT64_C(1000000)

/* The event with which a period begins. */
enum period_cause {
    AFTER_WRAP,
    AFTER_GAP,            /* the task log lost records, and perhaps flips with them */
    AFTER_DESTROY,        /* the device reported the destruction, or the period is the first */
    AFTER_GUESSED_DESTROY /* only the host reported the destruction, so its time is a guess */
};

/* The time on the device from one flip or gap to the next. All its runs belong to one batch. */
struct period {
    int64_t start_ns; /* the period has the runs that start after this time */
    enum period_cause cause;
    int32_t flip_count;
    bool is_reported; /* the device reported the flip count; otherwise it is inferred */
    uint32_t batch_number;

    /*
     * The period's run that is closest in time to a launch of the same address. If the device reported no
     * flip count, that launch's count is used.
     */
    int64_t closest_ns;     /* the time between that run and launch, or INT64_MAX if there is none */
    uint32_t closest_batch; /* the index of that launch's batch */
};

/*
 * One life, as ranges of indexes into the stream's batches and periods, each without its end. The range of
 * batches is empty if the host missed the whole life.
 */
struct life {
    size_t first_batch, end_batch, first_period, end_period;
};

struct numbered_stream {
    const struct launched_batch *batches; /* the batches as the host saw them */
    size_t batch_count;
    uint32_t *batch_numbers; /* the number of each of `batches` */
    ARRAY(struct period) periods;
    ARRAY(struct life) lives;
};

/*
 * Fills in a stream's periods and lives from its batches and the device's `flips`. `is_complete` says that
 * neither the host's nor the device's file of flips is damaged.
 */
void find_lives(struct numbered_stream *stream, const flip_list *flips, bool is_complete);

#endif
