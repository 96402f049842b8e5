#include "tools/prof-comm/job/links.h"

#include <math.h>

#include "tools/prof-comm/output/tables.h"

/*
 * The time of a small packet is mostly latency, which says nothing of the link's bandwidth. A link is judged
 * if its mean packet is ample, or else is not tiny and has a fair part of the usual size on its transport.
 */
enum { TINY_PACKET = 512, AMPLE_PACKET = 1000000, USUAL_PACKET_DIVISOR = 16 };

static void add_link(struct sorter *sorter, uint64_t major, uint64_t minor, const struct link *link)
{
    struct link *added = sorter_add(sorter, major, minor, sizeof *added);
    *added = *link;
    added->key = (struct sort_key){major, minor};
}

/* Several groups use one wire, and each has its own number for the other end. */
static struct traffic_sums merge_across_groups(struct job *job)
{
    struct traffic_sums merged = {0};
    traffic_sums_rewind(&job->links);
    for (const struct traffic_sum *sum; (sum = traffic_sums_next(&job->links));) {
        struct traffic_sum link = *sum;
        uint32_t rank = job_rank_of(job, (uint32_t)(link.key.minor >> 32), (uint32_t)link.key.minor);
        if (rank != NONE)
            link.key.minor = remote_end(NONE, rank);
        traffic_sums_add(&merged, &link);
    }
    traffic_sums_free(&job->links);
    return merged;
}

static struct link link_of(const struct job *job, const struct traffic_sum *sum)
{
    uint32_t member = (uint32_t)(sum->key.major >> 32);
    uint32_t instance = (uint32_t)(sum->key.minor >> 32), rank = (uint32_t)sum->key.minor;
    return (struct link){
        .source = job->members.items[member].rank,
        .target = instance == NONE ? rank : NONE,
        .member = member,
        .instance = instance,
        .rank_inside = instance == NONE ? NONE : rank,
        .transport = sum->transport,
        .traffic = sum->traffic,
    };
}

static double mean_packet(const struct traffic *traffic)
{
    return (double)traffic->bytes / (double)MAX(traffic->packets, 1);
}

/* Sets the mean packet size that a link of each transport needs to be judged. */
static void find_least_packets(struct traffic_sums *links, double least[TRANSPORT_COUNT])
{
    double bytes[TRANSPORT_COUNT] = {0}, weighted[TRANSPORT_COUNT] = {0};
    traffic_sums_rewind(links);
    for (const struct traffic_sum *sum; (sum = traffic_sums_next(links));) {
        bytes[sum->transport] += (double)sum->traffic.bytes;
        weighted[sum->transport] += (double)sum->traffic.bytes * mean_packet(&sum->traffic);
    }
    for (size_t i = 0; i < TRANSPORT_COUNT; i++)
        least[i] = MAX(TINY_PACKET, MIN(weighted[i] / MAX(bytes[i], 1) / USUAL_PACKET_DIVISOR, AMPLE_PACKET));
}

/* The links that cannot be judged come last, and are not counted. */
static struct sorter *sort_by_bandwidth(struct job *job, uint64_t counts[TRANSPORT_COUNT])
{
    struct traffic_sums merged = merge_across_groups(job);
    double least_packets[TRANSPORT_COUNT];
    find_least_packets(&merged, least_packets);
    struct sorter *sorter = sorter_new(sizeof(struct link));
    sorter_retain(sorter);
    traffic_sums_rewind(&merged);
    for (const struct traffic_sum *sum; (sum = traffic_sums_next(&merged));) {
        double bandwidth = traffic_bandwidth(&sum->traffic);
        if (bandwidth > 0) {
            struct link link = link_of(job, sum);
            link.is_judged = mean_packet(&sum->traffic) >= least_packets[link.transport];
            add_link(sorter, link.is_judged ? link.transport : TRANSPORT_COUNT, sortable(bandwidth), &link);
            counts[link.transport] += link.is_judged;
        }
    }
    traffic_sums_free(&merged);
    return sorter;
}

/* Consumes the next `count` links, and returns their median bandwidth. */
static double take_median(struct sorter *by_bandwidth, uint64_t count)
{
    double median = 0;
    for (uint64_t i = 0; i < count; i++) {
        const struct link *link = sorter_next(by_bandwidth);
        median += traffic_bandwidth(&link->traffic) * ((i == (count - 1) / 2) + (i == count / 2)) / 2;
    }
    return median;
}

struct sorter *sort_links(struct job *job)
{
    uint64_t counts[TRANSPORT_COUNT] = {0};
    double medians[TRANSPORT_COUNT];
    struct sorter *by_bandwidth = sort_by_bandwidth(job, counts);
    for (size_t i = 0; i < TRANSPORT_COUNT; i++)
        medians[i] = take_median(by_bandwidth, counts[i]);

    struct sorter *by_ratio = sorter_new(sizeof(struct link));
    sorter_retain(by_ratio);
    sorter_rewind(by_bandwidth);
    for (const struct link *next; (next = sorter_next(by_bandwidth));) {
        struct link link = *next;
        link.median = medians[link.transport];
        link.ratio = link.is_judged ? traffic_bandwidth(&link.traffic) / link.median : INFINITY;
        add_link(by_ratio, sortable(link.ratio), (uint64_t)link.source << 32 | link.target, &link);
    }
    sorter_free(by_bandwidth);
    return by_ratio;
}

void write_links(struct table *table, enum table_format format, const struct job *job, struct sorter *links)
{
    table_columns(table, "src_rank,dst_rank," TRAFFIC_HEADINGS ",median(GB/s),of_median,packets,host,device,"
                         "dst_group,dst_group_rank");
    sorter_rewind(links);
    for (const struct link *link; (link = sorter_next(links));) {
        const struct job_member *member = &job->members.items[link->member];
        table_optional(table, link->source);
        table_optional(table, link->target);
        add_traffic_cells(table, format, link_name(link->transport), &link->traffic);
        if (link->is_judged) {
            table_fixed(table, link->median, RATIO_DECIMALS);
            table_fixed(table, link->ratio, RATIO_DECIMALS);
        } else {
            table_missing(table);
            table_missing(table);
        }
        table_i64(table, link->traffic.packets);
        table_optional_text(table, member->host);
        table_device(table, member->device);
        if (link->instance != NONE) {
            const struct group_instance *instance = &job->instances.items[link->instance];
            if (table_is_readable(format))
                table_text(table, instance->name);
            else
                table_numeral(table, instance->group);
            table_optional(table, link->rank_inside);
        }
        table_end_row(table);
    }
}
