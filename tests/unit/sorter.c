#include "common/sort/sorter.h"

#include "common/base/map.h"
#include "tests/unit/check.h"

struct item {
    struct sort_key key;
    uint64_t serial, size;
    unsigned char filler[];
};

static void add_items(struct sorter *sorter, uint64_t count, size_t filler_limit)
{
    for (uint64_t serial = 0; serial < count; serial++) {
        uint64_t chance = hash_bytes(&serial, sizeof serial);
        size_t size = chance % (filler_limit + 1);
        struct item *item =
            sorter_add(sorter, (chance >> 20) % 1000 << 40, (chance >> 40) % 3, sizeof *item + size);
        item->serial = serial;
        item->size = size;
        memset(item->filler, (int)(serial & 0xFF), size);
    }
}

static bool comes_after(const struct item *item, const struct item *last)
{
    if (item->key.major != last->key.major)
        return item->key.major > last->key.major;
    return item->key.minor != last->key.minor ? item->key.minor > last->key.minor
                                              : item->serial > last->serial;
}

static void check_all_in_stable_order(struct sorter *sorter, uint64_t count)
{
    struct item last = {0};
    uint64_t seen = 0, wrong = 0;
    for (const struct item *item; (item = sorter_next(sorter));) {
        wrong += seen++ && !comes_after(item, &last);
        wrong += item->size && item->filler[item->size - 1] != (item->serial & 0xFF);
        last = *item;
    }
    CHECK_UINT(seen, count);
    CHECK_UINT(wrong, 0);
}

static void check_sorting(size_t item_size, uint64_t count, size_t filler_limit)
{
    struct sorter *sorter = sorter_new(item_size);
    sorter_retain(sorter);
    add_items(sorter, count, filler_limit);
    check_all_in_stable_order(sorter, count);
    sorter_rewind(sorter);
    check_all_in_stable_order(sorter, count);
    sorter_free(sorter);
}

static void nothing(void)
{
    check_sorting(0, 0, 0);
}

static void items_that_fit_in_memory(void)
{
    check_sorting(sizeof(struct item), 20000, 0);
}

static void items_that_spill(void)
{
    check_sorting(0, 100000, 100);
}

/* One run then gives many items in a row, some of which lie across the end of its buffer. */
static void ordered_items_that_spill(void)
{
    const uint64_t count = 60000;
    struct sorter *sorter = sorter_new(0);
    for (uint64_t serial = 0; serial < count; serial++) {
        size_t size = serial % 301;
        struct item *item = sorter_add(sorter, serial, 0, sizeof *item + size);
        item->serial = serial;
        item->size = size;
        memset(item->filler, (int)(serial & 0xFF), size);
    }
    check_all_in_stable_order(sorter, count);
    sorter_free(sorter);
}

static void items_that_are_larger_than_a_chunk(void)
{
    check_sorting(0, 40, 900000);
}

/* A chunk ends when the next item does not fit, so each run holds one low key and one high key. */
static void more_overlapping_runs_than_one_merge_takes(void)
{
    const uint64_t count = 2200;
    struct sorter *sorter = sorter_new(0);
    for (uint64_t serial = 0; serial < count; serial++) {
        struct item *item = sorter_add(sorter, serial % 2 * count + count - serial, 0, 180000);
        item->serial = serial;
        item->size = 0;
    }
    check_all_in_stable_order(sorter, count);
    sorter_free(sorter);
}

static uint64_t major_of(const struct sort_key *key)
{
    return key ? key->major : 0;
}

static void next_mixes_with_peek_drop_and_rewind(void)
{
    struct sorter *sorter = sorter_new(sizeof(struct sort_key));
    sorter_retain(sorter);
    for (uint64_t major = 4; major; major--)
        sorter_add(sorter, major, 0, sizeof(struct sort_key));
    CHECK_UINT(major_of(sorter_peek(sorter)), 1);
    CHECK_UINT(major_of(sorter_next(sorter)), 1);
    CHECK_UINT(major_of(sorter_next(sorter)), 2);
    CHECK_UINT(major_of(sorter_peek(sorter)), 2);
    sorter_drop(sorter);
    CHECK_UINT(major_of(sorter_next(sorter)), 3);
    sorter_rewind(sorter);
    for (uint64_t major = 1; major <= 4; major++)
        CHECK_UINT(major_of(sorter_next(sorter)), major);
    CHECK(!sorter_next(sorter));
    CHECK(!sorter_next(sorter));
    sorter_free(sorter);
}

int main(void)
{
    sorter_set_budget(2 << 20);
    RUN(nothing);
    RUN(items_that_fit_in_memory);
    RUN(items_that_spill);
    RUN(ordered_items_that_spill);
    RUN(items_that_are_larger_than_a_chunk);
    RUN(more_overlapping_runs_than_one_merge_takes);
    RUN(next_mixes_with_peek_drop_and_rewind);
    return check_status();
}
