/* The tables that have rows for each operator, and for each device's total. */
#ifndef PROF_COMM_OUTPUT_TABLES_H
#define PROF_COMM_OUTPUT_TABLES_H

#include "common/collectives/analysis.h"
#include "common/table/table.h"

enum op_table_kind { OP_TABLE_TIME, OP_TABLE_BANDWIDTH, OP_TABLE_MATRIX };

struct op_table {
    struct table *table;
    enum table_format format;
    enum op_table_kind kind;
    bool with_ranks;
    bool by_step;
    const struct capture *capture; /* the one being read */
    const struct text *step;       /* the id for the next rows, if by_step */
};

/* Adds the columns. */
void op_table_start(const struct op_table *op_table);
void op_table_write(struct op_table *op_table, struct analysis *analysis);

#define TRAFFIC_HEADINGS "transport,size(B),transit(us),bandwidth(GB/s)"
/* Adds the cells of TRAFFIC_HEADINGS. `transport` may be NULL. */
void add_traffic_cells(struct table *table, enum table_format format, const char *transport,
                       const struct traffic *traffic);

#endif
