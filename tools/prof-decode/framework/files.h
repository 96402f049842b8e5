/* A profile, which is one *_ascend_pt directory: its settings, its clock and its files in FRAMEWORK/. */
#ifndef PROF_DECODE_FRAMEWORK_FILES_H
#define PROF_DECODE_FRAMEWORK_FILES_H

#include "common/stream/stream.h"
#include "common/torch/recorded.h"
#include "tools/prof-decode/capture/capture_files.h"

/* What profiler_info.json says that torch_npu was to record. */
struct framework_request {
    bool steps, memory, python, metadata;
};

struct framework_files {
    const char *path;
    struct framework settings; /* task_queue_read sets has_queue, and framework_join first_operator_ns */
    struct framework_request asked;
    bool has_records;                   /* FRAMEWORK/ holds a raw file */
    ARRAY(struct framework_note) notes; /* the members of profiler_metadata.json */
    struct clock clock;                 /* converts the records' timestamps to Unix time */
    int64_t reference_ns;               /* a time in the collection; timestamps far from it are garbage */
    uint32_t only_device;               /* the capture's device if it has only one, or else NONE */
    raw_file_list raw;                  /* the raw files, named relative to `path` */
    struct text_store *texts;
    struct arena description; /* holds the texts of the settings, notes, steps and source records */

    /* The earliest and the latest time, and the first process id, of the records read so far. */
    int64_t first_ns, last_ns;
    uint32_t pid;
};

/*
 * Reads a profile's JSON files and lists its raw files. `capture` is NULL if the profile has none. Returns
 * false, after a warning, if the profile's clock is unknown.
 */
bool framework_files_open(struct framework_files *files, const char *path,
                          const struct capture_files *capture);
/* Returns the file FRAMEWORK/`name`, or NULL if the profile lacks it. */
struct raw_file *framework_file(const struct framework_files *files, const char *name);
/*
 * Lists a missing or unusable file or folder, so that the caller can give the reason with raw_damage. `name`
 * is relative to the profile's directory.
 */
struct raw_file *framework_unusable(struct framework_files *files, const char *name);
/* Converts a record's timestamp to Unix time. Returns false if it is 0 or 52 days from the collection. */
bool framework_time(struct framework_files *files, uint64_t stamp, int64_t *time_ns);
/* Returns whether a record's process and thread ids fit 32 bits. Keeps the first pid as the profile's. */
bool framework_thread(struct framework_files *files, uint64_t pid, uint64_t thread);
/*
 * Adds the settings, the notes and a source record for each file to the stream's prologue. Warns of each file
 * that is damaged or was not decoded, and returns whether any is damaged.
 */
bool framework_files_describe(struct framework_files *files, struct prologue *to);
void framework_files_close(struct framework_files *files);

#endif
