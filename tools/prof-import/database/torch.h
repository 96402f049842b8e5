/* What torch_npu adds to the database: operators with their stacks, the task queue, and Python's calls. */
#ifndef PROF_IMPORT_DATABASE_TORCH_H
#define PROF_IMPORT_DATABASE_TORCH_H

#include "common/torch/profile.h"
#include "tools/prof-import/database/strings.h"

/* Fills what torch_profile_join needs. The caller frees the profile, and then its texts. */
struct torch_profile torch_read(struct database_file *file, struct strings *strings);

#endif
