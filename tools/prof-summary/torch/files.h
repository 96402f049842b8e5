/* The CSV files of ASCEND_PROFILER_OUTPUT: the report that each holds, and when torch_npu writes it. */
#ifndef PROF_SUMMARY_TORCH_FILES_H
#define PROF_SUMMARY_TORCH_FILES_H

#include "common/stream/stream.h"

struct torch_file {
    const char *name, *report;
    bool (*is_wanted)(const struct framework *framework);
};

/* It ends with a NULL name. */
extern const struct torch_file torch_files[];

/* Dies if the capture was not decoded through the profiler's directory. */
bool torch_file_is_wanted(const struct torch_file *file, const struct prologue *prologue);

#endif
