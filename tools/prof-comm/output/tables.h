/* The tables that have rows for each operator, and for each device's total. */
#ifndef PROF_COMM_OUTPUT_TABLES_H
#define PROF_COMM_OUTPUT_TABLES_H

#include "common/table/table.h"
#include "tools/prof-comm/analysis/analysis.h"

enum listing_kind { LISTING_TIME, LISTING_BANDWIDTH, LISTING_MATRIX };

struct listing {
    struct table *table;
    enum table_format format;
    enum listing_kind kind;
    bool with_ranks;
    const struct capture *capture; /* the one being read */
};

/* Adds the columns. */
void listing_start(const struct listing *listing);
void listing_write(struct listing *listing, struct analysis *analysis);

#define TRAFFIC_HEADINGS "transport,size(B),transit(us),bandwidth(GB/s)"
/* The cells of those columns. `transport` may be NULL. */
void add_traffic_cells(struct table *table, enum table_format format, const char *transport,
                       const struct traffic *traffic);

#endif
