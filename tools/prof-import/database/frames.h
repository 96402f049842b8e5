/* Python's calls, of which the database has only the spans. */
#ifndef PROF_IMPORT_DATABASE_FRAMES_H
#define PROF_IMPORT_DATABASE_FRAMES_H

#include "common/torch/recorded.h"

/* Adds a frame to a sorter of struct python_frame that is meant for frames_nest. */
void frames_add(struct sorter *spans, const struct python_frame *frame, int64_t start_ns);
/* Finds each frame's parent, and the modules that run. Fills `frames` and `module_changes` of `python`. */
void frames_nest(struct sorter *spans, struct text_store *texts, struct python *python);

#endif
