/*
 * Charges each wait of a job to the rank where it began, and tells whether a rank is a straggler.
 *
 * Two ranks were level when they last met. If one now waits for the other, that other has since then either
 * worked longer or waited longer. What it waited longer it only passes on, so that part goes to the source of
 * its own longest wait since then, and only the rest to itself.
 *
 * Somebody is always last, and the stages of a balanced pipeline wait for each other while it fills and
 * drains. So causing waits is not enough. A straggler also needs more time of its own, than the median of the
 * other ranks. Own time is all in which it does not only communicate: inner stages transfer more than outer
 * ones, and a slow link is no fault of a rank. It counts from the rank's first work, since profilers start at
 * different moments.
 */
#ifndef COMMON_JOB_STRAGGLER_H
#define COMMON_JOB_STRAGGLER_H

#include "common/job/job.h"

/* A straggler's excess, and the idle time that it causes, are each at least this share of the job's time. */
enum { STRAGGLER_PERCENT = 3 };

enum straggler_verdict { STRAGGLER_NO, STRAGGLER_UNKNOWN, STRAGGLER_YES };

struct worst_wait {
    int64_t ns;                /* 0 if the rank caused none, and then the rest is unset */
    uint32_t step;             /* or NONE */
    struct text *name, *group; /* of the collective, on the rank that waited */
    int64_t number, run;       /* with which that name ends */
};

struct rank_blame {
    const struct job_member *member; /* NULL for a missing rank */
    uint32_t rank;                   /* or NONE */
    enum straggler_verdict verdict;
    uint64_t compared, arrived_last;
    int64_t caused_wait_ns;
    int64_t caused_idle_ns; /* the part of that in which the waiting rank did nothing else */
    int64_t idle_ns;        /* of its own waits, the same part */
    int64_t excess_ns;      /* its own time less the median of the others' */
    int64_t unseen_ns;      /* how long it may have waited for a rank that is missing or unknown */
    int64_t unsure_ns;      /* the same in groups that only may lack a rank, since their size is unknown */
    bool has_excess;
    struct worst_wait worst;
};

/* A rank that is missing is listed if its number is known and it kept the others idle. */
struct blame {
    ARRAY(struct rank_blame) ranks; /* the likeliest straggler first */
    const char *doubt;              /* the job's gravest, or NULL */
};

/* Calls job_meet on a finished job of JOB_CALLS. The result points into the job; free its ranks.items. */
struct blame blame_ranks(struct job *job);

#endif
