/* The commands that show a finding and predict its gain, as text for a POSIX shell. */
#ifndef PROF_ADVISE_OUTPUT_COMMANDS_H
#define PROF_ADVISE_OUTPUT_COMMANDS_H

#include "common/base/cli.h"
#include "common/base/out.h"
#include "tools/prof-advise/rules/advice.h"

/* Each writes nothing if there is no such command. `input` is what prof-advise was given. */
void write_evidence(struct out *out, const struct advice *advice, const struct finding *finding,
                    struct cli_operands input);
void write_prediction(struct out *out, const struct advice *advice, const struct finding *finding,
                      struct cli_operands input);

#endif
