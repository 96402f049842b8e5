/* Where a filter keeps records that it cannot write yet. */
#ifndef COMMON_STREAM_SCRATCH_STREAM_H
#define COMMON_STREAM_SCRATCH_STREAM_H

#include "common/sort/sorter.h"
#include "common/stream/stream.h"

/* A stream in an unlinked file in TMPDIR. Write it, then read it. */
struct scratch_stream {
    int fd;
    struct stream_writer *writer; /* until the writing ends */
    struct stream_reader *reader; /* once it is opened */
};

struct scratch_stream scratch_stream_new(void);
/* Appends the capture that `reader` has just begun, and shows each record after `prologue` to `observe`. */
void scratch_stream_copy(struct scratch_stream *scratch, const struct prologue *prologue,
                         struct stream_reader *reader, void (*observe)(void *context, const struct record *),
                         void *context);

/* Each of these three ends the writing. This one leaves `fd` at its start, for another program to read. */
void scratch_stream_finish(struct scratch_stream *scratch);
/* Returns `reader`, before its first capture. A further call starts over. */
struct stream_reader *scratch_stream_open(struct scratch_stream *scratch);
/* Opens the first capture. Returns its description, or NULL if there is none. */
const struct prologue *scratch_stream_read(struct scratch_stream *scratch);

void scratch_stream_free(struct scratch_stream *scratch);

/* Writes what sorter_add_record has put into the sorter, and frees the sorter. */
void write_sorted_records(struct sorter *records, struct stream_writer *writer);

#endif
