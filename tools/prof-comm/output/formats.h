/* The vendor's three files of an analysis: what each has for an operator, and for the total. */
#ifndef PROF_COMM_OUTPUT_FORMATS_H
#define PROF_COMM_OUTPUT_FORMATS_H

#include "common/base/out.h"
#include "common/collectives/analysis.h"
#include "common/database/database.h"

/* The first call opens the document's object. The total, which must come last, closes it. */
void write_communication_json(struct out *out, struct analysis *analysis);
void write_matrix_json(struct out *out, struct analysis *analysis);

/* Parts of those, for documents of another shape. Each writes a member of an object. */
void write_operator_member(struct out *out, struct analysis *analysis);
/* torch_npu's "Total Op Info", which has neither a start nor bandwidths. */
void write_step_total_member(struct out *out, struct analysis *total);
/* `op_name` may be NULL. */
void write_pair_member(struct out *out, const struct traffic_sum *pair, const char *op_name);

/* A table that was not asked for is NULL. */
struct analyzer_tables {
    struct db_table *time, *bandwidth, *matrix;
    const char *step, *class; /* in analysis.db, the cells that end the next rows; else NULL */
};

struct analyzer_tables create_analyzer_tables(struct database *database, bool communication, bool matrix,
                                              bool by_step);
void write_analyzer_rows(const struct analyzer_tables *tables, struct analysis *analysis);
/* Parts of that. `op_name` is for analysis.db alone. */
void write_time_and_bandwidth_rows(const struct analyzer_tables *tables, struct analysis *analysis);
void write_matrix_row(const struct analyzer_tables *tables, const struct text *name, const struct text *group,
                      const struct traffic_sum *pair, const char *op_name);

#endif
