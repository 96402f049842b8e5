/* Prints the advice on standard output: as paragraphs for a terminal, or else as a table. */
#ifndef PROF_ADVISE_OUTPUT_PRINT_H
#define PROF_ADVISE_OUTPUT_PRINT_H

#include "common/base/cli.h"
#include "common/table/table.h"
#include "tools/prof-advise/rules/advice.h"

void print_advice(const struct advice *advice, enum table_format format, size_t rows,
                  struct cli_operands input);

#endif
