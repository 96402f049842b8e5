/* A job: the figures of all its captures, brought together. */
#ifndef PROF_COMM_JOB_JOB_H
#define PROF_COMM_JOB_JOB_H

#include "tools/prof-comm/job/digest_records.h"

/* A device that communicates, in one capture. */
struct member {
    uint32_t rank; /* or NONE */
    uint32_t device;
    struct text *capture, *host;
    bool described; /* its wait and transit are known */
    int64_t wait_ns, transit_ns, compute_ns;
};

/*
 * A communication group. A rank that was captured again numbers its collectives from 0 again, so the second
 * captures of a group's members form another team than the first.
 */
struct team {
    uint64_t group;
    uint32_t size; /* 0 if unknown */
    uint32_t captured;
    bool renumbers; /* some member's rank inside it is not its rank in the job */
};

/* One member's part in one collective. The key stands for the collective. */
struct arrival {
    struct sort_key key;
    int64_t wait_ns, elapse_ns;
    uint32_t member;
};

struct job {
    ARRAY(struct member) members;
    ARRAY(struct team) teams;
    struct sorter *arrivals; /* NULL unless they were asked for */
    struct tallies links;    /* by link_source and remote_end */
    uint32_t size;           /* the least number of ranks that it must have */

    /* Private. */
    struct map team_numbers; /* (group, which of its captures) to a team */
    struct map captures_of;  /* (group, its member) to a count */
    struct map occupants;    /* (team, rank inside it) to a member */
    struct text_pool texts;
    const struct prologue *prologue;
    struct map groups;  /* of this capture: (device, group) to struct group */
    struct map seats;   /* of this capture: (device, group) to a team */
    struct map devices; /* of this capture: to a member */
};

/* It keeps either the arrivals or the links. */
void job_init(struct job *job, bool keep_arrivals);
/* The prologue must hold until the capture's last figure has been added. */
void job_start_capture(struct job *job, const struct prologue *prologue);
/* A figure_consumer whose context is the job. */
void job_add(void *context, const struct figure *figure);
/* Warns of ranks that have no capture, or several. */
void job_report_gaps(const struct job *job);
void job_free(struct job *job);

/* The rank in the job of a team's member, or NONE if the captures do not tell. */
uint32_t job_rank_of(const struct job *job, uint32_t team, uint32_t rank_inside);

/* The halves of a link's key. */

static inline uint64_t link_source(uint32_t member, enum transport transport)
{
    return (uint64_t)member << 32 | transport;
}

/* With NONE for the team, the rank is one in the job. */
static inline uint64_t remote_end(uint32_t team, uint32_t rank)
{
    return (uint64_t)team << 32 | rank;
}

#endif
