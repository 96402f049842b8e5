/* Numbers as text, for common/out.h. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/out.h"

__extension__ typedef unsigned __int128 uint128;

#define TEN_PAIRS(tens)                                                                                      \
    tens "0" tens "1" tens "2" tens "3" tens "4" tens "5" tens "6" tens "7" tens "8" tens "9"
static const char digit_pairs[] = TEN_PAIRS("0") TEN_PAIRS("1") TEN_PAIRS("2") TEN_PAIRS("3") TEN_PAIRS("4")
    TEN_PAIRS("5") TEN_PAIRS("6") TEN_PAIRS("7") TEN_PAIRS("8") TEN_PAIRS("9");

/* clang-format off */
static const uint64_t powers_of_ten[] = {
    1U, 10U, 100U, 1000U, 10000U, 100000U, 1000000U, 10000000U, 100000000U, 1000000000U, 10000000000U,
    100000000000U, 1000000000000U, 10000000000000U, 100000000000000U, 1000000000000000U, 10000000000000000U,
    100000000000000000U, 1000000000000000000U, 10000000000000000000U,
};
/* clang-format on */

static inline int digit_count(uint64_t value)
{
    int guess = (64 - __builtin_clzll(value | 1)) * 1233 >> 12; /* 1233 / 4096 is log10(2) */
    return guess + ((value | 1) >= powers_of_ten[guess]);
}

static inline void put_pair(char *to, uint32_t value)
{
    memcpy(to, digit_pairs + (size_t)2 * value, 2);
}

/* Exactly `count` digits, with leading zeros. */
static inline char *put_digits(char *to, uint64_t value, int count)
{
    char *next = to + count;
    /* The four pairs of eight digits do not wait for each other's divisions. */
    for (; next - to >= 8; value /= 100000000) {
        uint32_t eight = (uint32_t)(value % 100000000);
        next -= 8;
        put_pair(next, eight / 1000000);
        put_pair(next + 2, eight / 10000 % 100);
        put_pair(next + 4, eight % 10000 / 100);
        put_pair(next + 6, eight % 100);
    }
    uint32_t rest = (uint32_t)value;
    for (; next - to >= 2; rest /= 100) {
        next -= 2;
        put_pair(next, rest % 100);
    }
    if (next != to)
        *to = (char)('0' + rest);
    return to + count;
}

char *put_u64(char *to, uint64_t value)
{
    if (value < 10) {
        *to = (char)('0' + value);
        return to + 1;
    }
    return put_digits(to, value, digit_count(value));
}

static inline uint64_t magnitude(int64_t value)
{
    return value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
}

char *put_i64(char *to, int64_t value)
{
    *to = '-';
    return put_u64(to + (value < 0), magnitude(value));
}

char *put_micros(char *to, int64_t ns)
{
    *to = '-';
    to = put_u64(to + (ns < 0), magnitude(ns) / 1000);
    *to = '.';
    return put_digits(to + 1, magnitude(ns) % 1000, 3);
}

char *put_fixed(char *to, double value, int decimals)
{
    if (!isfinite(value))
        value = 0;
    if (fabs(value) >= 1e18)
        return put_real(to, value);
    int64_t scale = (int64_t)powers_of_ten[decimals];
    int64_t whole = (int64_t)fabs(value);
    double scaled = (fabs(value) - (double)whole) * (double)scale;
    int64_t fraction = (int64_t)scaled;
    fraction += scaled - (double)fraction >= 0.5;
    if (fraction == scale) {
        whole++;
        fraction = 0;
    }
    *to = '-';
    to = put_u64(to + (value < 0 && (whole || fraction)), (uint64_t)whole);
    if (!decimals)
        return to;
    *to = '.';
    return put_digits(to + 1, (uint64_t)fraction, decimals);
}

static char *put_real_by_printf(char *to, double value)
{
    char text[NUMBER_TEXT_LIMIT];
    int length = 0;
    for (int digits = 15; digits <= 17; digits++) {
        length = snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtod(text, NULL) == value)
            break;
    }
    memcpy(to, text, (size_t)length);
    return to + length;
}

/*
 * For a fraction in [10^-4, 10^15), mantissa * 10^decimals fits 128 bits. So exact integers can tell whether
 * 15, 16 or 17 digits lie within half a unit of the double, which makes them read back as it.
 */
static char *put_fraction(char *to, double value)
{
    int exponent;
    uint64_t mantissa = (uint64_t)(frexp(value, &exponent) * 0x1p53);
    int shift = 53 - exponent;
    int decimals = value >= 1 ? 15 - digit_count((uint64_t)value)
                              : 15 + (value < 0.1) + (value < 0.01) + (value < 0.001);
    uint128 scale = powers_of_ten[decimals];
    uint64_t digits;
    for (;; decimals++, scale *= 10) {
        uint128 exact = scale * mantissa;
        digits = (uint64_t)((exact + ((uint128)1 << (shift - 1))) >> shift);
        uint128 rounded = (uint128)digits << shift;
        if ((rounded > exact ? rounded - exact : exact - rounded) * 2 < scale)
            break;
    }
    for (; digits % 10 == 0; digits /= 10)
        decimals--;
    uint64_t whole = (uint64_t)value;
    to = put_u64(to, whole);
    *to = '.';
    return put_digits(to + 1, whole ? digits - whole * powers_of_ten[decimals] : digits, decimals);
}

char *put_real(char *to, double value)
{
    if (!isfinite(value) || value == 0)
        return put_u64(to, 0);
    double size = fabs(value);
    if (size < 1e-4 || size >= 1e15)
        return put_real_by_printf(to, value);
    *to = '-';
    to += value < 0;
    return size == (double)(int64_t)size ? put_u64(to, (uint64_t)size) : put_fraction(to, size);
}
