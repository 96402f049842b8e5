/* The bytes of a raw file, one stretch at a time. A stretch is a series of slices with nothing missing
 * inside. */
#ifndef PROF_DECODE_CAPTURE_SLICE_READER_H
#define PROF_DECODE_CAPTURE_SLICE_READER_H

#include "tools/prof-decode/capture/directory.h"

struct slice_reader {
    struct raw_file *file;
    bool is_text;
    uint8_t *next, *end; /* read and not yet used; there is room for one more byte at `end` */

    /* The current stretch. */
    uint64_t size;
    bool follows_gap;
    bool closed; /* its last slice is known to be whole */

    size_t slice, slice_end;
    uint64_t slice_left;
    int fd;
    ARRAY(uint8_t) buffer;
};

/* `file` may be NULL. No stretch is current yet. */
void stretch_open(struct slice_reader *reader, struct raw_file *file, bool is_text);
/* Begins the next stretch, and notes on the file what is missing around it. False if there is none. */
bool stretch_next(struct slice_reader *reader);
/* Returns the bytes at `next`: fewer than `wanted` only at the end of the stretch. They may move. */
size_t stretch_fill(struct slice_reader *reader, size_t wanted);
void stretch_close(struct slice_reader *reader);

#endif
