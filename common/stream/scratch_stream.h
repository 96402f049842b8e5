/* Where a filter keeps records that it cannot write yet. */
#ifndef COMMON_STREAM_SCRATCH_STREAM_H
#define COMMON_STREAM_SCRATCH_STREAM_H

#include "common/sort/sorter.h"
#include "common/stream/stream.h"

/* A stream in an unlinked file in TMPDIR. Write it, then read it. */
struct scratch_stream {
    int fd;
    struct stream_writer *writer; /* until scratch_stream_read */
    struct stream_reader *reader; /* from then on */
};

struct scratch_stream scratch_stream_new(void);
/* Ends the writing, and opens the first capture. Returns its description, or NULL if there is none. */
const struct prologue *scratch_stream_read(struct scratch_stream *scratch);
void scratch_stream_free(struct scratch_stream *scratch);

/* Writes what sorter_add_record has put into the sorter, and frees the sorter. */
void write_sorted_records(struct sorter *records, struct stream_writer *writer);

#endif
