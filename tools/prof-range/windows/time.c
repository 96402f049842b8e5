#include "tools/prof-range/windows/time.h"

#include <ctype.h>
#include <string.h>

struct time_source {
    struct window_source source;
    int64_t from_ns, to_ns; /* offsets; negative for an open end */
};

static const struct unit {
    const char *name;
    int64_t ns;
} units[] = {{"ns", 1},         {"us", 1000},         {"µs", 1000},        {"ms", 1000000},
             {"s", 1000000000}, {"min", 60000000000}, {"h", 3600000000000}};

/* Returns 0 if there is no such unit. */
static int64_t unit_named(const char *name, size_t length)
{
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (strlen(units[i].name) == length && memcmp(units[i].name, name, length) == 0)
            return units[i].ns;
    return 0;
}

/* This computes in integers, so that 0.3s is 300000000 ns and not one less. What is finer than a nanosecond
 * is dropped. */
static bool scale_decimal(const char *text, const char *end, int64_t unit_ns, int64_t *ns)
{
    const char *point = memchr(text, '.', (size_t)(end - text));
    int64_t whole = 0, fraction_ns = 0;

    for (const char *digit = text; digit < (point ? point : end); digit++) {
        if (whole >= FOREVER / unit_ns / 10)
            return false;
        whole = whole * 10 + (*digit - '0');
    }
    for (const char *digit = end - 1; point && digit > point; digit--) {
        if (*digit == '.')
            return false;
        fraction_ns = (fraction_ns + (*digit - '0') * unit_ns) / 10;
    }
    *ns = whole * unit_ns + fraction_ns;
    return end - text > (point ? 1 : 0);
}

/* Tables put a space before the unit, and pad their cells, so spaces may stand around number and unit. */
static int64_t parse_offset(const char *text, const char *end)
{
    int64_t ns = 0;

    while (text < end && isblank((unsigned char)*text))
        text++;
    while (text < end && isblank((unsigned char)end[-1]))
        end--;
    if (text == end)
        return -1;
    if (end - text == 1 && *text == '0')
        return 0;
    const char *number_end = text;
    while (number_end < end && (isdigit((unsigned char)*number_end) || *number_end == '.'))
        number_end++;
    const char *unit = number_end;
    while (unit < end && isblank((unsigned char)*unit))
        unit++;
    int64_t unit_ns = unit_named(unit, (size_t)(end - unit));
    if (!unit_ns || !scale_decimal(text, number_end, unit_ns, &ns))
        die_usage(
            "--time: '%.*s' is no offset; give a number and ns, us, ms, s, min or h, as in 1.5s..1700ms",
            (int)(end - text), text);
    return ns;
}

static struct spans *finish_capture(struct window_source *source, const struct capture *capture,
                                    struct failure *why)
{
    const struct time_source *time = (const struct time_source *)source;
    struct spans *windows = spans_new();

    (void)why;
    spans_add(windows, time->from_ns < 0 ? 0 : capture->start_ns + time->from_ns,
              time->to_ns < 0 ? FOREVER : capture->start_ns + time->to_ns);
    return windows;
}

struct window_source *time_source(const char *from_to)
{
    const char *dots = strstr(from_to, "..");

    if (!dots)
        die_usage("--time: '%s' is not FROM..TO, as in 1.5s..1700ms", from_to);
    int64_t from_ns = parse_offset(from_to, dots);
    int64_t to_ns = parse_offset(dots + 2, dots + strlen(dots));
    if (to_ns >= 0 && to_ns < from_ns)
        die_usage("--time: '%s' ends before it starts", from_to);

    struct time_source *time = xmalloc(sizeof *time);
    *time = (struct time_source){{.finish_capture = finish_capture}, from_ns, to_ns};
    return &time->source;
}
