/* The old and the new stream, and what all comparisons of them share. */
#ifndef PROF_DIFF_SIDES_H
#define PROF_DIFF_SIDES_H

#include "common/stream/stream.h"
#include "common/table/table.h"

enum side { OLD, NEW, SIDES };

/* What weakens a conclusion, as phrases between semicolons. All zero is none. */
struct doubts {
    char text[512];
};

void doubts_add(struct doubts *doubts, const char *format, ...) PRINTF_LIKE(2);

/* What is known of the two captures as wholes. Start with all members zero. */
struct inputs {
    bool unfinished[SIDES];
    struct doubts doubts;
    int status; /* of reading them */
};

/* Reads a stream's capture to its end. */
typedef void capture_reader(void *context, const struct prologue *prologue, struct stream_reader *reader,
                            enum side side);

/* Reads the tasks, and the records of one other type. Dies if the stream holds several captures. */
void read_side(struct inputs *inputs, char *path, enum side side, enum record_type other_type,
               capture_reader *read, void *context);

/* Returns the growth in percent, which is infinite if only the old value is zero. */
double growth(const double values[SIDES]);

void add_duration(struct table *table, double ns);
/* Adds the cells Change(us) and Change(%). */
void add_difference(struct table *table, const double times_ns[SIDES]);

#endif
