#include "tools/prof-decode/samplers/traits.h"

#include "tools/prof-decode/samplers/samplers.h"

const struct sampler_traits samplers_910 = {
    .features = HAS_DDR | HAS_HWTS_COUNTERS | HAS_NARROW_TASKS,
    .ddr_width = 32,
    .llc_slices = 4,
    .l2_requests = "59",
    .l2_hits = "5b",
    .l2_victims = "5c",
};

const struct sampler_traits samplers_310p = {
    .features = HAS_DDR | HAS_HWTS_COUNTERS | HAS_NARROW_TASKS,
    .ddr_width = 32,
    .llc_slices = 4,
    .l2_requests = "78,79",
    .l2_hits = "6a",
    .l2_victims = "71",
};

const struct sampler_traits samplers_910b = {
    .features = HAS_QOS | HAS_SOC_SAMPLES | HAS_FFTS_COUNTERS | HAS_NARROW_TASKS,
    .llc_slices = 2,
    .last_cube_core = 24,
    .pcie_is_cumulative = true,
    .l2_requests = "fb,fc",
    .l2_victims = "9c",
};

const struct sampler_traits samplers_310b = {
    .features = HAS_DDR | HAS_SOC_SAMPLES | HAS_FFTS_COUNTERS | HAS_NARROW_TASKS,
    .ddr_width = 16,
    .llc_slices = 1,
    .last_cube_core = 0,
    .l2_requests = "fb,fc",
    .l2_victims = "9c",
};

const struct sampler_traits samplers_950 = {
    .features = HAS_WIDE_RECORDS | HAS_CCU,
    .llc_slices = 4,
    .last_cube_core = 35,
    .l2_requests = "0",
    .l2_victims = "74,75",
};
