/* A task's lists of shapes, types and formats, as numbers. */
#ifndef PROF_SUMMARY_ANALYSIS_TENSORS_H
#define PROF_SUMMARY_ANALYSIS_TENSORS_H

#include "common/stream/record.h"

enum { DIMENSION_LIMIT = 8, TENSOR_LIMIT = 64 };

struct data_type {
    const char *name;
    double bytes;           /* of an element; 0 for an optional tensor that is absent */
    double cube_operations; /* that a cube core does in a cycle; 0 where that differs between chips */
};

struct tensor {
    const struct data_type *type;
    double sizes[DIMENSION_LIMIT];
    unsigned rank;
    double elements;
    bool is_fractal; /* FRACTAL_NZ: the last four dimensions are a matrix in blocks */
};

struct tensor_list {
    struct tensor items[TENSOR_LIMIT];
    size_t count;
};

/* Returns false if there are no shapes, or a size or a type is unknown, or a limit is exceeded. */
bool tensors_parse(const struct tensors *texts, struct tensor_list *list);

#endif
