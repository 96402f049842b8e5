#include "tools/prof-summary/analysis/ranking.h"

/*
 * A group's entries differ in their numbers, and so come out in this order: the totals, the count of delays,
 * the sums, one for each distinct duration, and one for each distinct delay.
 */
enum { TOTALS, DELAY_COUNT, FIRST_SUM };
#define DURATIONS ((uint64_t)TIME_LIMIT)
#define DELAYS (2 * DURATIONS)

static void add_entry(struct ranking *ranking, struct group_texts group, uint64_t number, int64_t value)
{
    if (!ranking->stats)
        ranking->stats = duration_stats_new();
    duration_stats_add(ranking->stats, group.first, group.second, number, value);
}

void ranking_add(struct ranking *ranking, struct group_texts group, int64_t ns)
{
    add_entry(ranking, group, TOTALS, ns);
    add_entry(ranking, group, DURATIONS + (uint64_t)MIN(ns, TIME_LIMIT - 1), 0);
}

void ranking_add_to_sum(struct ranking *ranking, struct group_texts group, unsigned sum, int64_t value)
{
    add_entry(ranking, group, FIRST_SUM + sum, value);
}

void ranking_add_delay(struct ranking *ranking, struct group_texts group, int64_t ns)
{
    add_entry(ranking, group, DELAY_COUNT, 0);
    add_entry(ranking, group, DELAYS + (uint64_t)MIN(ns, TIME_LIMIT - 1), 0);
}

/* By nearest rank, a percentile is the least value that at least so many percent do not exceed. */
static bool is_below_percentile(uint64_t lesser_values, uint64_t count, unsigned percent)
{
    return lesser_values * 100 < count * percent;
}

/* Reads a group's entries after its totals, and returns the first entry of the next group. */
static const struct duration_entry *
complete_group(struct duration_stats *stats, const struct duration_entry *first, struct ranked_group *group)
{
    uint64_t delay_count = 0, delays_seen = 0, durations_seen = 0;
    const struct duration_entry *entry;
    while ((entry = duration_stats_next(stats)) && duration_entry_same_texts(entry, first)) {
        const struct totals *totals = &entry->totals;
        int64_t ns = (int64_t)(entry->number % DURATIONS);
        if (entry->number == DELAY_COUNT) {
            delay_count = totals->count;
        } else if (entry->number < DURATIONS) {
            bool has_overflowed = totals->total_ns == INT64_MAX;
            group->sums[entry->number - FIRST_SUM] =
                has_overflowed ? totals->mean_ns * (double)totals->count : (double)totals->total_ns;
        } else if (entry->number < DELAYS) {
            if (is_below_percentile(durations_seen, group->entry.totals.count, 50))
                group->p50_ns = ns;
            if (is_below_percentile(durations_seen, group->entry.totals.count, 99))
                group->p99_ns = ns;
            durations_seen += totals->count;
        } else {
            if (is_below_percentile(delays_seen, delay_count, 50))
                group->median_delay_ns = ns;
            delays_seen += totals->count;
        }
    }
    return entry;
}

static void rank_groups(struct ranking *ranking)
{
    struct arena arena = {0};
    for (const struct duration_entry *entry = duration_stats_next(ranking->stats); entry;
         arena_clear(&arena)) {
        const struct duration_entry *first = duration_entry_copy(entry, &arena);
        struct ranked_group group = {.median_delay_ns = -1, .entry = *first};
        entry = complete_group(ranking->stats, first, &group);
        if (first->number != TOTALS)
            continue;
        struct ranked_group *item =
            duration_entry_rank(ranking->groups, (uint64_t)first->totals.total_ns, sizeof *item, first);
        group.key = item->key;
        *item = group;
        ranking->whole_ns += (double)first->totals.total_ns;
    }
    arena_free(&arena);
}

const struct ranked_group *ranking_next(struct ranking *ranking)
{
    if (!ranking->stats)
        return NULL;
    if (!ranking->groups) {
        ranking->groups = sorter_new(0);
        rank_groups(ranking);
    }
    return sorter_next(ranking->groups);
}

void ranking_total_cells(const struct ranking *ranking, struct table *table, const struct ranked_group *group)
{
    table_duration(table, group->entry.totals.total_ns);
    table_share(table, percent_of((double)group->entry.totals.total_ns, ranking->whole_ns));
    table_u64(table, group->entry.totals.count);
}

void ranking_cells(const struct ranking *ranking, struct table *table, const struct ranked_group *group)
{
    ranking_total_cells(ranking, table, group);
    table_duration(table, group->p50_ns);
    table_duration(table, group->p99_ns);
}

void ranking_free(struct ranking *ranking)
{
    if (ranking->stats)
        duration_stats_free(ranking->stats);
    sorter_free(ranking->groups);
}
