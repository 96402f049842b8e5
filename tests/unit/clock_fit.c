#include "common/clocks/fit.h"
#include "common/stream/device_clock.h"
#include "tests/unit/check.h"

enum { POINTS = 200, ROUNDS = 300 };

static const int64_t SECOND = 1000000000;

static struct device fitted(const struct device_bounds *bounds)
{
    struct device device = {.start_ns = SECOND};
    fit_clock(bounds, &device);
    return device;
}

static int64_t correction(const struct device *device, int64_t elapsed_ns)
{
    return host_time(device, device->start_ns + elapsed_ns) - device->start_ns - elapsed_ns;
}

/* Scatters the numbers from 0 over [0, limit). */
static int64_t scattered(int64_t limit)
{
    static uint64_t counter;
    counter++;
    return (int64_t)(hash_bytes(&counter, sizeof counter) % (uint64_t)limit);
}

static void the_least_constant_is_taken(void)
{
    const int64_t cases[][3] = {{-5, 9, 0}, {5, 9, 5}, {-9, -5, -5}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct device_bounds bounds = {0};
        bound_by_launch(&bounds, 0, cases[i][0], true);
        bound_by_wait(&bounds, SECOND, cases[i][1], true);
        struct device device = fitted(&bounds);
        CHECK_INT(device.clock_offset_ns, cases[i][2]);
        CHECK(device.clock_drift_ppm == 0);
        CHECK_INT(device.clock_uncertainty_ns, cases[i][1] - cases[i][0]);
    }
}

static void bounds_around_any_line_are_all_met(void)
{
    for (int round = 0; round < ROUNDS; round++) {
        struct device truth = {.start_ns = SECOND,
                               .clock_offset_ns = scattered(800000) - 400000,
                               .clock_drift_ppm = (double)scattered(200) - 100};
        struct device_bounds bounds = {0};
        int64_t times[2][POINTS], limits[2][POINTS];
        for (int is_wait = 0; is_wait < 2; is_wait++) {
            for (size_t i = 0; i < POINTS; i++) {
                int64_t at = times[is_wait][i] = scattered(60 * SECOND), slack = 10 + scattered(50000);
                limits[is_wait][i] = correction(&truth, at) + (is_wait ? slack : -slack);
                (is_wait ? bound_by_wait : bound_by_launch)(&bounds, at, limits[is_wait][i], i % 2);
            }
        }
        struct device device = fitted(&bounds);
        CHECK_NEAR(device.clock_drift_ppm, truth.clock_drift_ppm, 1);
        CHECK_INT(device.clock_conflict_ns, 0);
        for (size_t i = 0; i < POINTS; i++)
            CHECK(correction(&device, times[0][i]) >= limits[0][i] &&
                  correction(&device, times[1][i]) <= limits[1][i]);
    }
}

static void an_impossible_wait_spoils_no_other(void)
{
    for (int certain = 0; certain < 2; certain++) {
        struct device_bounds bounds = {0};
        bound_by_launch(&bounds, 0, -300, true);
        bound_by_launch(&bounds, 2 * SECOND, -300, true);
        bound_by_wait(&bounds, SECOND, -9000, certain);
        bound_by_wait(&bounds, SECOND, -200, false);
        struct device device = fitted(&bounds);
        CHECK_INT(device.clock_offset_ns, -200);
        CHECK_UINT(device.clock_waits, 1);
        CHECK_INT(device.clock_conflict_ns, certain ? 8800 : 0);
    }
}

static void doubtful_bounds_yield_to_certain_ones(void)
{
    struct device_bounds bounds = {0};
    bound_by_launch(&bounds, SECOND, 100, true);
    bound_by_launch(&bounds, SECOND, 900, false);
    bound_by_wait(&bounds, 0, 50, false);
    bound_by_wait(&bounds, SECOND, 500, true);
    bound_by_wait(&bounds, 2 * SECOND, 50, false);
    struct device device = fitted(&bounds);
    CHECK_INT(device.clock_offset_ns, 100);
    CHECK_INT(device.clock_uncertainty_ns, 400);
}

static void a_damaged_time_is_no_bound(void)
{
    struct device_bounds bounds = {0};
    bound_by_launch(&bounds, -1000 * SECOND, 1000 * SECOND, true);
    struct device device = fitted(&bounds);
    CHECK_INT(device.clock_offset_ns, 0);
    CHECK_UINT(device.clock_launches, 0);
}

static void an_envelope_stays_small_and_close(void)
{
    struct envelope envelope = {0};
    for (int x = -5000; x <= 5000; x++)
        envelope_add(&envelope, (struct point){x, -x * x / 1000.0});
    CHECK(envelope.count <= CORNER_LIMIT);
    CHECK_NEAR(envelope_intercept(&envelope, 2), 1000, 10);
}

int main(void)
{
    RUN(the_least_constant_is_taken);
    RUN(bounds_around_any_line_are_all_met);
    RUN(an_impossible_wait_spoils_no_other);
    RUN(doubtful_bounds_yield_to_certain_ones);
    RUN(a_damaged_time_is_no_bound);
    RUN(an_envelope_stays_small_and_close);
    return check_status();
}
