/* The vendor's three files of an analysis: what each has for an operator, and for the total. */
#ifndef PROF_COMM_OUTPUT_FORMATS_H
#define PROF_COMM_OUTPUT_FORMATS_H

#include "common/base/out.h"
#include "common/database/database.h"
#include "tools/prof-comm/analysis/analysis.h"

/* The first call opens the document's object. The total, which must come last, closes it. */
void write_communication_json(struct out *out, struct analysis *analysis);
void write_matrix_json(struct out *out, struct analysis *analysis);

/* A table that was not asked for is NULL. */
struct analyzer_tables {
    struct db_table *time, *bandwidth, *matrix;
};

struct analyzer_tables create_analyzer_tables(struct database *database, bool communication, bool matrix);
void write_analyzer_rows(const struct analyzer_tables *tables, struct analysis *analysis);

#endif
