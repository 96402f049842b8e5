/* What the stages have made of one capture. */
#ifndef PROF_DECODE_OUTPUT_RESULTS_H
#define PROF_DECODE_OUTPUT_RESULTS_H

#include "tools/prof-decode/capture/record_queue.h"
#include "tools/prof-decode/collectives/collectives.h"

struct results {
    const struct capture_files *files;
    struct host_reports *host;
    struct device_logs *logs;
    struct runs *runs;
    struct collectives collectives;
    struct record_queue queue;
};

#endif
