/* Finds the sequences that repeat in stretches of kernels, without knowing any beforehand. */
#ifndef PROF_ADVISE_SEQUENCES_MINER_H
#define PROF_ADVISE_SEQUENCES_MINER_H

#include "tools/prof-advise/findings/findings.h"

enum { SEQUENCE_LEAST_LENGTH = 3, SEQUENCE_LENGTH_LIMIT = 64, SEQUENCE_LEAST_COUNT = 5 };

struct sequence {
    const struct text *labels[SEQUENCE_LENGTH_LIMIT];
    size_t length;
};

typedef ARRAY(struct sequence) sequence_list;

/*
 * The kernels of a stretch share their major key. Returns the sequences that seem to take `least_ns` or more,
 * the greatest first, for the caller to count exactly and to free.
 */
sequence_list mine_sequences(struct sorter *kernels, double least_ns);

#endif
