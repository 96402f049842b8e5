/* PyTorch's lists of types, shapes and frames, as torch_npu's files show them. */
#ifndef COMMON_FORMATS_TORCH_LISTS_H
#define COMMON_FORMATS_TORCH_LISTS_H

#include "common/base/text.h"

/* Remembers the lists that it has converted, since most recur. Start with all zero but `as_json`. */
struct torch_lists {
    bool as_json; /* CR and LF are written as JSON's escapes */
    struct arena arena;
    struct text_cache_owner owner;
};

/* Returns the list with CR LF after every ";". The result is valid until the next call. */
struct text *torch_list_lines(struct torch_lists *lists, struct text *list);
void torch_lists_free(struct torch_lists *lists);

#endif
