/* The files of -o DIR: a set for each device, made only when it has something to hold. */
#ifndef PROF_COMM_OUTPUT_FILES_H
#define PROF_COMM_OUTPUT_FILES_H

#include "common/base/out.h"
#include "common/base/output_dir.h"
#include "common/collectives/analysis.h"
#include "common/stream/stream.h"

struct file_options {
    struct output_dir dir;
    bool communication, matrix; /* which files --rule asks for */
    bool json;
    bool by_rank; /* each capture gets DIR/rank_N */
};

struct output_files;

struct output_files *output_files_new(const struct file_options *options);
/* The prologue must hold until the capture's last total has been written. */
void output_files_start_capture(struct output_files *output, const struct prologue *prologue);
/* Writing a device's total closes its files. */
void output_files_write(struct output_files *output, struct analysis *analysis);
/* For writers of other files. These two make the folder of the current capture, and that of one of its
 * devices. */
const char *output_files_folder(struct output_files *output);
/* The caller frees the result. Only the first device that is asked for may get the capture's own folder. */
char *output_files_device_folder(struct output_files *output, uint32_t device, bool is_first);
const struct file_options *output_files_options(const struct output_files *output);
struct out *create_json(const char *folder, const char *name);

/* Publishes the files, and frees `output`. */
void output_files_finish(struct output_files *output);

#endif
