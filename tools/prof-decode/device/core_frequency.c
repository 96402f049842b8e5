#include "tools/prof-decode/device/core_frequency.h"

#include <stdlib.h>

#include "common/base/search.h"

void core_frequency_add(struct core_frequency *frequency, struct change change)
{
    frequency->stopped |= change.value == 0;
    size_t count = frequency->changes.count;
    const struct change *known = frequency->changes.items;
    if (!count || known[count - 1].value != change.value || known[count - 1].time_ns > change.time_ns)
        *ARRAY_PUSH(frequency->changes) = change;
}

static int compare_changes(const void *a, const void *b)
{
    const struct change *left = a, *right = b;
    if (left->time_ns != right->time_ns)
        return left->time_ns < right->time_ns ? -1 : 1;
    return (left->value > right->value) - (left->value < right->value);
}

void core_frequency_sort(struct core_frequency *frequency)
{
    if (frequency->changes.count)
        qsort(frequency->changes.items, frequency->changes.count, sizeof(struct change), compare_changes);
}

double core_frequency_at(const struct core_frequency *frequency, int64_t time_ns)
{
    const struct change *changes = frequency->changes.items;
    size_t count = frequency->stopped ? 0 : frequency->changes.count;
    size_t past = LOWER_BOUND(i, count, changes[i].time_ns <= time_ns);
    return past ? changes[past - 1].value : frequency->rated_mhz;
}
