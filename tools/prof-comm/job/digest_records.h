/*
 * All that the tables of a whole job need from a capture. No figure is a point in time, so the clocks of the
 * hosts need not agree. In a stream each is a sample record.
 */
#ifndef PROF_COMM_JOB_DIGEST_RECORDS_H
#define PROF_COMM_JOB_DIGEST_RECORDS_H

#include "common/stream/stream.h"
#include "tools/prof-comm/analysis/traffic.h"

enum figure_kind { FIGURE_COLLECTIVE, FIGURE_LINK, FIGURE_TOTAL, FIGURE_KIND_COUNT };

/* Every int64_t lies in [0, TIME_LIMIT). */
struct figure {
    enum figure_kind kind;
    uint32_t device;
    uint64_t group; /* of a collective or a link */

    /* A collective. The first three are equal on all members of its group. */
    struct text *name;
    int64_t number, run;
    int64_t elapse_ns, wait_ns;

    /* A link. */
    int64_t remote_rank; /* inside the group */
    enum transport transport;
    struct traffic traffic;

    /* The total of a device, with wait_ns. */
    int64_t described; /* operators whose tasks are known */
    int64_t transit_ns, compute_ns;
};

typedef void figure_consumer(void *context, const struct figure *figure);

/* Set the stream, and leave the rest zero. */
struct figure_writer {
    struct stream_writer *stream;
    int64_t start_ns;
    struct text_pool texts;
};

/* Writes the part of the description that a job needs. */
void figures_start_capture(struct figure_writer *writer, const struct prologue *prologue);
/* A figure_consumer whose context is the writer. */
void figure_write(void *context, const struct figure *figure);
/* Ends the stream. */
void figures_finish(struct figure_writer *writer);

/* False if the sample is of some other metric. A malformed one is fatal. The name is the sample's. */
bool figure_read(const struct sample *sample, struct figure *figure, const char *stream_name);

#endif
