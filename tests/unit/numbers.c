/* The C library's printf and strtod are the reference. */
#include "common/base/out.h"
#include "tests/unit/check.h"

static char text[NUMBER_TEXT_LIMIT + 1], expected[64];

#define PUT(put, ...) (*put(text, __VA_ARGS__) = '\0', text)
#define PRINTED(...) (snprintf(expected, sizeof expected, __VA_ARGS__), expected)

static void integers_of_every_length(void)
{
    for (uint64_t value = 0; value < 200000; value++)
        CHECK_STRING(PUT(put_u64, value), PRINTED("%" PRIu64, value));
    for (uint64_t power = 1, digits = 1; digits <= 20; power *= 10, digits++)
        for (uint64_t value = power - 1; value <= power + 1; value++)
            CHECK_STRING(PUT(put_u64, value), PRINTED("%" PRIu64, value));
    for (int i = 0; i < 100000; i++) {
        uint64_t value = hash_bytes(&i, sizeof i) >> i % 64;
        CHECK_STRING(PUT(put_u64, value), PRINTED("%" PRIu64, value));
    }
    CHECK_STRING(PUT(put_u64, UINT64_MAX), "18446744073709551615");
    CHECK_STRING(PUT(put_i64, INT64_MIN), "-9223372036854775808");
}

static void microseconds_keep_every_nanosecond(void)
{
    CHECK_STRING(PUT(put_micros, 0), "0.000");
    CHECK_STRING(PUT(put_micros, -7), "-0.007");
    CHECK_STRING(PUT(put_micros, INT64_C(1767225600250000001)), "1767225600250000.001");
}

static void lengths_are_those_of_the_text(void)
{
    for (int64_t power = 1; power <= INT64_MAX / 10; power *= 10) {
        for (int64_t value = power - 1; value <= power; value++) {
            CHECK(u64_length((uint64_t)value) == strlen(PUT(put_u64, (uint64_t)value)));
            CHECK(micros_length(value) == strlen(PUT(put_micros, value)));
            CHECK(micros_length(-value) == strlen(PUT(put_micros, -value)));
        }
    }
}

static void remembered_digits_follow_the_time_both_ways(void)
{
    static const int64_t times[] = {-1500,
                                    0,
                                    99999999,
                                    100000000,
                                    100000001,
                                    199999999,
                                    200000000,
                                    150000000,
                                    5,
                                    INT64_C(1767225599999999999),
                                    INT64_C(1767225600000000000),
                                    INT64_MAX,
                                    100000000};
    struct leading_digits leading = {0};
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        *put_micros(expected, times[i]) = '\0';
        CHECK_STRING(PUT(put_nearby_micros, &leading, times[i]), expected);
    }
}

static void decimals_round_and_carry(void)
{
    CHECK_STRING(PUT(put_fixed, 9.9996, 3), "10.000");
    CHECK_STRING(PUT(put_fixed, -0.0004, 3), "0.000");
    CHECK_STRING(PUT(put_fixed, -1.25, 9), "-1.250000000");
    CHECK_STRING(PUT(put_fixed, 2.6, 0), "3");
    CHECK_STRING(PUT(put_fixed, NAN, 1), "0.0");
    CHECK_STRING(PUT(put_rounded, 0, 3), "0.0");
    CHECK_STRING(PUT(put_rounded, 300, 3), "300.0");
    CHECK_STRING(PUT(put_rounded, 28.2304, 3), "28.23");
    CHECK_STRING(PUT(put_rounded, 0.001, 6), "0.001");
}

static void reals_read_back_as_they_were(void)
{
    CHECK_STRING(PUT(put_real, 0.1), "0.1");
    CHECK_STRING(PUT(put_real, 4e-6), "4e-06");
    CHECK_STRING(PUT(put_real, -3), "-3");
    CHECK_STRING(PUT(put_real, INFINITY), "0");
    for (int i = 0; i < 100000; i++) {
        double value = ldexp((double)hash_bytes(&i, sizeof i), i % 90 - 90);
        CHECK(strtod(PUT(put_real, value), NULL) == value);
    }
}

int main(void)
{
    RUN(integers_of_every_length);
    RUN(microseconds_keep_every_nanosecond);
    RUN(lengths_are_those_of_the_text);
    RUN(remembered_digits_follow_the_time_both_ways);
    RUN(decimals_round_and_carry);
    RUN(reals_read_back_as_they_were);
    return check_status();
}
