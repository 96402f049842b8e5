/* Imports kernel_details.csv or op_summary_*.csv: kernels, collectives and steps. */
#ifndef PROF_IMPORT_TABLE_TABLE_H
#define PROF_IMPORT_TABLE_TABLE_H

#include "tools/prof-import/result/import.h"

/* `paths` are the slices of one table. On failure it writes nothing, gives a message and returns false. */
bool import_table(const char *const *paths, size_t count, bool is_one_of_many, struct stream_writer *writer);

#endif
