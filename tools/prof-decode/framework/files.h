/* The directory of PyTorch's profiler: its settings, its clock and the files in FRAMEWORK/. */
#ifndef PROF_DECODE_FRAMEWORK_FILES_H
#define PROF_DECODE_FRAMEWORK_FILES_H

#include "common/stream/stream.h"
#include "tools/prof-decode/capture/capture_files.h"
#include "tools/prof-decode/framework/text_store.h"

struct framework_files {
    const char *path;
    struct framework settings; /* has_queue is left to the queue, and first_operator_ns to the tree */
    ARRAY(struct framework_note) notes;
    struct clock clock;
    int64_t known_ns;     /* a moment of the collection, by which garbage is told from a time */
    uint32_t only_device; /* the capture's, if it has just one; or NONE */
    raw_file_list raw;    /* each is named by its path from `path` */
    struct text_store *texts;
    struct arena description; /* the texts of the description */

    /* What the records have shown so far. */
    int64_t first_ns, last_ns;
    uint32_t pid;
};

/* `capture` may be NULL. Returns false, after a warning, if the times cannot be worked out. */
bool framework_files_open(struct framework_files *files, const char *path,
                          const struct capture_files *capture);
/* Returns FRAMEWORK/NAME, or NULL if it is not there. */
struct raw_file *framework_file(const struct framework_files *files, const char *name);
/* Adds a file or folder that cannot be used, for raw_damage to say why. `name` is its path from `path`. */
struct raw_file *framework_unusable(struct framework_files *files, const char *name);
/* Converts a stamp, and returns false if it is no time of this collection. */
bool framework_time(struct framework_files *files, uint64_t stamp, int64_t *time_ns);
/* Returns false if they cannot be a process and a thread. The first pid is kept as the profile's. */
bool framework_thread(struct framework_files *files, uint64_t pid, uint64_t thread);
/* Adds the settings, the notes and each file's source record, and warns. Returns whether there is damage. */
bool framework_files_describe(struct framework_files *files, struct prologue *to);
void framework_files_close(struct framework_files *files);

#endif
