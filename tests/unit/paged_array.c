#include "common/sort/paged_array.h"

#include "tests/unit/check.h"

enum { COUNT = 100000, SMALL_BUDGET = 8192 };

static void items_survive_the_scratch_file(void)
{
    struct paged_array *array = paged_array_new(sizeof(uint64_t), SMALL_BUDGET);
    for (uint64_t i = 0; i < COUNT; i++)
        *(uint64_t *)paged_array_push(array) = i;
    for (size_t i = 0; i < COUNT; i += 1000)
        *(uint64_t *)paged_array_change(array, i * 7 % COUNT) += COUNT;
    uint64_t wrong = 0;
    for (size_t i = COUNT; i-- > 0;)
        wrong += *(const uint64_t *)paged_array_read(array, i) != (i % 1000 ? i : i + COUNT);
    CHECK_UINT(wrong, 0);
    CHECK_UINT(paged_array_count(array), COUNT);
    paged_array_free(array);
}

static void an_item_that_is_pushed_again_is_zero(void)
{
    struct paged_array *array = paged_array_new(sizeof(uint64_t), SMALL_BUDGET);
    uint64_t sum = 0;
    for (int round = 0; round < 2; round++) {
        for (size_t i = 0; i < COUNT; i++) {
            uint64_t *item = paged_array_push(array);
            sum += *item;
            *item = 1;
        }
        while (paged_array_count(array))
            paged_array_pop(array);
    }
    CHECK_UINT(sum, 0);
    paged_array_free(array);
}

/* An attempt to create the file would end the program. */
static void an_array_within_its_budget_needs_no_directory(void)
{
    CHECK_INT(setenv("TMPDIR", "missing", 1), 0);
    struct paged_array *array = paged_array_new(1, SMALL_BUDGET);
    for (size_t i = 0; i < SMALL_BUDGET; i++)
        paged_array_push(array);
    CHECK_UINT(paged_array_count(array), SMALL_BUDGET);
    paged_array_free(array);
}

int main(void)
{
    RUN(items_survive_the_scratch_file);
    RUN(an_item_that_is_pushed_again_is_zero);
    RUN(an_array_within_its_budget_needs_no_directory);
    return check_status();
}
