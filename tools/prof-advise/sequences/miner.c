/*
 * A model repeats a few stretches thousands of times, so the miner works on a sample that holds each distinct
 * stretch once, with its count and the summed time of each of its kernels. In the sample it groups the
 * positions by the one label that starts there, then by two, and so on, and drops a group as soon as it is
 * too rare. The group whose occurrences take most time is the sequence, or a longer one around it that takes
 * nearly as much. Its occurrences are then struck out, and the search starts again.
 */
#include "tools/prof-advise/sequences/miner.h"

#include <math.h>
#include <stdlib.h>

#include "tools/prof-advise/sequences/lookahead.h"

enum { SAMPLE_LIMIT = 1 << 14, SEQUENCE_LIMIT = 12 };

/* A position in the sample. One without a label ends a stretch, or is struck out. */
struct slot {
    const struct text *label;
    bool computes;
    double runs, time_ns;
    double frequency; /* of its label, among all kernels */
};

struct stretch_sample {
    ARRAY(struct slot) slots;
    struct map starts; /* of the distinct stretches, by their hash and length */
    uint64_t kernels, kernels_seen;
    double runs, time_ns, unsampled_ns;
};

/* The labels from `start` on, as far as the search has come. */
struct position {
    size_t start, group;
    double time_ns;
};

/* The positions at which the same labels start. */
struct position_group {
    size_t number;
    size_t first, free_from; /* the first start, and the end of the last occurrence that counts */
    double runs;             /* of all occurrences */
    double apart_runs;       /* of those that do not overlap, which alone have a share in the time */
    double time_ns;
};

/* Room in the sample is released little by little, so that the start of a capture cannot take it all. */
static bool has_room(const struct stretch_sample *sample)
{
    double seen = (double)sample->kernels_seen / (double)sample->kernels;
    return (double)sample->slots.count < SAMPLE_LIMIT * (0.25 + 0.75 * seen);
}

static size_t add_stretch(void *context, struct kernel *kernels, size_t count)
{
    struct stretch_sample *sample = context;
    const struct text *labels[LOOKAHEAD];
    double time_ns = 0;
    for (size_t i = 0; i < count; i++) {
        labels[i] = kernels[i].kind->label;
        time_ns += (double)kernels[i].duration_ns;
    }
    sample->kernels_seen += count;
    if (count < SEQUENCE_LEAST_LENGTH)
        return count;
    uint64_t hash = hash_bytes(labels, count * sizeof(struct text *));
    size_t *start = map_find(&sample->starts, hash, count);
    if (!start && has_room(sample)) {
        start = map_insert(&sample->starts, hash, count, NULL);
        *start = sample->slots.count;
        for (size_t i = 0; i < count; i++)
            *ARRAY_PUSH(sample->slots) =
                (struct slot){.label = labels[i], .computes = !only_moves(kernels[i].kind->class)};
        *ARRAY_PUSH(sample->slots) = (struct slot){0};
    }
    *(start ? &sample->time_ns : &sample->unsampled_ns) += time_ns;
    for (size_t i = 0; start && i < count; i++) {
        sample->slots.items[*start + i].runs++;
        sample->slots.items[*start + i].time_ns += (double)kernels[i].duration_ns;
        sample->runs++;
    }
    return count;
}

static void measure_frequencies(struct stretch_sample *sample)
{
    struct map runs = MAP_OF(double);
    struct slot *slots = sample->slots.items;
    for (size_t i = 0; i < sample->slots.count; i++)
        *(double *)map_insert(&runs, (uintptr_t)slots[i].label, 0, NULL) += slots[i].runs;
    for (size_t i = 0; i < sample->slots.count; i++)
        slots[i].frequency = *(double *)map_insert(&runs, (uintptr_t)slots[i].label, 0, NULL) / sample->runs;
    map_free(&runs);
}

/*
 * A sequence computes in two different ways at least. It is no work of chance, so it is more frequent than
 * its labels would make it, and has a fair part of the runs of one of them. One whose occurrences overlap,
 * such as ABCA in ABCABCA, is only a view of a shorter one.
 */
static bool is_sequence(const struct stretch_sample *sample, const struct position_group *group,
                        size_t length)
{
    const struct slot *slots = sample->slots.items + group->first;
    const struct text *computing = NULL;
    bool is_varied = false;
    double runs_by_chance = sample->runs, rarest_runs = sample->runs;
    for (size_t i = 0; i < length; i++) {
        runs_by_chance *= slots[i].frequency;
        rarest_runs = MIN(rarest_runs, slots[i].frequency * sample->runs);
        if (slots[i].computes) {
            is_varied |= computing && computing != slots[i].label;
            computing = slots[i].label;
        }
    }
    bool is_no_chance = group->apart_runs >= SEQUENCE_LEAST_COUNT + 2 * floor(runs_by_chance) &&
                        group->apart_runs >= rarest_runs / 10;
    return is_varied && is_no_chance && group->apart_runs >= 0.9 * group->runs;
}

/*
 * Groups the positions by `length` labels, from their groups by one label less. Returns how many positions
 * are left.
 */
static size_t extend(const struct stretch_sample *sample, struct position *positions, size_t count,
                     size_t length, struct map *groups)
{
    struct map longer = MAP_OF(struct position_group);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        struct position position = positions[i];
        const struct slot *last = &sample->slots.items[position.start + length - 1];
        const struct position_group *shorter = length > 1 ? map_value_at(groups, position.group) : NULL;
        if (!last->label || (shorter && shorter->apart_runs < SEQUENCE_LEAST_COUNT))
            continue;
        bool is_new;
        struct position_group *group = map_insert(&longer, position.group, (uintptr_t)last->label, &is_new);
        if (is_new)
            *group = (struct position_group){.first = position.start, .number = longer.count - 1};
        position.group = group->number;
        position.time_ns += last->time_ns;
        group->runs += last->runs;
        if (position.start >= group->free_from) {
            group->free_from = position.start + length;
            group->apart_runs += last->runs;
            group->time_ns += position.time_ns;
        }
        positions[kept++] = position;
    }
    map_free(groups);
    *groups = longer;
    return kept;
}

/* The slots must end with one that has no label. */
static bool is_at(const struct sequence *sequence, const struct slot *slots)
{
    size_t same = 0;
    while (same < sequence->length && slots[same].label == sequence->labels[same])
        same++;
    return same == sequence->length;
}

static bool is_part_of(const struct sequence *sequence, const struct slot *slots, size_t length)
{
    for (size_t start = 0; sequence->length < length && start + sequence->length <= length; start++)
        if (is_at(sequence, slots + start))
            return true;
    return false;
}

/* The length is 0 if no sequence takes `least_ns`. */
static struct sequence greatest_sequence(const struct stretch_sample *sample, double least_ns)
{
    size_t count = sample->slots.count;
    struct position *positions = xcalloc(count + 1, sizeof *positions);
    for (size_t i = 0; i < count; i++)
        positions[i].start = i;
    struct sequence best = {0};
    double greatest_ns = 0;
    struct map groups = MAP_OF(struct position_group);
    for (size_t length = 1; count && length <= SEQUENCE_LENGTH_LIMIT; length++) {
        count = extend(sample, positions, count, length, &groups);
        for (size_t i = 0; length >= SEQUENCE_LEAST_LENGTH && i < groups.count; i++) {
            const struct position_group *group = map_value_at(&groups, i);
            const struct slot *slots = sample->slots.items + group->first;
            /* A part that also occurs elsewhere takes more time than the whole, and must not hide it. */
            bool is_better = group->time_ns > greatest_ns ||
                             (group->time_ns >= 0.75 * greatest_ns && is_part_of(&best, slots, length));
            if (group->time_ns < least_ns || !is_better || !is_sequence(sample, group, length))
                continue;
            greatest_ns = MAX(greatest_ns, group->time_ns);
            for (best.length = 0; best.length < length; best.length++)
                best.labels[best.length] = slots[best.length].label;
        }
    }
    map_free(&groups);
    free(positions);
    return best;
}

static void strike_out(struct stretch_sample *sample, const struct sequence *sequence)
{
    struct slot *slots = sample->slots.items;
    for (size_t start = 0; start < sample->slots.count; start++)
        if (is_at(sequence, slots + start))
            memset(slots + start, 0, sequence->length * sizeof *slots);
}

sequence_list mine_sequences(struct sorter *kernels, double least_ns)
{
    struct stretch_sample sample = {.starts = MAP_OF(size_t), .kernels = sorter_count(kernels)};
    visit_kernels(kernels, add_stretch, &sample);
    measure_frequencies(&sample);
    if (sample.unsampled_ns > 0)
        least_ns *= sample.time_ns / (sample.time_ns + sample.unsampled_ns);
    sequence_list found = {0};
    while (found.count < SEQUENCE_LIMIT) {
        struct sequence sequence = greatest_sequence(&sample, least_ns);
        if (!sequence.length)
            break;
        *ARRAY_PUSH(found) = sequence;
        strike_out(&sample, &sequence);
    }
    free(sample.slots.items);
    map_free(&sample.starts);
    return found;
}
