/* Reads a few sorters in turn, by their major keys. On a tie, the one that is listed first goes first. */
#ifndef COMMON_SORT_INTERLEAVE_H
#define COMMON_SORT_INTERLEAVE_H

#include "common/sort/sorter.h"

enum { INTERLEAVE_LIMIT = 6 };

struct interleave {
    struct sorter
        *inputs[INTERLEAVE_LIMIT]; /* the caller sets these, from the first on, and zeroes the rest */

    const struct sort_key *item; /* the current one, or NULL at the end */
    size_t input;                /* where it is from */

    size_t count;
    const struct sort_key *next[INTERLEAVE_LIMIT];
};

static inline void interleave_choose(struct interleave *all)
{
    const struct sort_key *least = NULL;
    size_t input = 0;
    for (size_t i = 0; i < all->count; i++) {
        if (all->next[i] && (!least || all->next[i]->major < least->major)) {
            least = all->next[i];
            input = i;
        }
    }
    all->item = least;
    all->input = input;
}

static inline void interleave_begin(struct interleave *all)
{
    for (; all->count < INTERLEAVE_LIMIT && all->inputs[all->count]; all->count++)
        all->next[all->count] = sorter_next(all->inputs[all->count]);
    interleave_choose(all);
}

/* Drops the current item. */
static inline void interleave_advance(struct interleave *all)
{
    all->next[all->input] = sorter_next(all->inputs[all->input]);
    interleave_choose(all);
}

#endif
