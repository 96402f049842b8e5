/*
 * Each short run of symbols is a candidate for the opening. Its occurrences cut the sequence into pieces, and
 * a piece is regular if it is about as long as a neighbour. The candidate with the longest regular pieces
 * wins, provided that they also hold the same symbols in much the same order.
 */
#include "common/steps/repeats.h"

#include <stdlib.h>
#include <string.h>

#include "common/base/alloc.h"
#include "common/base/map.h"

/* Longer openings serve where no single symbol occurs only once in a repetition. */
static const size_t opening_lengths[] = {1, 3, 9, OPENING_LIMIT};

/* Pieces are compared by their runs of this many symbols. Only the best few candidates are compared. */
enum { COMPARED_RUN = 12, COMPARISON_LIMIT = 64 };

struct sequence {
    const uint32_t *symbols;
    size_t count;
};

struct candidate {
    uint32_t length;        /* of the opening */
    uint32_t first, latest; /* where it occurs */
    uint32_t occurrences;
    uint32_t latest_piece, shortest_piece; /* lengths */
    uint32_t regular_pieces, covered;      /* and the symbols in them */
    bool latest_is_regular;
};

typedef ARRAY(struct candidate) candidate_list;

static uint64_t hash_run(struct sequence sequence, size_t start, size_t length)
{
    return hash_bytes(sequence.symbols + start, length * sizeof *sequence.symbols);
}

static bool is_near(size_t length, size_t other, size_t percent)
{
    return 100 * (MAX(length, other) - MIN(length, other)) <= percent * MAX(length, other);
}

static void add_regular_piece(struct candidate *candidate, uint32_t piece)
{
    if (!candidate->latest_is_regular) {
        candidate->regular_pieces++;
        candidate->covered += candidate->latest_piece;
    }
    candidate->regular_pieces++;
    candidate->covered += piece;
}

/* Rare runs of several symbols arise wherever kernels overtake each other, so those must recur exactly. */
static void add_occurrence(struct candidate *candidate, uint32_t place)
{
    if (!candidate->occurrences++) {
        candidate->first = candidate->latest = place;
        candidate->shortest_piece = UINT32_MAX;
        return;
    }
    uint32_t piece = place - candidate->latest;
    bool regular = is_near(piece, candidate->latest_piece, candidate->length == 1 ? 25 : 0);
    if (regular)
        add_regular_piece(candidate, piece);
    candidate->latest_is_regular = regular;
    candidate->shortest_piece = MIN(candidate->shortest_piece, piece);
    candidate->latest_piece = piece;
    candidate->latest = place;
}

/* Adds the piece after the last occurrence, and tells whether the candidate is worth comparing. */
static bool finish_candidate(struct candidate *candidate, size_t count)
{
    uint32_t tail = (uint32_t)count - candidate->latest, piece = candidate->latest_piece;
    /* Any symbol that occurs twice makes two pieces, so two must agree closely and leave little out. */
    bool has_pair = candidate->regular_pieces > 0;
    if (has_pair ? 4 * tail >= 3 * piece : is_near(tail, piece, candidate->length == 1 ? 10 : 0))
        add_regular_piece(candidate, MIN(tail, piece));
    size_t percent = candidate->occurrences == 2 ? 80 : 50;
    return candidate->regular_pieces && 100 * (size_t)candidate->covered >= percent * count;
}

static void add_candidates(struct sequence sequence, size_t length, candidate_list *candidates)
{
    struct map by_run = MAP_OF(struct candidate);
    for (size_t place = 0; place + length <= sequence.count; place++) {
        uint64_t run = hash_run(sequence, place, length);
        /* A run that first occurs in the second half cannot cover half of the sequence. */
        struct candidate *candidate =
            2 * place <= sequence.count ? map_insert(&by_run, run, 0, NULL) : map_find(&by_run, run, 0);
        if (candidate) {
            candidate->length = (uint32_t)length;
            add_occurrence(candidate, (uint32_t)place);
        }
    }
    for (size_t i = 0; i < by_run.count; i++)
        if (finish_candidate(map_value_at(&by_run, i), sequence.count))
            *ARRAY_PUSH(*candidates) = *(struct candidate *)map_value_at(&by_run, i);
    map_free(&by_run);
}

static size_t period_of(const struct candidate *candidate)
{
    return candidate->covered / candidate->regular_pieces;
}

/* A stray occurrence would cut off a sliver, and call it a repetition. */
static uint32_t merit(const struct candidate *candidate)
{
    return candidate->regular_pieces - (2 * (size_t)candidate->shortest_piece < period_of(candidate));
}

/* The candidates of one period differ in where they cut. A capture mostly begins with a step. */
static bool is_better(const struct candidate *a, const struct candidate *b)
{
    if (merit(a) != merit(b))
        return merit(a) > merit(b);
    return a->first != b->first ? a->first < b->first : a->length < b->length;
}

static struct candidate *best_candidate(const candidate_list *candidates)
{
    size_t longest = 0;
    for (size_t i = 0; i < candidates->count; i++)
        longest = MAX(longest, period_of(&candidates->items[i]));
    struct candidate *best = NULL;
    for (size_t i = 0; i < candidates->count; i++) {
        struct candidate *candidate = &candidates->items[i];
        if (is_near(period_of(candidate), longest, 25) && (!best || is_better(candidate, best)))
            best = candidate;
    }
    return best;
}

/* Compares the piece before `middle` with the one from there to `end`. */
static bool pieces_agree(struct sequence sequence, size_t start, size_t middle, size_t end)
{
    size_t shorter = MIN(middle - start, end - middle), run = MIN(shorter, (size_t)COMPARED_RUN);
    if (!is_near(middle - start, end - middle, 25))
        return false;
    if (memcmp(sequence.symbols + start, sequence.symbols + middle, shorter * sizeof *sequence.symbols) == 0)
        return true;

    struct map earlier = MAP_OF(bool);
    size_t runs = 0, shared = 0;
    for (size_t place = start; place + run <= middle; place++)
        map_insert(&earlier, hash_run(sequence, place, run), 0, NULL);
    for (size_t place = middle; place + run <= end; place++, runs++)
        shared += map_find(&earlier, hash_run(sequence, place, run), 0) != NULL;
    map_free(&earlier);
    return 2 * shared >= runs;
}

/* Returns the length of the sequence if the candidate does not occur again. */
static size_t next_occurrence(struct sequence sequence, const struct candidate *candidate, size_t place)
{
    const uint32_t *opening = sequence.symbols + candidate->first;
    while (++place <= candidate->latest)
        if (sequence.symbols[place] == *opening &&
            memcmp(sequence.symbols + place, opening, candidate->length * sizeof *opening) == 0)
            return place;
    return sequence.count;
}

/* Whether the pieces that agree with a neighbour make up half of the sequence. */
static bool is_confirmed(struct sequence sequence, const struct candidate *candidate)
{
    size_t start = candidate->first, middle = next_occurrence(sequence, candidate, start);
    size_t covered = 0, counted_to = 0;
    while (middle < sequence.count && 2 * covered < sequence.count) {
        size_t end = next_occurrence(sequence, candidate, middle);
        /* What follows the last repetition is no part of it. */
        size_t compared_end = end == sequence.count ? MIN(end, 2 * middle - start) : end;
        if (pieces_agree(sequence, start, middle, compared_end)) {
            covered += compared_end - MAX(start, counted_to);
            counted_to = compared_end;
        }
        start = middle;
        middle = end;
    }
    return 2 * covered >= sequence.count;
}

bool find_opening(const uint32_t *symbols, size_t count, struct opening *opening)
{
    struct sequence sequence = {symbols, count};
    candidate_list candidates = {0};
    bool found = false;

    for (size_t i = 0; i < COUNT_OF(opening_lengths); i++)
        add_candidates(sequence, opening_lengths[i], &candidates);
    struct candidate *best;
    for (size_t tries = 0; !found && tries < COMPARISON_LIMIT && (best = best_candidate(&candidates));
         tries++) {
        found = is_confirmed(sequence, best);
        *opening = (struct opening){.length = best->length, .period = period_of(best)};
        memcpy(opening->symbols, symbols + best->first, best->length * sizeof *symbols);
        *best = candidates.items[--candidates.count];
    }
    free(candidates.items);
    return found;
}
