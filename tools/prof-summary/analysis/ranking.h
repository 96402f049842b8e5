/* Groups by falling total time, with exact percentiles, in bounded memory. Add everything, then read. */
#ifndef PROF_SUMMARY_ANALYSIS_RANKING_H
#define PROF_SUMMARY_ANALYSIS_RANKING_H

#include "tools/prof-summary/report.h"

#define RANKING_TOTAL_COLUMNS "Total Time(us),Share(%),Count"
#define RANKING_COLUMNS RANKING_TOTAL_COLUMNS ",p50(us),p99(us)"

enum { RANKING_SUMS = 28 };

struct ranked_group {
    struct sort_key key;
    int64_t p50_ns, p99_ns;
    int64_t median_delay_ns; /* negative if the group has no delays */
    double sums[RANKING_SUMS];
    struct duration_entry entry;
};

/* Start with all zero. */
struct ranking {
    struct duration_stats *stats;
    struct sorter *groups;
    double whole_ns; /* of all groups, once reading has begun */
};

/* The group of one name. It clears the arena, and is valid until that happens again. */
static inline struct group_texts group_named(struct arena *scratch, const char *name)
{
    arena_clear(scratch);
    return (struct group_texts){text_new(scratch, name, strlen(name)), &empty_text};
}

/* One of the group's sums, as a time. */
static inline int64_t ranked_time(const struct ranked_group *group, unsigned sum)
{
    return (int64_t)MIN(group->sums[sum], (double)TIME_LIMIT);
}

/* Times and values are from 0 to TIME_LIMIT. A group exists only if ranking_add was called for it. */
void ranking_add(struct ranking *ranking, struct group_texts group, int64_t ns);
void ranking_add_to_sum(struct ranking *ranking, struct group_texts group, unsigned sum, int64_t value);
void ranking_add_delay(struct ranking *ranking, struct group_texts group, int64_t ns);

/* Returns NULL after the last. The group is valid until the next call. */
const struct ranked_group *ranking_next(struct ranking *ranking);
/* These add the cells of RANKING_TOTAL_COLUMNS and of RANKING_COLUMNS. */
void ranking_total_cells(const struct ranking *ranking, struct table *table,
                         const struct ranked_group *group);
void ranking_cells(const struct ranking *ranking, struct table *table, const struct ranked_group *group);
void ranking_free(struct ranking *ranking);

#endif
