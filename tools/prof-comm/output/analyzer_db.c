/* communication_analyzer.db. It has no totals. */
#include "tools/prof-comm/output/formats.h"

#include <math.h>

#define OPERATOR_COLUMNS "hccl_op_name TEXT, group_name TEXT, "
#define TRAFFIC_COLUMNS "transport_type TEXT, transit_size NUMERIC, transit_time NUMERIC, bandwidth NUMERIC"

static struct db_table *create_table(struct database *database, const char *name, const char *columns)
{
    struct db_table *table = database_table(database, name, columns);
    db_require(table);
    return table;
}

struct analyzer_tables create_analyzer_tables(struct database *database, bool communication, bool matrix)
{
    struct analyzer_tables tables = {0};
    if (communication) {
        tables.time = create_table(database, "CommAnalyzerTime",
                                   OPERATOR_COLUMNS "start_timestamp NUMERIC, elapse_time NUMERIC, "
                                                    "transit_time NUMERIC, wait_time NUMERIC, "
                                                    "synchronization_time NUMERIC, idle_time NUMERIC");
        tables.bandwidth = create_table(database, "CommAnalyzerBandwidth",
                                        OPERATOR_COLUMNS TRAFFIC_COLUMNS
                                        ", large_packet_ratio NUMERIC, package_size NUMERIC, count NUMERIC, "
                                        "total_duration NUMERIC");
    }
    if (matrix)
        tables.matrix = create_table(database, "CommAnalyzerMatrix",
                                     OPERATOR_COLUMNS "src_rank TEXT, dst_rank TEXT, " TRAFFIC_COLUMNS);
    return tables;
}

static double rounded(double ratio)
{
    _Static_assert(RATIO_DECIMALS == 4, "the scale below");
    return rint(ratio * 1e4) / 1e4;
}

static void add_operator(struct db_table *table, const struct analysis *analysis)
{
    db_text(table, analysis->name);
    db_text(table, analysis->group_text);
}

static void add_traffic(struct db_table *table, const char *transport, const struct traffic *traffic)
{
    if (transport)
        db_string(table, transport);
    else
        db_null(table);
    db_real(table, millions(traffic->bytes));
    db_real(table, millions(traffic->ns));
    db_real(table, rounded(traffic_bandwidth(traffic)));
}

static void add_rank(struct db_table *table, uint64_t rank)
{
    char digits[NUMBER_TEXT_LIMIT];
    db_bytes(table, digits, (size_t)(put_u64(digits, rank) - digits));
}

static void write_time_row(struct db_table *table, const struct analysis *analysis)
{
    int64_t whole_us = analysis->start_ns / 1000; /* a double cannot hold the nanoseconds */
    add_operator(table, analysis);
    db_real(table, (double)whole_us + (double)(analysis->start_ns % 1000) / 1000);
    db_real(table, millions(analysis->times.elapse_ns));
    db_real(table, millions(analysis->times.transit_ns));
    db_real(table, millions(analysis->times.wait_ns));
    db_real(table, millions(analysis->times.synchronization_ns));
    db_real(table, millions(idle_ns(&analysis->times)));
    db_end_row(table);
}

static void write_size_row(void *table, const struct analysis *analysis, enum transport transport,
                           const struct traffic_sum *size)
{
    add_operator(table, analysis);
    add_traffic(table, transport_names[transport], &analysis->traffic[transport]);
    db_real(table, rounded(large_packet_ratio(&analysis->traffic[transport])));
    db_real(table, millions((int64_t)size->key.minor));
    db_integer(table, size->traffic.packets);
    db_real(table, millions(size->traffic.ns));
    db_end_row(table);
}

static void write_matrix_rows(struct db_table *table, struct analysis *analysis)
{
    traffic_sums_rewind(&analysis->pairs);
    for (const struct traffic_sum *pair; (pair = traffic_sums_next(&analysis->pairs));) {
        add_operator(table, analysis);
        add_rank(table, pair->key.major);
        add_rank(table, pair->key.minor);
        add_traffic(table, link_name(pair->transport), &pair->traffic);
        db_end_row(table);
    }
}

void write_analyzer_rows(const struct analyzer_tables *tables, struct analysis *analysis)
{
    if (analysis->is_total)
        return;
    if (tables->time) {
        write_time_row(tables->time, analysis);
        analysis_each_size(analysis, TRANSPORT_LOCAL, write_size_row, tables->bandwidth);
    }
    if (tables->matrix)
        write_matrix_rows(tables->matrix, analysis);
}
