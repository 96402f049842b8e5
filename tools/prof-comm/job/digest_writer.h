/* Writes the stream of --digest: the digest records, and what prof-path needs of the others. */
#ifndef PROF_COMM_JOB_DIGEST_WRITER_H
#define PROF_COMM_JOB_DIGEST_WRITER_H

#include "common/job/digest.h"

/* The caller sets `stream`, and leaves the rest zero. */
struct digest_writer {
    struct stream_writer *stream;
    struct digest *digest;
    int64_t now_ns;      /* the start of the latest record */
    int64_t op_start_ns; /* of the latest comm_op */
    uint64_t latest_op;  /* the collective of the latest task that had one */
    struct text_pool texts;
};

void digest_writer_start_capture(struct digest_writer *writer, const struct prologue *prologue);
void digest_writer_add(struct digest_writer *writer, const struct record *record);
void digest_writer_end_capture(struct digest_writer *writer);
/* Ends the stream. */
void digest_writer_finish(struct digest_writer *writer);

#endif
