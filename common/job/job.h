/*
 * A job: the digests of all its captures, brought together.
 *
 *     job_init(&job, JOB_CALLS);
 *     for each capture: job_start_capture, job_add_record for each record, job_end_capture
 *     job_finish(&job);
 */
#ifndef COMMON_JOB_JOB_H
#define COMMON_JOB_JOB_H

#include "common/job/clocks.h"
#include "common/job/digest.h"

/* A device that communicates, in one capture. Times are on the capture's clock, here and in an arrival. */
struct job_member {
    uint32_t rank; /* or NONE */
    uint32_t device, capture_number;
    struct text *capture, *host;
    bool lost_launches; /* so its collectives may have lower numbers than those of the others */
    bool has_details;   /* its wait and transit are known */
    int64_t wait_ns, transit_ns, compute_ns;
    int64_t exposed_ns;       /* in which it only communicated, waits included */
    int64_t start_ns, end_ns; /* of its work; 0 if its digest is too old to tell */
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
    struct text *name; /* for people; the id if the group has no other */
    uint32_t size;     /* 0 if unknown */
    bool knows_size;   /* otherwise the size is only a lower bound */
    uint32_t captured;
    uint64_t inside_rank_sum; /* of the captured members */
    bool renumbers;           /* some member's rank inside it is not its rank in the job */
    struct reach least, most; /* among its members; known after job_end_capture */
};

/* The exchanges of two members in one direction, or their batches. A group has one for all without a peer. */
struct channel {
    uint32_t index;
    /* The calls of the lower and the higher rank; without peers, of the first member and of the rest. */
    uint64_t counts[2];
};

enum { ARRIVAL_NAME_BITS = 32 };

/*
 * One member's part in a collective or an exchange. The key stands for that: its series and number, then for
 * a collective its run, and in the lowest ARRIVAL_NAME_BITS a hash of its name.
 */
struct arrival {
    struct sort_key key;
    int64_t start_ns, elapse_ns, wait_ns, hidden_ns;
    uint64_t op;
    struct text *name; /* without the two numbers that follow */
    int64_t own_number, run;
    uint32_t member, capture, instance;
    uint32_t series; /* stands for the instance's collectives, or for the channel */
    uint32_t step, peer;
    bool shows_waits; /* so wait_ns is known */
    bool holds_all;   /* by its kind, no member can leave it before all have come */

    /* Set by job_meet. */
    uint32_t awaited; /* an index among the meeting's arrivals, or NONE for somebody absent */
    int64_t lead_ns;  /* how long it waited for that one */
};

enum job_detail { JOB_CALLS, JOB_LINKS };

struct job {
    ARRAY(struct job_member) members;
    ARRAY(struct group_instance) instances;
    struct sorter *arrivals;     /* with JOB_CALLS */
    struct traffic_sums links;   /* with JOB_LINKS: by link_source and remote_end */
    struct clocks clocks;        /* after job_meet */
    ARRAY(struct text *) doubts; /* sentences that weaken any conclusion, the gravest first */
    uint32_t capture_count;
    uint32_t size; /* the least number of ranks that it must have */

    /* Known after job_finish. */
    uint64_t missing_count;
    uint32_t first_missing;
    struct map captured_ranks;

    /* Private. */
    struct map instance_numbers; /* (group, which of its captures) to an instance */
    struct map captures_of;      /* (group, its member) to a count */
    struct map groups_by_digits; /* the last digits of an id to struct digit_group */
    struct map members_by_rank;  /* (instance, rank inside it) to a member */
    struct map channels;         /* (instance and direction, both ranks) to struct channel */
    struct text_pool texts;
    const struct prologue *prologue;
    struct digest *digest;
    struct map groups;      /* of this capture: (device, group) to struct group */
    struct map memberships; /* of this capture: (device, group) to struct membership */
    struct map devices;     /* of this capture: device to a member */
};

void job_init(struct job *job, enum job_detail detail);
/* The prologue must stay valid until the capture ends. */
void job_start_capture(struct job *job, const struct prologue *prologue);
/* Takes any record, but needs only the types of digest_reads. */
void job_add_record(struct job *job, const struct record *record);
void job_end_capture(struct job *job);
/* Follows the last capture. Ranks that have no capture, or several, become doubts. */
void job_finish(struct job *job);
void job_doubt(struct job *job, const char *format, ...) PRINTF_LIKE(2);
void job_warn_of_doubts(const struct job *job);
void job_free(struct job *job);

/*
 * A capture names only one rank. If several of its devices communicate, each takes the rank that it has in
 * its largest group. The result may be NONE.
 */
uint32_t rank_of_device(const struct prologue *prologue, uint32_t device);
bool job_has_member(const struct job *job, uint32_t instance, uint32_t rank_inside);
/* Returns the rank in the job of an instance's member, or NONE if the captures do not tell. */
uint32_t job_rank_of(const struct job *job, uint32_t instance, uint32_t rank_inside);
/* The same for a member without a capture. `rank_inside` may be NONE, for whichever the instance lacks. */
uint32_t job_missing_rank(const struct job *job, uint32_t instance, uint32_t rank_inside);
/* Returns NULL for a collective. */
const struct channel *job_channel_of(const struct job *job, const struct arrival *arrival);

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
