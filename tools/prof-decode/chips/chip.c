#include "tools/prof-decode/chips/chip.h"

#include <stdio.h>
#include <stdlib.h>

#include "tools/prof-decode/chips/families.h"
#include "tools/prof-decode/output/counter_columns.h"
#include "tools/prof-decode/samplers/samplers.h"

#define ASCEND_950                                                                                           \
    .name = "Ascend950", .read_tasks = wide_stars_read_tasks, .task_types = wide_stars_task_types,           \
    .wide_task_ids = true, .counter_groups = counter_groups_950, .two_core_kinds = true,                     \
    .samplers = &samplers_950

static const struct chip chips[] = {
    {.platform = 1,
     .name = "Ascend910A",
     .product = "Atlas training",
     .read_tasks = hwts_read_tasks,
     .traces_ai_cpu = true,
     .samplers = &samplers_910},
    {.platform = 4,
     .name = "Ascend310P",
     .product = "Atlas inference",
     .read_tasks = hwts_read_tasks,
     .traces_control = true,
     .counter_groups = counter_groups_310p,
     .samplers = &samplers_310p},
    {.platform = 5,
     .name = "Ascend910B",
     .product = "Atlas A2 and A3",
     .read_tasks = stars_read_tasks,
     .task_types = stars_task_types,
     .two_core_kinds = true,
     .samplers = &samplers_910b},
    {.platform = 7,
     .name = "Ascend310B",
     .product = "Atlas 200I/500 A2",
     .read_tasks = stars_read_tasks,
     .task_types = stars_task_types,
     .counter_groups = counter_groups_310b,
     .samplers = &samplers_310b},
    {.platform = 15, .product = "Atlas 350", ASCEND_950},
    {.platform = 16, .product = "Ascend 950", ASCEND_950},
};

const struct chip *chip_find(const char *platform_version)
{
    for (size_t i = 0; i < COUNT_OF(chips); i++) {
        char number[16];
        (void)snprintf(number, sizeof number, "%u", chips[i].platform);
        if (strcmp(number, platform_version) == 0)
            return &chips[i];
    }
    return NULL;
}

char *chip_list(void)
{
    char *list = xstrdup("");
    for (size_t i = 0; i < COUNT_OF(chips); i++) {
        char *longer = xasprintf("%s%s%u (%s)", list, i ? ", " : "", chips[i].platform, chips[i].product);
        free(list);
        list = longer;
    }
    return list;
}
