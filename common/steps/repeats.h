/* Finds what repeats in a sequence of symbols, such as the hashes of kernel names. */
#ifndef COMMON_STEPS_REPEATS_H
#define COMMON_STEPS_REPEATS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { OPENING_LIMIT = 27 };

/* Each repetition begins with these symbols, which occur nowhere else in it. */
struct opening {
    uint32_t symbols[OPENING_LIMIT];
    size_t length;
    size_t period; /* the mean length of a repetition */
};

/*
 * Looks for the longest part that repeats through at least half of the sequence: steps, and not the layers in
 * them. Repetitions may differ a little. Returns false if there is no such part.
 */
bool find_opening(const uint32_t *symbols, size_t count, struct opening *opening);

#endif
