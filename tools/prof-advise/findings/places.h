/* Where in a PyTorch program something happens: its module, operator and line. */
#ifndef PROF_ADVISE_FINDINGS_PLACES_H
#define PROF_ADVISE_FINDINGS_PLACES_H

#include "common/stream/record.h"

/* Any of the texts may be empty. Equal texts have one address, and so have equal places. */
struct place {
    const struct text *module; /* its class, so that all layers are one place */
    const struct text *torch_op;
    const struct text *line; /* the innermost that is not PyTorch's own */
};

/* All zero is empty. */
struct places {
    struct text_pool texts;
    struct map by_texts;
    struct text_cache_owner modules, stacks;
};

/* Takes texts as an owner has them. Returns NULL if all are empty, or if there are too many places. */
const struct place *place_of(struct places *places, struct text *modules, struct text *torch_op,
                             struct text *stack);
void places_free(struct places *places);

#endif
