#include "tools/prof-decode/chips/chip.h"

#include <stdio.h>
#include <stdlib.h>

#include "common/stream/chip_traits.h"

/* clang-format off */
static const char *const stars_task_types[TASK_TYPE_COUNT] = {
    "AI_CORE", "AI_CPU", "AIV_SQE", "PLACE_HOLDER_SQE", "EVENT_RECORD_SQE", "EVENT_WAIT_SQE", "NOTIFY_RECORD_SQE",
    "NOTIFY_WAIT_SQE", "WRITE_VALUE_SQE", "VQ6_SQE", "TOF_SQE", "SDMA_SQE", "VPC_SQE", "JPEGE_SQE", "JPEGD_SQE",
    "DSA_SQE", "ROCCE_SQE", "PCIE_DMA_SQE", "HOST_CPU_SQE", "CDQM_SQE", "C_CORE_SQE",
    [QUEUE_TYPE_COUNT] = "AIC", "AIV", NULL, "Notify Wait", "Notify Record", "Write Value", "MIX_AIC", "MIX_AIV",
    "SDMA", "Data Context", "Invalidate Data Context", "Writeback Data Context", "AI_CPU", "Load Context", NULL, "DSA",
};

static const char *const wide_stars_task_types[TASK_TYPE_COUNT] = {
    "AI_CORE", "AIV_SQE", "FUSION", "PLACE_HOLDER_SQE", "AICPU_H", "AICPU_D", "NOTIFY_RECORD_SQE", "NOTIFY_WAIT_SQE",
    "WRITE_VALUE_SQE", "UBDMA", "ASYNCDMA", "SDMA_SQE", "VPC_SQE", "JPEGE_SQE", "JPEGD_SQE", "CMO_SQE", "CCU_SQE",
    [20] = "CONDITION_SQE", "END_SQE",
};
/* clang-format on */

/* Every row begins with this, which compiles only for a chip that has a row in chip_traits.h. */
#define CHIP(number, chip) .platform = (number), .name = chip_name_##chip

#define ASCEND_950                                                                                           \
    .scheduler = SCHEDULER_WIDE_STARS, .task_types = wide_stars_task_types,                                  \
    .counter_groups = counter_groups_950, .two_core_kinds = true,                                            \
    .samplers = {.features = HAS_SOC_SAMPLES | HAS_WIDE_RECORDS | HAS_CCU,                                   \
                 .llc_slices = 4,                                                                            \
                 .last_cube_core = 35,                                                                       \
                 .samples_each_die = true,                                                                   \
                 .l2_requests = "0",                                                                         \
                 .l2_victims = "74,75"}

static const struct chip chips[] = {
    {CHIP(1, Ascend910A), .product = "Atlas training", .scheduler = SCHEDULER_HWTS, .traces_ai_cpu = true,
     .samplers = {.features = HAS_DDR | HAS_HWTS_COUNTERS | HAS_NARROW_TASKS,
                  .ddr_width = 32,
                  .llc_slices = 4,
                  .l2_requests = "59",
                  .l2_hits = "5b",
                  .l2_victims = "5c"}},
    {CHIP(4, Ascend310P), .product = "Atlas inference", .scheduler = SCHEDULER_HWTS, .traces_control = true,
     .counter_groups = counter_groups_310p,
     .samplers = {.features = HAS_DDR | HAS_HWTS_COUNTERS | HAS_NARROW_TASKS,
                  .ddr_width = 32,
                  .llc_slices = 4,
                  .l2_requests = "78,79",
                  .l2_hits = "6a",
                  .l2_victims = "71"}},
    {CHIP(5, Ascend910B), .product = "Atlas A2 and A3", .scheduler = SCHEDULER_STARS,
     .task_types = stars_task_types, .two_core_kinds = true,
     .samplers = {.features = HAS_QOS | HAS_SOC_SAMPLES | HAS_FFTS_COUNTERS | HAS_NARROW_TASKS,
                  .llc_slices = 2,
                  .last_cube_core = 24,
                  .pcie_is_cumulative = true,
                  .l2_requests = "fb,fc",
                  .l2_victims = "9c"}},
    {CHIP(7, Ascend310B), .product = "Atlas 200I/500 A2", .scheduler = SCHEDULER_STARS,
     .task_types = stars_task_types, .counter_groups = counter_groups_310b,
     .samplers = {.features = HAS_DDR | HAS_SOC_SAMPLES | HAS_FFTS_COUNTERS | HAS_NARROW_TASKS,
                  .ddr_width = 16,
                  .llc_slices = 1,
                  .last_cube_core = 0,
                  .l2_requests = "fb,fc",
                  .l2_victims = "9c"}},
    {CHIP(15, Ascend950), .product = "Atlas 350", ASCEND_950},
    {CHIP(16, Ascend950), .product = "Ascend 950", ASCEND_950},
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
