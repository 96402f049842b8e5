/* The tables that have rows for each operator, and for each device's total. */
#ifndef PROF_COMM_OUTPUT_TABLES_H
#define PROF_COMM_OUTPUT_TABLES_H

#include "common/collectives/analysis.h"
#include "common/stream/stream.h"
#include "common/table/table.h"

enum op_table_kind { OP_TABLE_TIME, OP_TABLE_BANDWIDTH, OP_TABLE_MATRIX };

struct op_table {
    struct table *table;
    enum table_format format;
    enum op_table_kind kind;
    bool with_ranks; /* even for a single capture */
    bool by_step;
    size_t capture_count;
    const struct capture *capture; /* the one being read */
    struct map group_names;        /* of that capture, by id, if the table is for people */
    const struct text *step;       /* the id for the next rows, if by_step */
};

/* Adds the columns. */
void op_table_start(struct op_table *op_table);
/* The rows come out in the order of their captures' ranks. */
void op_table_start_capture(struct op_table *op_table, const struct prologue *prologue);
void op_table_write(struct op_table *op_table, struct analysis *analysis);
/* Precedes table_finish. */
void op_table_finish(struct op_table *op_table);

#define TRAFFIC_HEADINGS "transport,size(B),transit(us),bandwidth(GB/s)"
/* Adds the cells of TRAFFIC_HEADINGS. `transport` may be NULL. */
void add_traffic_cells(struct table *table, enum table_format format, const char *transport,
                       const struct traffic *traffic);

#endif
