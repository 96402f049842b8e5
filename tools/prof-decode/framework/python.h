/* What Python did: its calls, as the tracer saw them, and its garbage collections. */
#ifndef PROF_DECODE_FRAMEWORK_PYTHON_H
#define PROF_DECODE_FRAMEWORK_PYTHON_H

#include "tools/prof-decode/framework/files.h"

/* The keys are its start and its id. */
struct python_frame {
    struct sort_key key;
    int64_t end_ns;
    uint64_t parent;
    text_ref name;
    uint32_t pid, thread, module;
};

/* The modules that are running, outermost first, and the last of them. */
struct module_path {
    text_ref all, last;
};

/* From the time in its major key on, a thread is inside these modules. */
struct module_change {
    struct sort_key key;
    struct module_path path;
    uint32_t thread;
};

/* The keys are its start and its end. */
struct garbage_collection {
    struct sort_key key;
    uint32_t pid;
};

struct python {
    struct sorter *frames, *module_changes, *collections;
};

struct python python_read(struct framework_files *files);

#endif
