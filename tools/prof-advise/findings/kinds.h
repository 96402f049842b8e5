/* Sorts kernels into kinds by their names, so that a name is interpreted once and not at every run. */
#ifndef PROF_ADVISE_FINDINGS_KINDS_H
#define PROF_ADVISE_FINDINGS_KINDS_H

#include "common/stream/record.h"
#include "tools/prof-advise/findings/operations.h"

#define DIGITS "0123456789"

/* Equal texts of different kinds have one address. */
struct kind {
    struct text *label; /* for people: the type, such as Mul, also where only a name is recorded */
    struct text *call;  /* aclnn's function that launches it, without "aclnn"; or empty */
    unsigned operation;
    enum operation_class class;
    bool is_foreach; /* it works on a list of tensors, and a long list takes several kernels */

    /* A command selects the kind by its stem or else by its type. Either may be empty. */
    struct text *stem; /* the name without the digits at its end */
    struct text *type; /* as recorded */
    bool is_numbered;  /* some name is longer than the stem */

    uint64_t runs; /* in all captures so far */
    double total_ns;
};

/* All zero is empty. */
struct kinds {
    ARRAY(struct kind *) all;
    struct map by_texts;
    struct text_pool texts, recent_names;
    struct text_cache_owner cache;
    struct kind *unnamed; /* for all that come when the memory for kinds is used up; NULL until then */
};

/* The kind lives as long as `kinds`. */
struct kind *kind_of(struct kinds *kinds, const struct task *task);
void kinds_free(struct kinds *kinds);

#endif
