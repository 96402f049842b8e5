#include "common/base/search.h"

#include "common/base/alloc.h"
#include "tests/unit/check.h"

static const int rising[] = {1, 3, 3, 3, 4, 7, 7, 9};

static void agrees_with_counting_at_every_length(void)
{
    for (size_t count = 0; count <= COUNT_OF(rising); count++) {
        for (int wanted = 0; wanted <= 10; wanted++) {
            size_t below = 0;
            while (below < count && rising[below] < wanted)
                below++;
            CHECK_UINT(LOWER_BOUND(i, count, rising[i] < wanted), below);
        }
    }
}

static void the_condition_decides_on_which_side_equal_items_lie(void)
{
    CHECK_UINT(LOWER_BOUND(i, COUNT_OF(rising), rising[i] < 3), 1);
    CHECK_UINT(LOWER_BOUND(i, COUNT_OF(rising), rising[i] <= 3), 4);
}

static void the_largest_count_does_not_overflow(void)
{
    CHECK_UINT(LOWER_BOUND(i, SIZE_MAX, i < SIZE_MAX - 2), SIZE_MAX - 2);
}

int main(void)
{
    RUN(agrees_with_counting_at_every_length);
    RUN(the_condition_decides_on_which_side_equal_items_lie);
    RUN(the_largest_count_does_not_overflow);
    return check_status();
}
