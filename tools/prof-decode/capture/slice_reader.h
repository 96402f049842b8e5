/* Reads the bytes of a raw file span by span. A span is a series of slices with nothing missing. */
#ifndef PROF_DECODE_CAPTURE_SLICE_READER_H
#define PROF_DECODE_CAPTURE_SLICE_READER_H

#include "tools/prof-decode/capture/directory.h"

struct slice_reader {
    struct raw_file *file;
    bool is_text;
    uint8_t *next, *end; /* read and not yet used; there is room for one more byte at `end` */

    /* The current span. */
    uint64_t size;
    bool follows_gap;
    bool closed; /* its last slice is known to be whole */

    size_t slice, slice_end;
    uint64_t slice_left, span_read;
    size_t passed_slice; /* the span's slices before it have `passed_size` bytes */
    uint64_t passed_size;
    int fd;
    ARRAY(uint8_t) buffer;
};

/* `file` may be NULL. No span is current yet. */
void slice_reader_open(struct slice_reader *reader, struct raw_file *file, bool is_text);
/* Begins the next span, and reports what is missing around it as damage. Returns false if there is none. */
bool slice_reader_next_span(struct slice_reader *reader);
/*
 * Returns how many bytes are ready at `next`, which may move. There are fewer than `wanted` only at the
 * end of the span.
 */
size_t slice_reader_fill(struct slice_reader *reader, size_t wanted);
/* Whether a slice ends after the next `size` bytes. */
bool slice_reader_ends_slice(struct slice_reader *reader, size_t size);
void slice_reader_close(struct slice_reader *reader);

#endif
