/* Numbers as text, for common/base/out.h. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/base/out.h"

__extension__ typedef unsigned __int128 uint128;

enum { EIGHT_DIGITS = 100000000 };

/* clang-format off */
static const uint64_t powers_of_ten[] = {
    1U, 10U, 100U, 1000U, 10000U, 100000U, 1000000U, 10000000U, 100000000U, 1000000000U, 10000000000U,
    100000000000U, 1000000000000U, 10000000000000U, 100000000000000U, 1000000000000000U, 10000000000000000U,
    100000000000000000U, 1000000000000000000U, 10000000000000000000U,
};

#define TEN(start) start "0" start "1" start "2" start "3" start "4" start "5" start "6" start "7" start "8" start "9"
#define HUNDRED(start) TEN(start "0") TEN(start "1") TEN(start "2") TEN(start "3") TEN(start "4") \
                       TEN(start "5") TEN(start "6") TEN(start "7") TEN(start "8") TEN(start "9")
/* The numbers from 000 to 999, one after another. */
static const char triples[] = HUNDRED("0") HUNDRED("1") HUNDRED("2") HUNDRED("3") HUNDRED("4")
                              HUNDRED("5") HUNDRED("6") HUNDRED("7") HUNDRED("8") HUNDRED("9");
/* clang-format on */

static inline int digit_count(uint64_t value)
{
    int guess = (64 - __builtin_clzll(value | 1)) * 1233 >> 12; /* 1233 / 4096 is log10(2) */
    return guess + ((value | 1) >= powers_of_ten[guess]);
}

/* Returns the three digits of a value below 1000, with the leading one in the lowest byte. */
static inline uint64_t three_digits(uint64_t value)
{
    uint32_t text;
    memcpy(&text, triples + 3 * value, sizeof text);
    return text & 0xFFFFFF;
}

/* The same for the eight digits of a value below 10^8. Neither division waits for the other. */
static inline uint64_t eight_digits(uint64_t value)
{
    uint64_t thousands = (uint32_t)value / 1000, millions = (uint32_t)value / 1000000;
    return three_digits(millions) >> 8 | three_digits(thousands - 1000 * millions) << 16 |
           three_digits(value - 1000 * thousands) << 40;
}

/*
 * Writes the last `count` digits of a result of eight_digits. It always stores eight bytes, so that no branch
 * depends on the count.
 */
static inline char *put_up_to_eight(char *to, uint64_t digits, int count)
{
    uint64_t text = digits >> (64 - 8 * count);
    memcpy(to, &text, sizeof text);
    return to + count;
}

/* Writes the last `count` digits of a value below 1000. It always stores four bytes. */
static inline char *put_up_to_three(char *to, uint64_t value, int count)
{
    uint32_t text = (uint32_t)three_digits(value) >> (24 - 8 * count);
    memcpy(to, &text, sizeof text);
    return to + count;
}

/* Exactly `count` digits, from 1 to 24, with leading zeros. */
static inline __attribute__((always_inline)) char *put_digits(char *to, uint64_t value, int count)
{
    if (count <= 3)
        return put_up_to_three(to, value, count);
    if (count <= 8)
        return put_up_to_eight(to, eight_digits(value), count);
    uint64_t upper = value / EIGHT_DIGITS;
    if (count > 16)
        to = put_up_to_eight(to, eight_digits(upper / EIGHT_DIGITS), count - 16);
    to = put_up_to_eight(to, eight_digits(upper % EIGHT_DIGITS), MIN(count - 8, 8));
    return put_up_to_eight(to, eight_digits(value % EIGHT_DIGITS), 8);
}

char *put_u64(char *to, uint64_t value)
{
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
    uint64_t micros = magnitude(ns) / 1000;
    to = put_digits(to + (ns < 0), micros, digit_count(micros));
    *to = '.';
    return put_digits(to + 1, magnitude(ns) % 1000, 3);
}

size_t u64_length(uint64_t value)
{
    return (size_t)digit_count(value);
}

size_t micros_length(int64_t ns)
{
    return (size_t)(ns < 0) + (size_t)MAX(digit_count(magnitude(ns)), 4) + 1;
}

char *put_nearby_micros(char *to, struct leading_digits *leading, int64_t ns)
{
    if (ns < EIGHT_DIGITS)
        return put_micros(to, ns);
    if ((uint64_t)(ns - leading->from_ns) >= EIGHT_DIGITS) {
        leading->from_ns = ns - ns % EIGHT_DIGITS;
        leading->count = (size_t)(put_u64(leading->text, (uint64_t)ns / EIGHT_DIGITS) - leading->text);
    }
    uint64_t digits = eight_digits((uint64_t)(ns - leading->from_ns));
    size_t count = leading->count;
    memcpy(to, leading->text, sizeof leading->text);
    to = put_up_to_eight(to + count, digits << 24, 5);
    *to = '.';
    return put_up_to_eight(to + 1, digits, 3);
}

static inline __attribute__((always_inline)) char *put_decimals(char *to, double value, int decimals,
                                                                bool trim)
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
    to = put_digits(to + (value < 0 && (whole || fraction)), (uint64_t)whole, digit_count((uint64_t)whole));
    if (!decimals)
        return to;
    *to = '.';
    to = put_digits(to + 1, (uint64_t)fraction, decimals);
    for (; trim && decimals > 1 && fraction % 10 == 0; decimals--, fraction /= 10)
        to--;
    return to;
}

char *put_fixed(char *to, double value, int decimals)
{
    return put_decimals(to, value, decimals, false);
}

char *put_rounded(char *to, double value, int decimals)
{
    /* Zero has a short cut because about half of all counter values come from an idle core. */
    return value == 0 && decimals ? put_literal(to, "0.0") : put_decimals(to, value, decimals, true);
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
