/* The shades of the heat maps of prof-comm and prof-report, which must judge a link alike. */
#ifndef COMMON_ANALYSIS_LINK_SHADES_H
#define COMMON_ANALYSIS_LINK_SHADES_H

enum link_shade { SHADE_SLOWEST, SHADE_SLOWER, SHADE_SLOW, SHADE_NORMAL, SHADE_COUNT };

/* `ratio` is a link's bandwidth over the median of its transport. NaN is SHADE_NORMAL. */
static inline enum link_shade link_shade_of(double ratio)
{
    return ratio < 0.5    ? SHADE_SLOWEST
           : ratio < 0.75 ? SHADE_SLOWER
           : ratio < 0.9  ? SHADE_SLOW
                          : SHADE_NORMAL;
}

/* The words of the legend. */
#define SHADE_SLOWEST_MEANING "under 50%"
#define SHADE_SLOWER_MEANING "under 75%"
#define SHADE_SLOW_MEANING "under 90%"
#define SHADE_NORMAL_MEANING "the rest"

#endif
