/* Reads PyTorch's operators from torch.op_range, in the layout of any release of torch_npu. */
#ifndef PROF_DECODE_FRAMEWORK_OPERATORS_H
#define PROF_DECODE_FRAMEWORK_OPERATORS_H

#include "tools/prof-decode/framework/files.h"

struct operators {
    struct sorter *sorted; /* struct raw_operator */
    bool has_mstx;         /* some operator is named mstx_*, and so may have made marks in the capture */
    bool has_scopes;       /* the layout is that of release 6.0.rc3 or later */
};

struct operators operators_read(struct framework_files *files);

#endif
