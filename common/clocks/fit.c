#include "common/clocks/fit.h"

#include <math.h>
#include <stdlib.h>

/* No working crystal is further off than this, and no pairing of the clocks. Beyond them lies damage. */
static const double STEEPEST_DRIFT = 500e-6;
static const int64_t LARGEST_OFFSET_NS = INT64_C(10000000000);

/* A drifting correction keeps this far from its bounds, since host_time rounds it for each time. */
static const double ROUNDING_NS = 2;
enum { SEARCH_ROUNDS = 100 };

void bound_by_launch(struct device_bounds *bounds, int64_t elapsed_ns, int64_t least_ns, bool certain)
{
    if (llabs(least_ns) > LARGEST_OFFSET_NS)
        return;
    bounds->launch_count++;
    envelope_add(certain ? &bounds->calls : &bounds->reports,
                 (struct point){(double)elapsed_ns, (double)least_ns});
}

void bound_by_wait(struct device_bounds *bounds, int64_t elapsed_ns, int64_t most_ns, bool certain)
{
    if (llabs(most_ns) > LARGEST_OFFSET_NS)
        return;
    struct point point = {(double)elapsed_ns, -(double)most_ns};
    if (certain)
        envelope_add(&bounds->device_waits, point);
    /* Such a wait timed out, or was for another stream. It must not spoil the others. */
    if ((double)most_ns < envelope_floor(&bounds->calls, point.x, STEEPEST_DRIFT))
        return;
    bounds->wait_count++;
    envelope_add(&bounds->sound_waits, point);
    if (certain)
        envelope_add(&bounds->sound_device_waits, point);
}

/* The corrections that fit are the lines that pass between two envelopes. */
struct corridor {
    const struct envelope *launches, *waits;
};

static double least_offset(struct corridor corridor, double drift)
{
    return envelope_intercept(corridor.launches, drift);
}

static double most_offset(struct corridor corridor, double drift)
{
    return -envelope_intercept(corridor.waits, -drift);
}

/* It is negative if no line of this drift fits. As a function of the drift, it has a single peak. */
static double room(struct corridor corridor, double drift)
{
    return most_offset(corridor, drift) - least_offset(corridor, drift);
}

static double roomiest_drift(struct corridor corridor)
{
    double low = -STEEPEST_DRIFT, high = STEEPEST_DRIFT;
    for (int round = 0; round < SEARCH_ROUNDS; round++) {
        double third = (high - low) / 3;
        if (room(corridor, low + third) < room(corridor, high - third))
            low += third;
        else
            high -= third;
    }
    return low;
}

/* The drift nearest to 0 that fits, or else the one that comes closest to it. */
static double least_drift(struct corridor corridor)
{
    if (room(corridor, 0) >= 0)
        return 0;
    double fitting = roomiest_drift(corridor), failing = 0;
    double wanted = MIN(room(corridor, fitting), 2 * ROUNDING_NS + 1);
    for (int round = 0; round < SEARCH_ROUNDS; round++) {
        double middle = (fitting + failing) / 2;
        if (room(corridor, middle) >= wanted)
            fitting = middle;
        else
            failing = middle;
    }
    return fitting;
}

/* Gives up the doubtful bounds, one kind after the other, until a line fits. */
static struct corridor choose_corridor(const struct device_bounds *bounds,
                                       const struct envelope *all_launches)
{
    const struct corridor choices[] = {{all_launches, &bounds->sound_waits},
                                       {&bounds->calls, &bounds->sound_waits},
                                       {&bounds->calls, &bounds->sound_device_waits}};
    size_t i = 0;
    while (i + 1 < COUNT_OF(choices) && room(choices[i], least_drift(choices[i])) < 0)
        i++;
    return choices[i];
}

void fit_clock(const struct device_bounds *bounds, struct device *device)
{
    struct envelope all_launches = bounds->calls;
    for (size_t i = 0; i < bounds->reports.count; i++)
        envelope_add(&all_launches, bounds->reports.corners[i]);
    if (!all_launches.count)
        return;

    struct corridor corridor = choose_corridor(bounds, &all_launches);
    double drift = least_drift(corridor);
    double margin = drift == 0 ? 0 : ROUNDING_NS;
    /* Where the two conflict, the launches win: no task may start before its call. */
    double offset = MAX(ceil(least_offset(corridor, drift) + margin),
                        MIN(0, floor(most_offset(corridor, drift) - margin)));
    bool is_enclosed = corridor.launches->count && corridor.waits->count;

    device->clock_offset_ns = (int64_t)offset;
    device->clock_drift_ppm = drift * 1e6;
    device->clock_launches = bounds->launch_count;
    device->clock_waits = is_enclosed ? bounds->wait_count : 0;
    if (is_enclosed)
        device->clock_uncertainty_ns =
            (int64_t)MAX(0, room(corridor, drift == 0 ? 0 : roomiest_drift(corridor)));
    device->clock_conflict_ns = (int64_t)MAX(0, offset + envelope_intercept(&bounds->device_waits, -drift));
}
