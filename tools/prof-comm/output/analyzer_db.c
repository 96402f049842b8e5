/* The tables of communication_analyzer.db, and those of torch_npu's analysis.db, which have more columns. */
#include "tools/prof-comm/output/formats.h"

#include <stdlib.h>

#define OPERATOR_COLUMNS "hccl_op_name TEXT, group_name TEXT, "
#define TRAFFIC_COLUMNS "transport_type TEXT, transit_size NUMERIC, transit_time NUMERIC, bandwidth NUMERIC"
#define STEP_COLUMNS ", step TEXT, type TEXT"

static struct db_table *create_table(struct database *database, const char *name, const char *own_columns,
                                     const char *more_columns)
{
    char *columns = xasprintf(OPERATOR_COLUMNS "%s%s", own_columns, more_columns);
    struct db_table *table = database_table(database, name, columns);
    free(columns);
    db_require(table);
    return table;
}

struct analyzer_tables create_analyzer_tables(struct database *database, bool communication, bool matrix,
                                              bool by_step)
{
    struct analyzer_tables tables = {0};
    if (communication) {
        tables.time = create_table(database, "CommAnalyzerTime",
                                   "start_timestamp NUMERIC, elapse_time NUMERIC, transit_time NUMERIC, "
                                   "wait_time NUMERIC, synchronization_time NUMERIC, idle_time NUMERIC",
                                   by_step ? STEP_COLUMNS : "");
        tables.bandwidth = create_table(database, "CommAnalyzerBandwidth",
                                        TRAFFIC_COLUMNS ", large_packet_ratio NUMERIC, package_size NUMERIC, "
                                                        "count NUMERIC, total_duration NUMERIC",
                                        by_step ? STEP_COLUMNS : "");
    }
    if (matrix)
        tables.matrix =
            create_table(database, "CommAnalyzerMatrix", "src_rank TEXT, dst_rank TEXT, " TRAFFIC_COLUMNS,
                         by_step ? STEP_COLUMNS ", op_name TEXT" : "");
    return tables;
}

static void add_step(struct db_table *table, const struct analyzer_tables *tables)
{
    if (tables->step) {
        db_string(table, tables->step);
        db_string(table, tables->class);
    }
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
    db_real(table, round_ratio(traffic_bandwidth(traffic)));
}

static void add_rank(struct db_table *table, uint64_t rank)
{
    char digits[NUMBER_TEXT_LIMIT];
    db_bytes(table, digits, (size_t)(put_u64(digits, rank) - digits));
}

static void write_time_row(const struct analyzer_tables *tables, const struct analysis *analysis)
{
    struct db_table *table = tables->time;
    int64_t whole_us = analysis->start_ns / 1000; /* a double cannot hold the nanoseconds */
    add_operator(table, analysis);
    db_real(table, (double)whole_us + (double)(analysis->start_ns % 1000) / 1000);
    db_real(table, millions(analysis->times.elapse_ns));
    db_real(table, millions(analysis->times.transit_ns));
    db_real(table, millions(analysis->times.wait_ns));
    db_real(table, millions(analysis->times.synchronization_ns));
    db_real(table, millions(idle_ns(&analysis->times)));
    add_step(table, tables);
    db_end_row(table);
}

static void write_size_row(void *context, const struct analysis *analysis, enum transport transport,
                           const struct traffic_sum *size)
{
    const struct analyzer_tables *tables = context;
    struct db_table *table = tables->bandwidth;
    add_operator(table, analysis);
    add_traffic(table, transport_names[transport], &analysis->traffic[transport]);
    db_real(table, round_ratio(large_packet_ratio(&analysis->traffic[transport])));
    db_real(table, millions((int64_t)size->key.minor));
    db_integer(table, size->traffic.packets);
    db_real(table, millions(size->traffic.ns));
    add_step(table, tables);
    db_end_row(table);
}

void write_time_and_bandwidth_rows(const struct analyzer_tables *tables, struct analysis *analysis)
{
    struct analyzer_tables context = *tables;
    write_time_row(tables, analysis);
    analysis_each_size(analysis, TRANSPORT_LOCAL, write_size_row, &context);
}

void write_matrix_row(const struct analyzer_tables *tables, const struct text *name, const struct text *group,
                      const struct traffic_sum *pair, const char *op_name)
{
    struct db_table *table = tables->matrix;
    db_text(table, name);
    db_text(table, group);
    add_rank(table, pair->key.major);
    add_rank(table, pair->key.minor);
    add_traffic(table, link_name(pair->transport), &pair->traffic);
    add_step(table, tables);
    if (tables->step)
        db_string(table, op_name);
    db_end_row(table);
}

void write_analyzer_rows(const struct analyzer_tables *tables, struct analysis *analysis)
{
    if (analysis->is_total)
        return;
    if (tables->time)
        write_time_and_bandwidth_rows(tables, analysis);
    traffic_sums_rewind(&analysis->pairs);
    for (const struct traffic_sum *pair; tables->matrix && (pair = traffic_sums_next(&analysis->pairs));)
        write_matrix_row(tables, analysis->name, analysis->group_text, pair, "");
}
