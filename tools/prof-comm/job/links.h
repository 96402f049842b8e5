/* The links of a job, each against the median of its transport. */
#ifndef PROF_COMM_JOB_LINKS_H
#define PROF_COMM_JOB_LINKS_H

#include "common/job/job.h"
#include "common/table/table.h"

struct link {
    struct sort_key key;
    uint32_t source, target;        /* ranks in the job, or NONE */
    uint32_t member;                /* the source */
    uint32_t instance, rank_inside; /* the target, where its rank in the job is unknown; else NONE */
    enum transport transport;
    struct traffic traffic;
    bool is_judged; /* its packets are large enough to tell its bandwidth */
    double median, ratio;
};

/* Returns a rewindable sorter of struct link, the lowest ratio first. This empties the job's links. */
struct sorter *sort_links(struct job *job);
void write_links(struct table *table, enum table_format format, const struct job *job, struct sorter *links);
/* Draws nothing if no link has both of its ranks. */
void draw_heat_map(struct out *out, struct sorter *links);

#endif
