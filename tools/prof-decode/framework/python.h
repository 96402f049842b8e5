/* Reads the Python calls that PyTorch's tracer recorded, and Python's garbage collections. */
#ifndef PROF_DECODE_FRAMEWORK_PYTHON_H
#define PROF_DECODE_FRAMEWORK_PYTHON_H

#include "tools/prof-decode/framework/files.h"

/* One call of a Python function or of an nn.Module, keyed by its start and its id. */
struct python_frame {
    struct sort_key key;
    int64_t end_ns;
    uint64_t parent; /* the id of the calling frame, or 0 */
    text_ref name;
    uint32_t pid, thread, module; /* `module` is the 2 of Linear_2, or NONE for a function */
};

/* The nn.Modules that are running on a thread: `all` is like "Net_0;Linear_2", and `last` like "Linear_2". */
struct module_path {
    text_ref all, last;
};

/* A thread enters or leaves an nn.Module. The major key is the time, and `path` holds from then on. */
struct module_change {
    struct sort_key key;
    struct module_path path;
    uint32_t thread;
};

/* A garbage collection, keyed by its start and its end. */
struct garbage_collection {
    struct sort_key key;
    uint32_t pid;
};

struct python {
    struct sorter *frames, *module_changes, *collections;
    bool calls_modules; /* torch.python_func_call shows that an nn.Module ran */
};

struct python python_read(struct framework_files *files);

#endif
