#include "tools/prof-comm/job/links.h"

#include "tools/prof-comm/output/tables.h"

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

static struct sorter *sort_by_bandwidth(struct job *job, uint64_t counts[TRANSPORT_COUNT])
{
    struct traffic_sums merged = merge_across_groups(job);
    struct sorter *sorter = sorter_new(sizeof(struct link));
    sorter_retain(sorter);
    traffic_sums_rewind(&merged);
    for (const struct traffic_sum *sum; (sum = traffic_sums_next(&merged));) {
        double bandwidth = traffic_bandwidth(&sum->traffic);
        if (bandwidth > 0) {
            struct link link = link_of(job, sum);
            add_link(sorter, link.transport, sortable(bandwidth), &link);
            counts[link.transport]++;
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
        link.ratio = traffic_bandwidth(&link.traffic) / link.median;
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
        table_fixed(table, link->median, RATIO_DECIMALS);
        table_fixed(table, link->ratio, RATIO_DECIMALS);
        table_i64(table, link->traffic.packets);
        table_optional_text(table, member->host);
        table_device(table, member->device);
        if (link->instance != NONE) {
            table_numeral(table, job->instances.items[link->instance].group);
            table_optional(table, link->rank_inside);
        }
        table_end_row(table);
    }
}
