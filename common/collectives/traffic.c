#include "common/collectives/traffic.h"

#include <stdlib.h>
#include <string.h>

#include "common/base/search.h"

/* Insertion into an array of this size is cheap, and nearly every operator has fewer keys. */
enum { RECENT_LIMIT = 256 };

void traffic_add(struct traffic *sum, const struct traffic *part)
{
    add_capped(&sum->packets, part->packets);
    add_capped(&sum->large_packets, part->large_packets);
    add_capped(&sum->bytes, part->bytes);
    add_capped(&sum->ns, part->ns);
}

double traffic_bandwidth(const struct traffic *traffic)
{
    return traffic->ns ? (double)traffic->bytes / (double)traffic->ns : 0;
}

/* Adds `part` to `sum` if their keys are equal. */
static bool merge(struct traffic_sum *sum, const struct traffic_sum *part)
{
    if (sum->key.major != part->key.major || sum->key.minor != part->key.minor)
        return false;
    traffic_add(&sum->traffic, &part->traffic);
    sum->transport = part->transport;
    return true;
}

static void spill(struct traffic_sums *sums)
{
    if (!sums->spilled) {
        sums->spilled = sorter_new(sizeof(struct traffic_sum));
        sorter_retain(sums->spilled);
    }
    for (size_t i = 0; i < sums->recent.count; i++) {
        const struct traffic_sum *sum = &sums->recent.items[i];
        *(struct traffic_sum *)sorter_add(sums->spilled, sum->key.major, sum->key.minor, sizeof *sum) = *sum;
    }
    sums->recent.count = 0;
}

static bool is_before(struct sort_key a, struct sort_key b)
{
    return a.major < b.major || (a.major == b.major && a.minor < b.minor);
}

void traffic_sums_add(struct traffic_sums *sums, const struct traffic_sum *sum)
{
    size_t place = LOWER_BOUND(i, sums->recent.count, is_before(sums->recent.items[i].key, sum->key));
    if (place < sums->recent.count && merge(&sums->recent.items[place], sum))
        return;
    ARRAY_RESERVE(sums->recent, sums->recent.count + 1);
    struct traffic_sum *slot = &sums->recent.items[place];
    memmove(slot + 1, slot, (sums->recent.count++ - place) * sizeof *slot);
    *slot = *sum;
    if (sums->recent.count == RECENT_LIMIT)
        spill(sums);
}

void traffic_sums_rewind(struct traffic_sums *sums)
{
    sums->position = 0;
    if (sums->spilled) {
        spill(sums);
        sorter_rewind(sums->spilled);
    }
}

static const struct traffic_sum *peek(struct traffic_sums *sums)
{
    if (sums->spilled)
        return sorter_peek(sums->spilled);
    return sums->position < sums->recent.count ? &sums->recent.items[sums->position] : NULL;
}

const struct traffic_sum *traffic_sums_next(struct traffic_sums *sums)
{
    const struct traffic_sum *sum = peek(sums);
    if (!sum)
        return NULL;
    if (!sums->spilled) {
        sums->position++;
        return sum;
    }
    sums->merged = *sum;
    do
        sorter_drop(sums->spilled);
    while ((sum = peek(sums)) && merge(&sums->merged, sum));
    return &sums->merged;
}

const struct traffic_sum *traffic_sums_next_of(struct traffic_sums *sums, uint64_t major)
{
    const struct traffic_sum *sum = peek(sums);
    return sum && sum->key.major == major ? traffic_sums_next(sums) : NULL;
}

void traffic_sums_clear(struct traffic_sums *sums)
{
    sorter_free(sums->spilled);
    sums->spilled = NULL;
    sums->recent.count = 0;
}

void traffic_sums_free(struct traffic_sums *sums)
{
    sorter_free(sums->spilled);
    free(sums->recent.items);
    *sums = (struct traffic_sums){0};
}
