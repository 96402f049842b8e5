#include "tools/prof-comm/output/tables.h"

static void add_bytes(struct table *table, enum table_format format, int64_t bytes)
{
    if (table_is_readable(format))
        table_size(table, (double)bytes, 1);
    else
        table_i64(table, bytes);
}

void add_traffic_cells(struct table *table, enum table_format format, const char *transport,
                       const struct traffic *traffic)
{
    if (transport)
        table_string(table, transport);
    else
        table_missing(table);
    add_bytes(table, format, traffic->bytes);
    table_duration(table, traffic->ns);
    table_fixed(table, traffic_bandwidth(traffic), RATIO_DECIMALS);
}

static void start_row(const struct op_table *op_table, const struct analysis *analysis)
{
    table_rank(op_table->table, op_table->capture);
    table_device(op_table->table, analysis->device);
    if (op_table->by_step)
        table_optional_text(op_table->table, op_table->step);
    table_text(op_table->table, analysis->name);
    if (op_table->by_step)
        return;
    struct text **name = analysis->is_total ? NULL : map_find(&op_table->group_names, analysis->group, 0);
    table_optional_text(op_table->table, name ? *name : analysis->group_text);
}

static void write_time_row(struct op_table *op_table, struct analysis *analysis)
{
    struct table *table = op_table->table;
    start_row(op_table, analysis);
    table_time(table, analysis->start_ns);
    table_duration(table, analysis->times.elapse_ns);
    table_duration(table, analysis->times.transit_ns);
    table_duration(table, analysis->times.wait_ns);
    table_duration(table, analysis->times.synchronization_ns);
    table_duration(table, idle_ns(&analysis->times));
    table_fixed(table, wait_ratio(&analysis->times), RATIO_DECIMALS);
    table_fixed(table, synchronization_ratio(&analysis->times), RATIO_DECIMALS);
    table_end_row(table);
}

static void write_size_row(void *context, const struct analysis *analysis, enum transport transport,
                           const struct traffic_sum *size)
{
    const struct op_table *op_table = context;
    struct table *table = op_table->table;
    start_row(op_table, analysis);
    add_traffic_cells(table, op_table->format, transport_names[transport], &analysis->traffic[transport]);
    table_fixed(table, large_packet_ratio(&analysis->traffic[transport]), RATIO_DECIMALS);
    if (size->traffic.packets) {
        add_bytes(table, op_table->format, (int64_t)size->key.minor);
        table_i64(table, size->traffic.packets);
        table_duration(table, size->traffic.ns);
    }
    table_end_row(table);
}

static void write_bandwidth_rows(struct op_table *op_table, struct analysis *analysis)
{
    analysis_each_size(analysis, TRANSPORT_COUNT, write_size_row, op_table);
}

static void write_matrix_rows(struct op_table *op_table, struct analysis *analysis)
{
    traffic_sums_rewind(&analysis->pairs);
    for (const struct traffic_sum *pair; (pair = traffic_sums_next(&analysis->pairs));) {
        start_row(op_table, analysis);
        table_u64(op_table->table, pair->key.major);
        table_u64(op_table->table, pair->key.minor);
        add_traffic_cells(op_table->table, op_table->format, link_name(pair->transport), &pair->traffic);
        table_end_row(op_table->table);
    }
}

static const struct {
    const char *headings;
    void (*write)(struct op_table *op_table, struct analysis *analysis);
} kinds[] = {
    [OP_TABLE_TIME] = {"start(us),elapse(us),transit(us),wait(us),synchronization(us),idle(us),wait_ratio,"
                       "synchronization_ratio",
                       write_time_row},
    [OP_TABLE_BANDWIDTH] = {TRAFFIC_HEADINGS ",large_packet_ratio,packet_size(B),packets,packet_time(us)",
                            write_bandwidth_rows},
    [OP_TABLE_MATRIX] = {"src_rank,dst_rank," TRAFFIC_HEADINGS, write_matrix_rows},
};

void op_table_start(struct op_table *op_table)
{
    op_table->group_names = MAP_OF(struct text *);
    table_column(op_table->table, "rank");
    table_columns(op_table->table, op_table->by_step ? "device,step,class" : "device,operator,group");
    table_columns(op_table->table, kinds[op_table->kind].headings);
    table_set_row_order(op_table->table, 0); /* holds the rows back, even if no capture comes */
}

void op_table_start_capture(struct op_table *op_table, const struct prologue *prologue)
{
    op_table->capture = &prologue->capture;
    op_table->capture_count++;
    table_set_row_order(op_table->table, prologue->capture.rank);
    map_free(&op_table->group_names);
    for (size_t i = 0; i < prologue->groups.count && table_is_readable(op_table->format); i++) {
        const struct group *group = &prologue->groups.items[i];
        if (group->name->length)
            *(struct text **)map_insert(&op_table->group_names, group->id, 0, NULL) = group->name;
    }
}

void op_table_finish(struct op_table *op_table)
{
    if (!op_table->with_ranks && op_table->capture_count <= 1)
        table_hide_column(op_table->table, "rank");
    map_free(&op_table->group_names);
}

void op_table_write(struct op_table *op_table, struct analysis *analysis)
{
    table_set_origin(op_table->table, op_table->capture->start_ns);
    kinds[op_table->kind].write(op_table, analysis);
}
