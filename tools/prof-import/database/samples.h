/* The sampled metrics that the reports read: the devices' memory and the cores' frequency. */
#ifndef PROF_IMPORT_DATABASE_SAMPLES_H
#define PROF_IMPORT_DATABASE_SAMPLES_H

#include "tools/prof-import/database/strings.h"

/* Adds the records of NPU_MEM, NPU_MODULE_MEM and AICORE_FREQ. */
void samples_read(struct database_file *file, struct strings *strings);

#endif
