/* Reads a capture from the stream, and hands its analysis to whoever wants it. */
#ifndef PROF_COMM_READ_CAPTURE_H
#define PROF_COMM_READ_CAPTURE_H

#include "tools/prof-comm/job/digest.h"
#include "tools/prof-comm/output/files.h"
#include "tools/prof-comm/output/tables.h"

/* Any may be NULL. */
struct consumers {
    struct listing *listing;
    struct directory *directory;
    figure_consumer *consume_figure;
    void *figure_context;
};

/* Has the reader pass over the records that these consumers do not need. */
void ignore_unneeded(struct stream_reader *reader, const struct consumers *consumers);
/* Reads to the end of the capture, and says so if it has no communication to analyze. */
void analyze_capture(struct stream_reader *reader, const struct prologue *prologue,
                     const struct consumers *consumers);

#endif
