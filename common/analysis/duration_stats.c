/*
 * Keys are summed in a hash table. When that is full it is written out as a sorted run, and runs of equal
 * generation are merged, like the carries of a binary counter, so that few exist at a time.
 */
#include "common/analysis/duration_stats.h"

#include <stdlib.h>
#include <string.h>

enum { SLOT_LIMIT = 1 << 15, TEXT_BYTES_LIMIT = 4 << 20, GENERATIONS = 64 };

struct slot {
    const struct text *texts[2];
    uint64_t number;
    struct totals totals;
};

struct duration_stats {
    struct text_pool texts;
    struct text_cache_owner text_numbers; /* the pool's texts are numbered from 1 */
    uint64_t text_count;
    struct map slots;
    struct sorter *runs[GENERATIONS];
    struct sorter *result; /* once reading has begun */
};

struct duration_stats *duration_stats_new(void)
{
    struct duration_stats *stats = xcalloc(1, sizeof *stats);
    stats->slots = MAP_OF(struct slot);
    return stats;
}

const char *duration_entry_text(const struct duration_entry *entry, int which)
{
    return (const char *)(entry + 1) + (which ? entry->lengths[0] + 1 : 0);
}

static size_t text_bytes(const struct duration_entry *entry)
{
    return (size_t)entry->lengths[0] + entry->lengths[1] + 2;
}

const struct duration_entry *duration_entry_copy(const struct duration_entry *entry, struct arena *arena)
{
    size_t size = sizeof *entry + text_bytes(entry);
    return memcpy(arena_alloc(arena, size), entry, size);
}

static int compare_texts(const struct duration_entry *a, const struct duration_entry *b)
{
    int order = strcmp(duration_entry_text(a, 0), duration_entry_text(b, 0));
    return order ? order : strcmp(duration_entry_text(a, 1), duration_entry_text(b, 1));
}

bool duration_entry_same_texts(const struct duration_entry *a, const struct duration_entry *b)
{
    return compare_texts(a, b) == 0;
}

static int compare_numbers(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int compare_entries(const struct duration_entry *a, const struct duration_entry *b)
{
    int order = compare_texts(a, b);
    return order ? order : compare_numbers(a->number, b->number);
}

static int compare_slots(const void *left, const void *right)
{
    const struct slot *a = *(const struct slot *const *)left, *b = *(const struct slot *const *)right;
    for (int i = 0; i < 2; i++)
        if (a->texts[i] != b->texts[i])
            return strcmp(a->texts[i]->bytes, b->texts[i]->bytes);
    return compare_numbers(a->number, b->number);
}

/* This is Chan's formula for merging variances. A plain sum of squares would lose precision. */
static inline void combine(struct totals *sum, const struct totals *more)
{
    double distance = more->mean_ns - sum->mean_ns;
    double step = distance * (double)more->count / (double)(sum->count + more->count);
    sum->squares += more->squares + distance * step * (double)sum->count;
    sum->mean_ns += step;
    sum->count += more->count;
    sum->total_ns += MIN(more->total_ns, INT64_MAX - sum->total_ns);
    sum->min_ns = MIN(sum->min_ns, more->min_ns);
    sum->max_ns = MAX(sum->max_ns, more->max_ns);
}

void *duration_entry_rank(struct sorter *sorter, uint64_t weight, size_t size,
                          const struct duration_entry *entry)
{
    char *item = sorter_add(sorter, UINT64_MAX - weight, sorter_count(sorter), size + text_bytes(entry));
    memcpy(item + size - sizeof *entry, entry, sizeof *entry + text_bytes(entry));
    return item;
}

static void append_slot(struct sorter *run, const struct slot *slot)
{
    struct duration_entry entry = {
        slot->totals, slot->number, {slot->texts[0]->length, slot->texts[1]->length}};
    struct sorted_entry *item = sorter_add(run, 0, sorter_count(run), sizeof *item + text_bytes(&entry));
    item->entry = entry;
    char *to = (char *)(item + 1);
    for (int i = 0; i < 2; i++)
        to = mempcpy(to, slot->texts[i]->bytes, slot->texts[i]->length + 1);
}

static struct sorter *move_slots_to_run(struct duration_stats *stats)
{
    size_t count = stats->slots.count;
    const void **slots = xcalloc(count + 1, sizeof *slots);
    for (size_t i = 0; i < count; i++)
        slots[i] = map_value_at(&stats->slots, i);
    qsort(slots, count, sizeof *slots, compare_slots);
    struct sorter *run = sorter_new(0);
    for (size_t i = 0; i < count; i++)
        append_slot(run, slots[i]);
    free(slots);
    map_free(&stats->slots);
    text_pool_free(&stats->texts);
    stats->text_count = 0;
    return run;
}

static const struct duration_entry *entry_in(const char *item)
{
    return item ? (const void *)(item + offsetof(struct sorted_entry, entry)) : NULL;
}

/* Frees both of the runs that it is given. */
static struct sorter *merge_runs(struct sorter *left, struct sorter *right)
{
    struct sorter *merged = sorter_new(0);
    for (;;) {
        const struct duration_entry *a = entry_in(sorter_peek(left)), *b = entry_in(sorter_peek(right));
        if (!a && !b)
            break;
        int order = !a ? 1 : !b ? -1 : compare_entries(a, b);
        struct sorted_entry *copy = duration_entry_rank(merged, 0, sizeof *copy, order <= 0 ? a : b);
        if (order == 0)
            combine(&copy->entry.totals, &b->totals);
        if (order <= 0)
            sorter_drop(left);
        if (order >= 0)
            sorter_drop(right);
    }
    sorter_free(left);
    sorter_free(right);
    return merged;
}

static void spill(struct duration_stats *stats)
{
    struct sorter *run = move_slots_to_run(stats);
    size_t generation = 0;
    for (; stats->runs[generation]; generation++) {
        run = merge_runs(stats->runs[generation], run);
        stats->runs[generation] = NULL;
    }
    stats->runs[generation] = run;
}

/* Returns the pool's copy of the text, and its number. The empty text is in no pool, and has the number 0. */
static const struct text *keep(struct duration_stats *stats, struct text *text, uint64_t *number)
{
    if (!text->length) {
        *number = 0;
        return &empty_text;
    }
    struct text *kept = text_keep(&stats->texts, text);
    union text_cache *cache = text_cache(kept, &stats->text_numbers);
    if (!cache->number)
        cache->number = ++stats->text_count;
    *number = cache->number;
    return kept;
}

void duration_stats_add(struct duration_stats *stats, struct text *first, struct text *second,
                        uint64_t number, int64_t ns)
{
    uint64_t high, low;
    const struct text *kept_first = keep(stats, first, &high), *kept_second = keep(stats, second, &low);
    struct totals one = {.count = 1, .total_ns = ns, .min_ns = ns, .max_ns = ns, .mean_ns = (double)ns};
    bool added;
    struct slot *slot = map_insert(&stats->slots, high << 32 | low, number, &added);
    if (!added) {
        combine(&slot->totals, &one);
        return;
    }
    *slot = (struct slot){{kept_first, kept_second}, number, one};
    if (stats->slots.count == SLOT_LIMIT || stats->texts.arena.total > TEXT_BYTES_LIMIT)
        spill(stats);
}

static struct sorter *merge_everything(struct duration_stats *stats)
{
    struct sorter *run = move_slots_to_run(stats);
    for (size_t generation = 0; generation < GENERATIONS; generation++) {
        if (stats->runs[generation])
            run = merge_runs(stats->runs[generation], run);
        stats->runs[generation] = NULL;
    }
    return run;
}

const struct duration_entry *duration_stats_next(struct duration_stats *stats)
{
    if (!stats->result)
        stats->result = merge_everything(stats);
    return entry_in(sorter_next(stats->result));
}

void duration_stats_free(struct duration_stats *stats)
{
    for (size_t generation = 0; generation < GENERATIONS; generation++)
        sorter_free(stats->runs[generation]);
    sorter_free(stats->result);
    map_free(&stats->slots);
    text_pool_free(&stats->texts);
    free(stats);
}
