/*
 * A digest holds all that the tables of a whole job need from a capture. No value in it is a point in time,
 * so the clocks of the hosts need not agree. In a stream, each digest record is a sample.
 */
#ifndef COMMON_JOB_DIGEST_RECORDS_H
#define COMMON_JOB_DIGEST_RECORDS_H

#include "common/stream/stream.h"
#include "common/collectives/traffic.h"

enum digest_kind { DIGEST_COLLECTIVE, DIGEST_LINK, DIGEST_TOTAL, DIGEST_KIND_COUNT };

/* Every int64_t lies in [0, TIME_LIMIT). */
struct digest_record {
    enum digest_kind kind;
    uint32_t device;
    uint64_t group; /* of a collective or a link */

    /* A collective. Its name, number and run are equal on all members of its group. */
    struct text *name;
    int64_t number, run;
    int64_t elapse_ns, wait_ns;

    /* A link. */
    int64_t remote_rank; /* inside the group */
    enum transport transport;
    struct traffic traffic;

    /* The total of a device, which also uses wait_ns. */
    int64_t detailed_ops; /* operators whose tasks are known */
    int64_t transit_ns, compute_ns;
};

/* Fused operators are numbered apart from the others, so a group has two series of numbers. */
enum { SERIES_COUNT = 2 };

static inline unsigned series_of(const struct text *name)
{
    return strstr(name->bytes, "AicpuKernel") != NULL;
}

/* Tells whether the file lost records that the numbers of collectives are counted from. */
bool source_shifts_numbers(const struct source *source);

typedef void digest_consumer(void *context, const struct digest_record *record);

/* The caller sets `stream`, and leaves the rest zero. */
struct digest_writer {
    struct stream_writer *stream;
    int64_t start_ns;
    struct text_pool texts;
};

/* Writes the part of the description that a job needs. */
void digest_writer_start_capture(struct digest_writer *writer, const struct prologue *prologue);
/* A digest_consumer whose context is the writer. */
void digest_writer_add(void *context, const struct digest_record *record);
/* Ends the stream. */
void digest_writer_finish(struct digest_writer *writer);

/*
 * Returns false if the sample is of another metric, and exits if it is malformed. The record's name points
 * into the sample.
 */
bool digest_record_read(const struct sample *sample, struct digest_record *record, const char *stream_name);

#endif
