/* How the sampled files differ between chips. */
#ifndef PROF_DECODE_SAMPLERS_TRAITS_H
#define PROF_DECODE_SAMPLERS_TRAITS_H

#include <stdbool.h>

/* Files that only some chips write, or write in a layout that is known. */
enum sampler_feature {
    HAS_DDR = 1 << 0,
    HAS_QOS = 1 << 1,
    HAS_SOC_SAMPLES = 1 << 2,
    HAS_HWTS_COUNTERS = 1 << 3, /* a file for each kind of core */
    HAS_FFTS_COUNTERS = 1 << 4, /* one file for both kinds */
    HAS_NARROW_TASKS = 1 << 5,  /* counts of a task name it by stream and 16-bit id */
    HAS_WIDE_RECORDS = 1 << 6,  /* ten core counters, and 32-bit task ids */
    HAS_CCU = 1 << 7,
};

struct sampler_traits {
    unsigned features;
    unsigned ddr_width; /* bytes in a transfer */
    unsigned llc_slices;
    unsigned last_cube_core; /* in a file of both kinds */
    bool pcie_is_cumulative; /* the last record sums up the capture */
    /* The L2 cache's events to add up, in hex. Without a list of hits the hit rate is unknown. */
    const char *l2_requests, *l2_hits, *l2_victims;
};

#endif
