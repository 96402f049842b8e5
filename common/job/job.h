/* A job: the digests of all its captures, brought together. */
#ifndef COMMON_JOB_JOB_H
#define COMMON_JOB_JOB_H

#include "common/job/digest_records.h"

/* A device that communicates, in one capture. */
struct job_member {
    uint32_t rank; /* or NONE */
    uint32_t device;
    struct text *capture, *host;
    bool lost_launches; /* so its collectives may have lower numbers than those of the others */
    bool has_details;   /* its wait and transit are known */
    int64_t wait_ns, transit_ns, compute_ns;
};

/* How far a member's count of a group's collectives got. */
struct reach {
    uint64_t count;
    uint32_t member;
};

/*
 * One instance of a communication group. A rank that is captured again numbers its collectives from 0 again,
 * so the members' first captures form one instance, their second captures another, and so on.
 */
struct group_instance {
    uint64_t group;
    uint32_t size; /* 0 if unknown */
    uint32_t captured;
    bool renumbers;           /* some member's rank inside it is not its rank in the job */
    struct reach least, most; /* among its members; known after job_end_capture */
};

/*
 * One member's part in one collective. The key stands for the collective: its instance, series and number,
 * then its run, and in the lowest ARRIVAL_NAME_BITS a hash of its name.
 */
enum { ARRIVAL_NAME_BITS = 32 };

struct arrival {
    struct sort_key key;
    int64_t wait_ns, elapse_ns;
    uint32_t member;
};

struct job {
    ARRAY(struct job_member) members;
    ARRAY(struct group_instance) instances;
    struct sorter *arrivals;   /* NULL unless they were asked for */
    struct traffic_sums links; /* by link_source and remote_end */
    uint32_t size;             /* the least number of ranks that it must have */

    /* Private. */
    struct map instance_numbers; /* (group, which of its captures) to an instance */
    struct map captures_of;      /* (group, its member) to a count */
    struct map members_by_rank;  /* (instance, rank inside it) to a member */
    struct text_pool texts;
    const struct prologue *prologue;
    struct map groups;      /* of this capture: (device, group) to struct group */
    struct map memberships; /* of this capture: (device, group) to struct membership */
    struct map devices;     /* of this capture: device to a member */
};

/* A job keeps either the arrivals or the links, never both. */
void job_init(struct job *job, bool keep_arrivals);
/* The prologue must stay valid until the capture's last record has been added. */
void job_start_capture(struct job *job, const struct prologue *prologue);
/* A digest_consumer whose context is the job. */
void job_add(void *context, const struct digest_record *record);
void job_end_capture(struct job *job);
/* Warns of ranks that have no capture, or several. */
void job_warn_of_missing_ranks(const struct job *job);
void job_free(struct job *job);

/* Returns the rank in the job of an instance's member, or NONE if the captures do not tell. */
uint32_t job_rank_of(const struct job *job, uint32_t instance, uint32_t rank_inside);

/* The halves of a link's key. */

static inline uint64_t link_source(uint32_t member, enum transport transport)
{
    return (uint64_t)member << 32 | transport;
}

/* If `instance` is NONE, `rank` is a rank in the job. Otherwise it is one inside the instance. */
static inline uint64_t remote_end(uint32_t instance, uint32_t rank)
{
    return (uint64_t)instance << 32 | rank;
}

#endif
