#include "tools/prof-advise/sequences/lookahead.h"

#include <stdlib.h>

enum { BUFFER_SIZE = 16 * LOOKAHEAD };

void visit_kernels(struct sorter *kernels, kernel_visitor *visit, void *context)
{
    struct kernel *buffer = xcalloc(BUFFER_SIZE, sizeof *buffer);
    size_t count = 0;
    for (const struct kernel *next = sorter_next(kernels); next;) {
        buffer[count++] = *next;
        next = sorter_next(kernels);
        bool continues = next && next->key.major == buffer[0].key.major;
        if (continues && count < BUFFER_SIZE)
            continue;
        size_t done = 0;
        while (count - done > (continues ? LOOKAHEAD : 0))
            done += visit(context, buffer + done, MIN(count - done, LOOKAHEAD));
        count -= done;
        memmove(buffer, buffer + done, count * sizeof *buffer);
    }
    free(buffer);
}
