/* What a draft knows of its events, once it is complete. */
#ifndef PROF_TIMELINE_FIT_NOTES_H
#define PROF_TIMELINE_FIT_NOTES_H

#include "common/sort/sorter.h"
#include "tools/prof-timeline/fit/draft.h"
#include "tools/prof-timeline/fit/names.h"
#include "tools/prof-timeline/fit/weights.h"

enum note_kind {
    NOTE_SLICE,
    NOTE_VALUE, /* a counter's point has one for each of its values, one after another */
    NOTE_ARROW, /* one end */
    NOTE_FIXED, /* text that is always kept */
};

struct note {
    uint64_t offset; /* of the text in the draft; for a slice whose text was dropped, of what follows it */
    int64_t start_ns;
    union {
        int64_t duration_ns; /* of a slice */
        double value;
        uint64_t weight; /* of an arrow or fixed text */
    };
    uint32_t size;
    uint32_t lane; /* of a slice; of a value, its counter */
    uint32_t name; /* of a slice; of a value, its place among those of its point */
    enum note_kind kind;
};

struct lane {
    uint32_t number; /* which is also its index */
    uint32_t place_length;
    char place[48]; /* what stands between an event's name and its time */
};

struct notes {
    uint64_t limit;
    bool relative;

    int text_fd;
    uint64_t text_size;  /* of that file */
    uint64_t plain_size; /* of the trace, with the text that was dropped */
    uint64_t fixed_size;
    uint64_t least_weight; /* lighter slices may lack their text; with all others the trace does not fit */
    struct weight_sums sums;
    struct map lanes; /* (pid, tid) to a struct lane */
    struct names names;
    uint64_t slice_count, point_count, arrow_end_count;

    /* The notes of each lane and counter are together, by time, and enclosing slices come first. */
    struct out *file;
    uint64_t count;
};

/* Frees the draft. If the plain trace fits, the result has only its text. */
struct notes draft_finish(struct draft *draft);
void notes_free(struct notes *notes);

#endif
