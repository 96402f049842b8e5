/*
 * Sums durations by key, for any number of keys in bounded memory. A key is two texts and a number. Add
 * everything, then read the entries in the bytewise order of their keys.
 */
#ifndef COMMON_ANALYSIS_DURATION_STATS_H
#define COMMON_ANALYSIS_DURATION_STATS_H

#include "common/base/text.h"
#include "common/sort/sorter.h"

struct totals {
    uint64_t count;
    int64_t total_ns; /* stops at INT64_MAX */
    int64_t min_ns, max_ns;
    double mean_ns;
    double squares; /* the sum of the squared distances from the mean, in ns² */
};

/* The key's two texts follow the entry in memory, each with its NUL. */
struct duration_entry {
    struct totals totals;
    uint64_t number;
    uint32_t lengths[2];
};

struct duration_stats;

struct duration_stats *duration_stats_new(void);
/* `ns` is not negative. */
void duration_stats_add(struct duration_stats *stats, struct text *first, struct text *second,
                        uint64_t number, int64_t ns);
/* Returns the next entry, which is valid until the next call, or NULL after the last. */
const struct duration_entry *duration_stats_next(struct duration_stats *stats);
void duration_stats_free(struct duration_stats *stats);

/* The first (0) or the second (1) text of the key. */
const char *duration_entry_text(const struct duration_entry *entry, int which);
const struct duration_entry *duration_entry_copy(const struct duration_entry *entry, struct arena *arena);
bool duration_entry_same_texts(const struct duration_entry *a, const struct duration_entry *b);

/*
 * Adds an item to a sorter, to come out by falling `weight`. The item is a struct of `size` bytes that begins
 * with its sort_key and ends with a duration_entry, which becomes a copy of `entry`.
 */
void *duration_entry_rank(struct sorter *sorter, uint64_t weight, size_t size,
                          const struct duration_entry *entry);

/* The simplest item for duration_entry_rank. */
struct sorted_entry {
    struct sort_key key;
    struct duration_entry entry;
};

#endif
