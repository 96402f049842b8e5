/* Binary search in anything that is sorted and has indexes. */
#ifndef COMMON_BASE_SEARCH_H
#define COMMON_BASE_SEARCH_H

#include <stddef.h>

/*
 * The first index below `count` for which `is_before` is false, or `count` if there is none. That is also the
 * number of items for which it is true, since these must all come first. The macro declares `index` for the
 * expression `is_before` to use:
 *
 *     size_t earlier = LOWER_BOUND(i, event_count, events[i].time_ns < time_ns);
 */
#define LOWER_BOUND(index, count, is_before)                                                                 \
    __extension__({                                                                                          \
        size_t search_low = 0;                                                                               \
        for (size_t search_high = (count); search_low < search_high;) {                                      \
            size_t index = search_low + (search_high - search_low) / 2;                                      \
            if (is_before)                                                                                   \
                search_low = (index) + 1;                                                                    \
            else                                                                                             \
                search_high = (index);                                                                       \
        }                                                                                                    \
        search_low;                                                                                          \
    })

#endif
