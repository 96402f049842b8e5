/* The raw files that collectors write and that no output needs. */
#ifndef PROF_DECODE_CAPTURE_UNUSED_FILES_H
#define PROF_DECODE_CAPTURE_UNUSED_FILES_H

#include "tools/prof-decode/capture/directory.h"

bool is_unused_kind(const struct raw_file *file);

#endif
