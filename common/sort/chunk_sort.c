#include "common/sort/chunk_sort.h"
#include "common/base/alloc.h"

#include <string.h>

enum { RADIX_BITS = 10, RADIX = 1 << RADIX_BITS, INSERTION_MOVES_EACH = 4, INSERTION_MOVES_FREE = 512 };

static inline bool entry_less(const struct sort_entry *a, const struct sort_entry *b)
{
    return a->major != b->major ? a->major < b->major : a->item->minor < b->item->minor;
}

/* An insertion sort that gives up if the entries are far from sorted. Equal ones keep their order even then.
 */
static bool try_insertion(struct sort_entry *entries, size_t count)
{
    size_t moves = 0;
    for (size_t i = 1; i < count; i++) {
        struct sort_entry entry = entries[i];
        size_t place = i;
        for (; place && entry_less(&entry, &entries[place - 1]); place--)
            entries[place] = entries[place - 1];
        entries[place] = entry;
        moves += i - place;
        if (moves > INSERTION_MOVES_FREE + INSERTION_MOVES_EACH * i)
            return false;
    }
    return true;
}

/* Sorts by `major` alone, and skips the bits that are equal in all entries. */
static struct sort_entry *radix_sort(struct sort_entry *entries, struct sort_entry *spare, size_t count)
{
    uint64_t varying = 0;
    for (size_t i = 1; i < count; i++)
        varying |= entries[i].major ^ entries[0].major;
    while (varying) {
        int shift = __builtin_ctzll(varying);
        varying &= ~((uint64_t)(RADIX - 1) << shift);
        uint32_t places[RADIX] = {0};
        for (size_t i = 0; i < count; i++)
            places[entries[i].major >> shift & (RADIX - 1)]++;
        for (uint32_t digit = 0, total = 0; digit < RADIX; digit++) {
            uint32_t size = places[digit];
            places[digit] = total;
            total += size;
        }
        for (size_t i = 0; i < count; i++)
            spare[places[entries[i].major >> shift & (RADIX - 1)]++] = entries[i];
        struct sort_entry *sorted = spare;
        spare = entries;
        entries = sorted;
    }
    return entries;
}

/* Sorts entries that all have the same major key. */
static void sort_by_minor(struct sort_entry *entries, struct sort_entry *spare, size_t count)
{
    if (try_insertion(entries, count))
        return;
    for (size_t i = 0; i < count; i++)
        entries[i].major = entries[i].item->minor;
    const struct sort_entry *sorted = radix_sort(entries, spare, count);
    for (size_t i = 0; i < count; i++)
        entries[i] = (struct sort_entry){sorted[i].item->major, sorted[i].item};
}

struct sort_entry *sort_entries(struct sort_entry *entries, struct sort_entry *spare, size_t count)
{
    if (try_insertion(entries, count))
        return entries;
    struct sort_entry *sorted = radix_sort(entries, spare, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && sorted[end].major == sorted[first].major)
            end++;
        if (end - first > 1)
            sort_by_minor(sorted + first, sorted == entries ? spare : entries, end - first);
    }
    return sorted;
}
