#include "common/analysis/duration_stats.h"

#include "common/stream/record.h"
#include "tests/unit/check.h"

static struct arena arena;

static struct text *text(const char *string)
{
    return text_new(&arena, string, strlen(string));
}

static void check_key(const struct duration_entry *entry, const char *first, const char *second,
                      uint64_t number)
{
    CHECK_STRING(duration_entry_text(entry, 0), first);
    CHECK_STRING(duration_entry_text(entry, 1), second);
    CHECK_UINT(entry->number, number);
}

static void keys_come_in_bytewise_order(void)
{
    struct duration_stats *stats = duration_stats_new();
    duration_stats_add(stats, text("é"), text(""), 0, 1);
    duration_stats_add(stats, text("a"), text("b"), 2, 1);
    duration_stats_add(stats, text("ab"), text(""), 0, 1);
    duration_stats_add(stats, text("a"), text("b"), 1, 1);
    duration_stats_add(stats, text(""), text("a"), 0, 1);
    check_key(duration_stats_next(stats), "", "a", 0);
    check_key(duration_stats_next(stats), "a", "b", 1);
    check_key(duration_stats_next(stats), "a", "b", 2);
    check_key(duration_stats_next(stats), "ab", "", 0);
    check_key(duration_stats_next(stats), "é", "", 0);
    CHECK(!duration_stats_next(stats) && !duration_stats_next(stats));
    duration_stats_free(stats);
}

static void huge_durations_neither_overflow_nor_cancel(void)
{
    struct duration_stats *stats = duration_stats_new();
    for (int64_t i = -1; i <= 1; i++) {
        duration_stats_add(stats, text("long"), text(""), 0, INT64_C(1000000000000) + 3 * i);
        duration_stats_add(stats, text("longest"), text(""), 0, TIME_LIMIT - 1);
    }
    CHECK_NEAR(duration_stats_next(stats)->totals.squares, 18, 1e-3);
    CHECK_INT(duration_stats_next(stats)->totals.total_ns, INT64_MAX);
    duration_stats_free(stats);
}

/* Every key comes back after the table has spilled, so its sums are spread over three runs. */
static void spilled_sums_are_merged(void)
{
    enum { KEYS = 40000 };
    char name[16];
    sorter_set_budget(1 << 20);
    struct duration_stats *stats = duration_stats_new();
    for (int64_t round = 1; round <= 3; round++) {
        for (int key = KEYS; key--; arena_clear(&arena)) {
            snprintf(name, sizeof name, "op%05d", key);
            duration_stats_add(stats, text(name), &empty_text, 0, key + 10 * round);
        }
    }
    int right = 0;
    for (const struct duration_entry *entry; (entry = duration_stats_next(stats));) {
        const struct totals *totals = &entry->totals;
        snprintf(name, sizeof name, "op%05d", right);
        right += strcmp(duration_entry_text(entry, 0), name) == 0 && totals->count == 3 &&
                 totals->total_ns == 3 * right + 60 && totals->min_ns == right + 10 &&
                 totals->max_ns == right + 30 && fabs(totals->squares - 200) < 1e-6;
    }
    CHECK_INT(right, KEYS);
    duration_stats_free(stats);
}

int main(void)
{
    RUN(keys_come_in_bytewise_order);
    RUN(huge_durations_neither_overflow_nor_cancel);
    RUN(spilled_sums_are_merged);
    arena_free(&arena);
    return check_status();
}
