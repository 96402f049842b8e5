/* Reads PyTorch's operators from torch.op_range, in the layout of any release of torch_npu. */
#ifndef PROF_DECODE_FRAMEWORK_OPERATORS_H
#define PROF_DECODE_FRAMEWORK_OPERATORS_H

#include "tools/prof-decode/framework/files.h"

enum operator_text { OP_NAME, OP_TYPES, OP_SHAPES, OP_STACK, OP_HIERARCHY, OP_FLOPS, OP_TEXT_COUNT };

/* An operator as recorded, keyed by its start. Of two that start together, the outer one sorts first. */
struct raw_operator {
    struct sort_key key;
    int64_t end_ns, sequence; /* `sequence` is autograd's sequence number, or -1 */
    uint64_t forward_thread;  /* 0 unless the operator is a backward node */
    text_ref texts[OP_TEXT_COUNT];
    uint32_t pid, thread, scope;
    uint8_t recorded; /* bit N is set if texts[N] was recorded, even as an empty text */
    bool is_async;
};

struct operators {
    struct sorter *sorted; /* struct raw_operator */
    bool has_mstx;         /* some operator is named mstx_*, and so may have made marks in the capture */
    bool has_scopes;       /* the layout is that of release 6.0.rc3 or later */
};

static inline int64_t operator_start(const struct raw_operator *op)
{
    return (int64_t)op->key.major;
}

struct operators operators_read(struct framework_files *files);

#endif
