/* Reads the Python calls that PyTorch's tracer recorded, and Python's garbage collections. */
#ifndef PROF_DECODE_FRAMEWORK_PYTHON_H
#define PROF_DECODE_FRAMEWORK_PYTHON_H

#include "tools/prof-decode/framework/files.h"

/* `calls_modules` is set if torch.python_func_call shows that an nn.Module ran. */
struct python python_read(struct framework_files *files, bool *calls_modules);

#endif
