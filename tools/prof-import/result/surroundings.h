/* What the place of a result says about it: the capture's name, the rank, and the profiler's settings. */
#ifndef PROF_IMPORT_RESULT_SURROUNDINGS_H
#define PROF_IMPORT_RESULT_SURROUNDINGS_H

#include "tools/prof-import/result/import.h"

/*
 * Completes the capture record, and the framework record if there is one. Call it when the file has been
 * read. `is_one_of_many` says that the stream has other captures.
 */
void describe_surroundings(struct import *import, bool is_one_of_many);

#endif
