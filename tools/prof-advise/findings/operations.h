/* The mathematics that a kernel does, as far as its name tells. */
#ifndef PROF_ADVISE_FINDINGS_OPERATIONS_H
#define PROF_ADVISE_FINDINGS_OPERATIONS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum operation_class {
    CLASS_VECTOR, /* what could be part of a fused kernel, and all that is unknown */
    CLASS_LARGE,  /* a product, a convolution, or an operator that is fused already */
    CLASS_INPUT,  /* it waits for the next batch */
    /* The rest only move data. */
    CLASS_CAST,
    CLASS_TRANSPOSE,
    CLASS_FORMAT,
    CLASS_COPY,
    CLASS_CLEAR
};

/* An operation is a small number, so that a set of them is the bits of a word. */
enum { UNKNOWN_OPERATION = 0, OPERATION_LIMIT = 64 };

/* `call` is the function that launched the kernel, without "aclnn", or empty. */
unsigned operation_of(const char *call, const char *type);
enum operation_class class_of(unsigned operation);
/* The set of operations that a word of a pattern stands for. */
uint64_t operations_called(const char *word, size_t length);

static inline bool only_moves(enum operation_class class)
{
    return class >= CLASS_CAST;
}

#endif
