/*
 * Finds the files that FRAMEWORK/ has lost. torch_npu writes no file without a record, so one that is absent
 * counts as lost only if the settings or the other files prove that it had some.
 */
#ifndef PROF_DECODE_FRAMEWORK_MISSING_FILES_H
#define PROF_DECODE_FRAMEWORK_MISSING_FILES_H

#include "tools/prof-decode/framework/framework.h"

/* Adds each lost file, with its damage, to the profile's files. Call it after framework_join. */
void framework_find_missing_files(struct framework_data *framework);

#endif
