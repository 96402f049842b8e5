/* Stores the input, which each filter reads anew. Notices the verdict, and which filters have something to
 * say. */
#ifndef PROF_REPORT_SURVEY_H
#define PROF_REPORT_SURVEY_H

#include "common/analysis/verdict.h"
#include "common/metrics/metrics.h"
#include "common/stream/scratch_stream.h"

struct surveyed_capture {
    uint32_t rank;    /* or NONE */
    const char *key;  /* what the filters' column `rank` has for it */
    const char *name; /* such as "rank 3" */
    const char *directory;
    const char *title, *details; /* for the head of the page */
    bool has_work, has_calls, has_torch_operators;
    bool has_framework; /* it was read through the directory of torch_npu's profiler */
    enum made_from made_from;
    const char *imported_file;
};

struct survey {
    struct scratch_stream all;
    ARRAY(struct surveyed_capture) captures; /* at least one */
    ARRAY(const struct metric *) metrics;    /* those that have samples */
    bool communicates, has_imports;
    bool lacks_calls, lacks_launches, lacks_other_tasks, lacks_comm_tasks,
        lacks_device_ids; /* in any capture */
    int status;           /* EXIT_PARTIAL if a part of a directory could not be decoded */

    struct verdict verdict;
    struct verdict_tally devices;
    double span_ns, work_ns; /* of all devices */

    struct work_survey *work; /* of the capture that is being read */
    struct scratch_stream one;
    struct text_cache_owner seen_metrics;
    struct arena arena;
};

/* Reads all input, and closes the reader. */
void survey_input(struct survey *survey, struct stream_reader *reader);
/* Returns a file with the stream of that capture alone. Call it once. */
int survey_single_out(struct survey *survey, const struct surveyed_capture *capture);
/* Tells whether there are samples for that report of prof-summary. */
bool survey_has_samples(const struct survey *survey, const char *report);
void survey_free(struct survey *survey);

#endif
