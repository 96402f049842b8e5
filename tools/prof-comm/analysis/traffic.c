#include "tools/prof-comm/analysis/traffic.h"

#include <stdlib.h>
#include <string.h>

/* Few enough to insert into an array, and more than nearly any operator has. */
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

/* Adds `part` to `sum` if they have one key. */
static bool merge(struct tally *sum, const struct tally *part)
{
    if (sum->key.major != part->key.major || sum->key.minor != part->key.minor)
        return false;
    traffic_add(&sum->traffic, &part->traffic);
    sum->transport = part->transport;
    return true;
}

static void spill(struct tallies *tallies)
{
    if (!tallies->spilled) {
        tallies->spilled = sorter_new(sizeof(struct tally));
        sorter_retain(tallies->spilled);
    }
    for (size_t i = 0; i < tallies->recent.count; i++) {
        const struct tally *tally = &tallies->recent.items[i];
        *(struct tally *)sorter_add(tallies->spilled, tally->key.major, tally->key.minor, sizeof *tally) =
            *tally;
    }
    tallies->recent.count = 0;
}

static size_t count_before(const struct tallies *tallies, struct sort_key key)
{
    size_t low = 0, high = tallies->recent.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        struct sort_key other = tallies->recent.items[middle].key;
        if (other.major < key.major || (other.major == key.major && other.minor < key.minor))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void tallies_add(struct tallies *tallies, const struct tally *tally)
{
    size_t place = count_before(tallies, tally->key);
    if (place < tallies->recent.count && merge(&tallies->recent.items[place], tally))
        return;
    ARRAY_RESERVE(tallies->recent, tallies->recent.count + 1);
    struct tally *slot = &tallies->recent.items[place];
    memmove(slot + 1, slot, (tallies->recent.count++ - place) * sizeof *slot);
    *slot = *tally;
    if (tallies->recent.count == RECENT_LIMIT)
        spill(tallies);
}

void tallies_rewind(struct tallies *tallies)
{
    tallies->position = 0;
    if (tallies->spilled) {
        spill(tallies);
        sorter_rewind(tallies->spilled);
    }
}

static const struct tally *peek(struct tallies *tallies)
{
    if (tallies->spilled)
        return sorter_peek(tallies->spilled);
    return tallies->position < tallies->recent.count ? &tallies->recent.items[tallies->position] : NULL;
}

const struct tally *tallies_next(struct tallies *tallies)
{
    const struct tally *tally = peek(tallies);
    if (!tally)
        return NULL;
    if (!tallies->spilled) {
        tallies->position++;
        return tally;
    }
    tallies->merged = *tally;
    do
        sorter_drop(tallies->spilled);
    while ((tally = peek(tallies)) && merge(&tallies->merged, tally));
    return &tallies->merged;
}

const struct tally *tallies_next_of(struct tallies *tallies, uint64_t major)
{
    const struct tally *tally = peek(tallies);
    return tally && tally->key.major == major ? tallies_next(tallies) : NULL;
}

void tallies_clear(struct tallies *tallies)
{
    sorter_free(tallies->spilled);
    tallies->spilled = NULL;
    tallies->recent.count = 0;
}

void tallies_free(struct tallies *tallies)
{
    sorter_free(tallies->spilled);
    free(tallies->recent.items);
    *tallies = (struct tallies){0};
}
