/* torch_npu's communication.json and communication_matrix.json: step, class, and then the entries. */
#ifndef PROF_COMM_STEPS_STEP_JSON_H
#define PROF_COMM_STEPS_STEP_JSON_H

#include "tools/prof-comm/output/files.h"
#include "tools/prof-comm/steps/step_groups.h"

/* Takes the device's operators out of `groups`, and stages those of the two files that the options ask for.
 */
void write_step_json(struct step_groups *groups, uint32_t device, const char *folder,
                     const struct file_options *options);

#endif
