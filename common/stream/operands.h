/* Decides how each operand of a filter becomes a stream: as it is, through prof-decode or through
 * prof-import. */
#ifndef COMMON_STREAM_OPERANDS_H
#define COMMON_STREAM_OPERANDS_H

#include "common/base/alloc.h"

struct operand {
    char *path;
    const char *name;    /* for messages: the operand as it was given, which is not copied */
    const char *program; /* NULL for a stream */
};

typedef ARRAY(struct operand) operand_list;

/* A directory with results in it is replaced by the best source of each capture or rank. */
operand_list operands_resolve(char *const *paths, int count);
void operands_free(operand_list *operands);

#endif
