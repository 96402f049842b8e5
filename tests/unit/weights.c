#include "tools/prof-timeline/fit/weights.h"

#include "tests/unit/check.h"

static void the_heaviest_class_ends_at_the_limit(void)
{
    CHECK(weight_class(slice_weight(0, INT64_MAX)) == HEAVIEST_CLASS);
    CHECK(least_weight_of_class(HEAVIEST_CLASS + 1) == WEIGHT_LIMIT);
}

static void classes_cover_all_weights_without_a_gap(void)
{
    for (unsigned number = weight_class(slice_weight(0, 0)); number <= HEAVIEST_CLASS; number++) {
        CHECK(weight_class(least_weight_of_class(number)) == number);
        CHECK(weight_class(least_weight_of_class(number + 1) - 1) == number);
    }
}

int main(void)
{
    RUN(the_heaviest_class_ends_at_the_limit);
    RUN(classes_cover_all_weights_without_a_gap);
    return check_status();
}
