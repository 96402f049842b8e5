/*
 * Unit tests. Each file is a program that is linked with common/, and starts in an empty directory:
 *
 *     static void empty_map_finds_nothing(void)
 *     {
 *         CHECK_INT(size_of(...), 0);
 *     }
 *
 *     int main(void)
 *     {
 *         RUN(empty_map_finds_nothing);
 *         return check_status();
 *     }
 *
 * A failed check says where and why, and the case goes on.
 */
#ifndef TESTS_UNIT_CHECK_H
#define TESTS_UNIT_CHECK_H

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check_that(condition, CHECK_PLACE, "%s is false", #condition)
#define CHECK_INT(actual, expected) check_int(actual, expected, CHECK_PLACE, #actual)
#define CHECK_UINT(actual, expected) check_uint(actual, expected, CHECK_PLACE, #actual)
#define CHECK_NEAR(actual, expected, tolerance) check_near(actual, expected, tolerance, CHECK_PLACE, #actual)
#define CHECK_STRING(actual, expected) check_string(actual, expected, CHECK_PLACE, #actual)
#define RUN(test) check_run(test, #test)

#define CHECK_PLACE ((struct check_place){__FILE__, __LINE__})

struct check_place {
    const char *file;
    int line;
};

static unsigned check_failures;

__attribute__((format(printf, 3, 4))) static inline void check_that(bool holds, struct check_place place,
                                                                    const char *format, ...)
{
    if (holds)
        return;
    check_failures++;
    va_list arguments;
    va_start(arguments, format);
    printf("    %s:%d: ", place.file, place.line);
    vprintf(format, arguments);
    putchar('\n');
    va_end(arguments);
}

static inline void check_int(int64_t actual, int64_t expected, struct check_place place, const char *what)
{
    check_that(actual == expected, place, "%s is %" PRId64 ", not %" PRId64, what, actual, expected);
}

static inline void check_uint(uint64_t actual, uint64_t expected, struct check_place place, const char *what)
{
    check_that(actual == expected, place, "%s is %" PRIu64 ", not %" PRIu64, what, actual, expected);
}

static inline void check_near(double actual, double expected, double tolerance, struct check_place place,
                              const char *what)
{
    check_that(fabs(actual - expected) <= tolerance, place, "%s is %.17g, not %.17g", what, actual, expected);
}

static inline void check_string(const char *actual, const char *expected, struct check_place place,
                                const char *what)
{
    check_that(actual && strcmp(actual, expected) == 0, place, "%s is \"%s\", not \"%s\"", what,
               actual ? actual : "(null)", expected);
}

static inline void check_run(void (*test)(void), const char *name)
{
    unsigned failures_before = check_failures;
    test();
    printf("%s %s\n", check_failures == failures_before ? "ok" : "not ok", name);
    /* A later case may crash or fork. */
    fflush(stdout);
}

static inline int check_status(void)
{
    return check_failures ? EXIT_FAILURE : EXIT_SUCCESS;
}

#endif
