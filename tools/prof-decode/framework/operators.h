/* Reads the operators, in every layout. */
#ifndef PROF_DECODE_FRAMEWORK_OPERATORS_H
#define PROF_DECODE_FRAMEWORK_OPERATORS_H

#include "tools/prof-decode/framework/files.h"

enum operator_text { OP_NAME, OP_TYPES, OP_SHAPES, OP_STACK, OP_HIERARCHY, OP_FLOPS, OP_TEXT_COUNT };

/* The major key is the start. The minor one puts the outer of two operators first. */
struct raw_operator {
    struct sort_key key;
    int64_t end_ns, sequence;
    uint64_t forward_thread;
    text_ref texts[OP_TEXT_COUNT];
    uint32_t pid, thread, scope;
    uint8_t recorded; /* a bit for each of the texts */
    bool is_async;
};

struct operators {
    struct sorter *sorted; /* struct raw_operator */
    bool make_marks;       /* some are mstx operators */
};

static inline int64_t operator_start(const struct raw_operator *op)
{
    return (int64_t)op->key.major;
}

struct operators operators_read(struct framework_files *files);

#endif
