/* The iterations of a capture that can be selected. */
#ifndef PROF_ITER_CATALOG_H
#define PROF_ITER_CATALOG_H

#include "common/sort/sorter.h"
#include "common/stream/stream.h"
#include "common/table/table.h"

/* A catalog is a sorter of these, by model, device and number. */
struct catalog_entry {
    struct sort_key key;
    uint32_t model, device, number;
    int64_t start_ns, duration_ns, previous_end_ns;
};

/* The sorter that it returns can be rewound. */
struct sorter *catalog_new(void);
/* Passes over an iteration of a model without operators, which cannot be selected. */
void catalog_add(struct sorter *catalog, const struct prologue *prologue, const struct iteration *iteration);

/* Returns the empty text for steps, and for a model without a name. */
struct text *model_name(const struct prologue *prologue, uint32_t model);

/* Appends the valid choices to the reason, as far as there is room. */
void catalog_describe(struct sorter *catalog, const struct prologue *prologue, struct failure *failure);

void catalog_add_columns(struct table *table);
void catalog_add_rows(struct sorter *catalog, const struct prologue *prologue, struct table *table);

#endif
