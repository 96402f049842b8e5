#include "tools/prof-range/windows/time.h"

#include <ctype.h>
#include <string.h>

/* No capture lasts this long, some eleven days, so a number without a unit that reaches it is a Unix time. */
#define LEAST_BARE_TIME_NS INT64_C(1000000000000000)
/* So is any time from the year 2001 on, whatever its unit. */
#define LEAST_UNIX_TIME_NS INT64_C(1000000000000000000)

struct moment {
    enum { MOMENT_OPEN, MOMENT_OFFSET, MOMENT_UNIX } kind;
    int64_t ns;
};

struct time_source {
    struct window_source source;
    struct moment from, to;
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

/* Tables pad their cells. A Unix time ends in a tab, which JSON writes as \t, inside quotes. */
static void trim_cell(const char **text, const char **end)
{
    while (*text < *end && (isspace((unsigned char)**text) || **text == '"'))
        ++*text;
    while (*text < *end && (isspace((unsigned char)(*end)[-1]) || (*end)[-1] == '"'))
        --*end;
    if (*end - *text > 2 && memcmp(*end - 2, "\\t", 2) == 0)
        *end -= 2;
}

/* Tables and traces give Unix times in microseconds, and databases in nanoseconds. */
static bool parse_unix_time(const char *text, const char *end, int64_t *ns)
{
    if (scale_decimal(text, end, 1000, ns))
        return *ns >= LEAST_BARE_TIME_NS;
    return scale_decimal(text, end, 1, ns) && *ns >= LEAST_UNIX_TIME_NS;
}

static struct moment parse_moment(const char *text, const char *end)
{
    int64_t ns = 0;

    trim_cell(&text, &end);
    if (text == end)
        return (struct moment){MOMENT_OPEN, 0};
    if (end - text == 1 && *text == '0')
        return (struct moment){MOMENT_OFFSET, 0};
    const char *number_end = text;
    while (number_end < end && (isdigit((unsigned char)*number_end) || *number_end == '.'))
        number_end++;
    if (number_end == end && parse_unix_time(text, end, &ns))
        return (struct moment){MOMENT_UNIX, ns};
    const char *unit = number_end;
    while (unit < end && isblank((unsigned char)*unit))
        unit++;
    int64_t unit_ns = unit_named(unit, (size_t)(end - unit));
    if (!unit_ns || !scale_decimal(text, number_end, unit_ns, &ns))
        die_usage(
            "--time: '%.*s' is no offset and no Unix time; give a number and ns, us, ms, s, min or h, as in "
            "1.5s..1700ms, or a time as the tables print it, such as 1700000000000123.456",
            (int)(end - text), text);
    return (struct moment){ns >= LEAST_UNIX_TIME_NS ? MOMENT_UNIX : MOMENT_OFFSET, ns};
}

static int64_t time_in(const struct capture *capture, struct moment moment, int64_t open_ns)
{
    if (moment.kind == MOMENT_OPEN)
        return open_ns;
    return MIN(moment.ns + (moment.kind == MOMENT_OFFSET ? capture->start_ns : 0), FOREVER);
}

static struct spans *finish_capture(struct window_source *source, const struct capture *capture,
                                    struct failure *why)
{
    const struct time_source *time = (const struct time_source *)source;
    int64_t from_ns = time_in(capture, time->from, 0), to_ns = time_in(capture, time->to, FOREVER);

    if (to_ns < from_ns) {
        fail(why, "--time ends before it starts, since its offset counts from the capture's start");
        return NULL;
    }
    struct spans *windows = spans_new();
    spans_add(windows, from_ns, to_ns);
    return windows;
}

struct window_source *time_source(const char *from_to)
{
    const char *dots = strstr(from_to, "..");

    if (!dots)
        die_usage("--time: '%s' is not FROM..TO, as in 1.5s..1700ms", from_to);
    struct moment from = parse_moment(from_to, dots), to = parse_moment(dots + 2, dots + strlen(dots));
    if (from.kind == to.kind && to.ns < from.ns)
        die_usage("--time: '%s' ends before it starts", from_to);

    struct time_source *time = xmalloc(sizeof *time);
    *time = (struct time_source){{.finish_capture = finish_capture}, from, to};
    return &time->source;
}
