/* The directory of PyTorch's profiler, and the raw files in its FRAMEWORK/. Records take the time `now`. */
#ifndef PROF_GENERATE_TORCH_FILES_H
#define PROF_GENERATE_TORCH_FILES_H

#include "tools/prof-generate/task.h"

enum torch_file { OP_RANGE, OP_MARK, MEMORY_USAGE, TRACER_CALLS, TRACER_NAMES, GC_RECORD, TORCH_FILE_COUNT };
enum queue_edge { ENQUEUE_START, ENQUEUE_END, DEQUEUE_START, DEQUEUE_END };
enum memory_change { ALLOCATE, RELEASE, RECYCLE };

struct torch_files {
    struct capture *capture;
    FILE *files[TORCH_FILE_COUNT]; /* each is made with its first record */
    struct map known_keys;
    uint64_t tracer_edges;
    int64_t allocated;
};

struct torch_op {
    const char *name;
    int64_t start, sequence;
    uint32_t thread, forward_thread;
    uint8_t scope;
    const struct op *inputs; /* or NULL */
    const char *stack;       /* or NULL */
};

/* Dies of an unknown name. */
enum torch_release torch_release_find(const char *name);
/* Makes the rank's directory below `parent`, and returns its path for the caller to free. */
char *torch_directory_make(const char *parent, uint32_t rank);

void torch_write_op(struct torch_files *torch, const struct torch_op *op);
void torch_write_mark(struct torch_files *torch, enum queue_edge edge, uint64_t correlation,
                      const char *name);
void torch_write_memory(struct torch_files *torch, enum memory_change change, uint64_t address,
                        int64_t bytes);
/* A function's call if `instance` is 0, or else that of a module whose class is `name`. */
void torch_write_call(struct torch_files *torch, const char *name, uint64_t instance);
void torch_write_return(struct torch_files *torch);
void torch_write_collection(struct torch_files *torch, int64_t start);
/* Writes the two JSON files, and closes the others. */
void torch_files_finish(struct torch_files *torch, bool with_stack);

#endif
