/* The memory that PyTorch's allocator (PTA) and the graph engine (GE) hold over time, apart and together. */
#ifndef COMMON_ANALYSIS_COMPONENT_MEMORY_H
#define COMMON_ANALYSIS_COMPONENT_MEMORY_H

#include "common/stream/record.h"

/* The reports that sort their rows by component have them in this order. */
enum memory_component {
    COMPONENT_PTA,
    COMPONENT_WORKSPACE,
    COMPONENT_GE,
    COMPONENT_BOTH,   /* the sum of PTA and GE */
    COMPONENT_APP,    /* the whole process, from the samples of npu_mem */
    COMPONENT_DEVICE, /* the whole device, from the same samples */
    COMPONENT_COUNT
};

extern const char *const memory_component_names[COMPONENT_COUNT];

struct component_row {
    enum memory_component component;
    uint32_t device;
    int64_t time_ns;
    struct memory_totals totals; /* GE has 0 active bytes */
    bool has_stream;
    uint64_t stream;
};

/* Start with all zero. */
struct component_memory {
    struct map latest; /* (device, component) to its last row */
};

/*
 * Takes any record, in the stream's order, and returns how many of the two rows it filled: the record's own,
 * and then the sum of PTA and GE.
 */
size_t component_memory_add(struct component_memory *memory, const struct record *record,
                            struct component_row rows[2]);
void component_memory_free(struct component_memory *memory);

#endif
