/* The iterations of a capture that can be selected. */
#ifndef PROF_ITER_CATALOG_H
#define PROF_ITER_CATALOG_H

#include "common/select/omissions.h"
#include "common/steps/finder.h"
#include "common/stream/stream.h"
#include "common/table/table.h"

enum entry_kind {
    ITERATION_MARKED, /* the device marked it; it may be a step */
    STEP_FOUND,       /* by --auto or --every */
    STEP_OF_PROFILER  /* PyTorch's ProfilerStep. Its device is NONE, and its span is on the host */
};

/* A catalog is a sorter of these, by model, device and number. */
struct catalog_entry {
    struct sort_key key;
    enum entry_kind kind;
    uint32_t model, device, number;
    int64_t start_ns, duration_ns;
    int64_t host_start_ns, host_end_ns; /* when the host worked for it */
    uint64_t kernels;                   /* of a step that was found */
};

/* The sorter that it returns can be rewound. */
struct sorter *catalog_new(void);
/*
 * Finishes the finder's capture. If a device with kernels has no steps, it adds an omission; if none has any,
 * it also returns NULL.
 */
struct sorter *catalog_of_found_steps(struct finder *finder, const struct prologue *prologue,
                                      struct omissions *omissions);
/*
 * Reads the iterations of the capture that the reader has just opened, and returns the record after them. If
 * none is a step, the capture's ProfilerSteps serve. An iteration of a model without operators cannot be
 * selected, and is passed over. `records`, unless NULL, gets the records of all iterations.
 */
const struct record *catalog_read(struct sorter *catalog, const struct prologue *prologue,
                                  struct stream_reader *reader, struct sorter *records);

/* Returns the empty text for steps, and for a model without a name. */
struct text *model_name(const struct prologue *prologue, uint32_t model);

/* Appends the valid choices to the reason, as far as there is room. */
void catalog_describe(struct sorter *catalog, const struct prologue *prologue, struct failure *failure);

void catalog_add_columns(struct table *table, bool counts_kernels);
void catalog_add_rows(struct sorter *catalog, const struct prologue *prologue, struct table *table);

#endif
