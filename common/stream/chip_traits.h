/*
 * What the tools after the decoder must know of each chip. A stream has only the chip's name, so the table
 * goes by that. The decoder takes its names from here, so that it cannot learn a chip that has no row.
 */
#ifndef COMMON_STREAM_CHIP_TRAITS_H
#define COMMON_STREAM_CHIP_TRAITS_H

#include "common/base/text.h"

/* These describe the vendor's table ai_core_metrics, which prof-db --sqlite writes. */
struct chip_traits {
    /* Its rows have the task's start and end. If not, the chip's kinds of core decide its layout. */
    bool has_timed_metrics;
    /* With one kind of core and a newer driver, its rows have the task's batch instead of -1. */
    bool has_metric_batches;
};

/* clang-format off */
/*      name        has_timed_metrics  has_metric_batches */
#define CHIP_TRAITS(ROW) \
    ROW(Ascend910A, false,             false) \
    ROW(Ascend310P, false,             false) \
    ROW(Ascend910B, false,             false) \
    ROW(Ascend310B, false,             true) \
    ROW(Ascend950,  true,              false)
/* clang-format on */

/* Each row defines its name as a constant, such as chip_name_Ascend950. */
#define DEFINE_CHIP_NAME(name, timed, batches) static const char chip_name_##name[] = #name;
CHIP_TRAITS(DEFINE_CHIP_NAME)

#define CHIP_ROW(name, timed, batches) {chip_name_##name, {timed, batches}},

/* An unknown name, as in a stream that was written by hand, has none of the traits. */
static inline struct chip_traits chip_traits_of(const struct text *name)
{
    static const struct {
        const char *name;
        struct chip_traits traits;
    } rows[] = {CHIP_TRAITS(CHIP_ROW)};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (text_is(name, rows[i].name))
            return rows[i].traits;
    return (struct chip_traits){0};
}

#endif
