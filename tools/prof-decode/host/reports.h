/* What the host reported. The stages of host/ fill it, on the main thread but for `calls`. */
#ifndef PROF_DECODE_HOST_REPORTS_H
#define PROF_DECODE_HOST_REPORTS_H

#include "tools/prof-decode/capture/capture_files.h"

struct host_reports {
    const struct capture_files *files;

    /* Tables that describe the run as a whole. */
    struct task_kinds *task_kinds;
    struct tensor_store *tensors;
    struct graphs *graphs;
    struct captured_graphs *captured;
    struct engines *engines;

    struct calls *calls;
    struct batches *batches;
    struct sorter *launches;    /* struct launch_item, by address and time */
    struct sorter *collectives; /* struct collective, by identity */
    struct sorter *dpu_kernels; /* struct dpu_kernel of host/queued_tasks.h */
    uint64_t last_task_key;
    int64_t last_tensors_ns[2]; /* of the unaging and the aging file */
    struct text_cache_owner names_with_tensors;
    uint64_t stray_operators; /* their records lie in no node call */
    uint64_t idle_operators;  /* their node calls have no task */
    bool collected_shapes;    /* the level is above 0, or shapes were asked for all the same */
    bool has_copy_sizes;
    bool launches_lost; /* the task tracks or the calls are damaged */
    bool contexts_lost; /* the lists of contexts are damaged */
};

/* Reads the tables. There are no calls, launches or collectives yet. */
struct host_reports *host_read_tables(const struct capture_files *files);
void host_reports_free(struct host_reports *reports);

#endif
