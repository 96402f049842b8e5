#include "tools/prof-comm/output/tables.h"

static void add_bytes(struct table *table, enum table_format format, int64_t bytes)
{
    if (format == TABLE_ALIGNED)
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

static void start_row(const struct listing *listing, const struct analysis *analysis)
{
    if (listing->with_ranks)
        table_rank(listing->table, listing->capture);
    table_device(listing->table, analysis->device);
    table_text(listing->table, analysis->name);
    table_optional_text(listing->table, analysis->group_text);
}

static void write_time_row(struct listing *listing, struct analysis *analysis)
{
    struct table *table = listing->table;
    start_row(listing, analysis);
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
                           const struct tally *size)
{
    const struct listing *listing = context;
    struct table *table = listing->table;
    start_row(listing, analysis);
    add_traffic_cells(table, listing->format, transport_names[transport], &analysis->traffic[transport]);
    table_fixed(table, large_packet_ratio(&analysis->traffic[transport]), RATIO_DECIMALS);
    if (size->traffic.packets) {
        add_bytes(table, listing->format, (int64_t)size->key.minor);
        table_i64(table, size->traffic.packets);
        table_duration(table, size->traffic.ns);
    }
    table_end_row(table);
}

static void write_bandwidth_rows(struct listing *listing, struct analysis *analysis)
{
    analysis_each_size(analysis, TRANSPORT_COUNT, write_size_row, listing);
}

static void write_matrix_rows(struct listing *listing, struct analysis *analysis)
{
    tallies_rewind(&analysis->pairs);
    for (const struct tally *pair; (pair = tallies_next(&analysis->pairs));) {
        start_row(listing, analysis);
        table_u64(listing->table, pair->key.major);
        table_u64(listing->table, pair->key.minor);
        add_traffic_cells(listing->table, listing->format, link_name(pair->transport), &pair->traffic);
        table_end_row(listing->table);
    }
}

static const struct {
    const char *headings;
    void (*write)(struct listing *listing, struct analysis *analysis);
} kinds[] = {
    [LISTING_TIME] = {"start(us),elapse(us),transit(us),wait(us),synchronization(us),idle(us),wait_ratio,"
                      "synchronization_ratio",
                      write_time_row},
    [LISTING_BANDWIDTH] = {TRAFFIC_HEADINGS ",large_packet_ratio,packet_size(B),packets,packet_time(us)",
                           write_bandwidth_rows},
    [LISTING_MATRIX] = {"src_rank,dst_rank," TRAFFIC_HEADINGS, write_matrix_rows},
};

void listing_start(const struct listing *listing)
{
    if (listing->with_ranks)
        table_column(listing->table, "rank");
    table_columns(listing->table, "device,operator,group");
    table_columns(listing->table, kinds[listing->kind].headings);
}

void listing_write(struct listing *listing, struct analysis *analysis)
{
    table_set_origin(listing->table, listing->capture->start_ns);
    kinds[listing->kind].write(listing, analysis);
}
