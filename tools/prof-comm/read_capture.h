/* Reads one capture from the stream, and passes its analysis to the consumers. */
#ifndef PROF_COMM_READ_CAPTURE_H
#define PROF_COMM_READ_CAPTURE_H

#include "common/job/job.h"
#include "tools/prof-comm/job/digest_writer.h"
#include "tools/prof-comm/output/files.h"
#include "tools/prof-comm/output/tables.h"

/* Any of the consumers may be NULL. */
struct consumers {
    struct op_table *op_table;
    struct output_files *files;
    bool by_step; /* those two get their rows by PyTorch's steps */
    struct job *job;
    struct digest_writer *digest;
};

/* Tells the reader to skip the records that these consumers do not need. */
void ignore_unneeded(struct stream_reader *reader, const struct consumers *consumers);
/* Reads to the end of the capture, and warns if it has no communication to analyze. */
void analyze_capture(struct stream_reader *reader, const struct prologue *prologue,
                     const struct consumers *consumers);

#endif
