#include "common/base/terminal_text.h"

#include <math.h>
#include <string.h>

#include "common/base/out.h"

enum { BAR_CELLS = 20 };

static char *put_string(char *to, const char *string)
{
    return mempcpy(to, string, strlen(string));
}

/* A value in the smallest unit is written as a whole number, and any other with three digits. */
static char *put_scaled(char *to, double value, double step, const char *const *units)
{
    const char *const *unit = units;
    for (; fabs(value) >= 999.5 && unit[1]; unit++)
        value /= step;
    int decimals = unit == units || fabs(value) >= 99.95 ? 0 : fabs(value) >= 9.995 ? 1 : 2;
    return put_string(put_fixed(to, value, decimals), *unit);
}

char *put_readable_duration(char *to, int64_t ns)
{
    static const char *const units[] = {" ns", " us", " ms", " s ", NULL};
    return put_scaled(to, (double)ns, 1000, units);
}

char *put_readable_size(char *to, double bytes)
{
    static const char *const units[] = {" B  ", " KiB", " MiB", " GiB", " TiB", NULL};
    return put_scaled(to, bytes, 1024, units);
}

char *put_bar(char *to, double percent)
{
    static const char *const blocks[] = {" ", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
    int eighths = percent > 0 ? (int)(MIN(percent, 100) * BAR_CELLS * 8 / 100 + 0.5) : 0;
    for (int cell = 0; cell < BAR_CELLS; cell++, eighths -= MIN(eighths, 8))
        to = put_string(to, blocks[MIN(eighths, 8)]);
    return to;
}

struct code_range {
    uint32_t first, last;
};

/* These are the control characters, and the Unicode marks that break a line or change its direction. */
static const struct code_range controls[] = {{0, 0x1F}, {0x7F, 0x9F}, {0x2028, 0x202E}, {0x2066, 0x2069}};
static const struct code_range combining[] = {{0x300, 0x36F}, {0x200B, 0x200F}, {0xFE00, 0xFE0F}};
static const struct code_range wide[] = {
    {0x1100, 0x115F}, {0x2E80, 0xA4CF}, {0xAC00, 0xD7A3},   {0xF900, 0xFAFF},   {0xFE30, 0xFE6F},
    {0xFF00, 0xFF60}, {0xFFE0, 0xFFE6}, {0x1F300, 0x1F6FF}, {0x1F900, 0x1FAFF}, {0x20000, 0x3FFFD}};

static bool in_ranges(uint32_t code, const struct code_range *ranges, size_t count)
{
    for (size_t i = 0; i < count && code >= ranges[i].first; i++)
        if (code <= ranges[i].last)
            return true;
    return false;
}

/* Returns the character at `*at`, and moves `*at` past it. */
static uint32_t next_code(const char *bytes, size_t length, size_t *at)
{
    uint32_t code = (unsigned char)bytes[(*at)++];
    if (code < 0xC0)
        return code;
    code &= code < 0xE0 ? 0x1F : code < 0xF0 ? 0x0F : 0x07;
    while (*at < length && (bytes[*at] & 0xC0) == 0x80)
        code = code << 6 | ((unsigned char)bytes[(*at)++] & 0x3F);
    return code;
}

static size_t code_width(uint32_t code)
{
    if (in_ranges(code, combining, COUNT_OF(combining)))
        return 0;
    return in_ranges(code, wide, COUNT_OF(wide)) ? 2 : 1;
}

size_t disarm_text(char *bytes, size_t length, bool one_line)
{
    size_t kept = 0;
    for (size_t at = 0; at < length;) {
        size_t start = at;
        uint32_t code = next_code(bytes, length, &at);
        bool spacing = code == '\t' || code == '\n';
        if (in_ranges(code, controls, COUNT_OF(controls)) && (one_line || !spacing))
            bytes[kept++] = spacing ? ' ' : '?';
        else
            while (start < at)
                bytes[kept++] = bytes[start++];
    }
    return kept;
}

size_t display_width(const char *bytes, size_t length)
{
    size_t width = 0;
    for (size_t at = 0; at < length;)
        width += code_width(next_code(bytes, length, &at));
    return width;
}

/* Returns the length in bytes of the shortest prefix that is at least `width` cells wide. */
static size_t prefix_length(const char *bytes, size_t length, size_t width)
{
    size_t at = 0;
    for (size_t taken = 0; taken < width;)
        taken += code_width(next_code(bytes, length, &at));
    return at;
}

size_t shorten_text(char *bytes, size_t length, size_t width)
{
    static const char ellipsis[] = "...";
    size_t whole = display_width(bytes, length);
    if (whole <= width)
        return length;
    /* A wide character may take the head one cell further. */
    size_t kept = width - strlen(ellipsis) - 1;
    size_t head = prefix_length(bytes, length, kept - kept / 3);
    size_t tail = prefix_length(bytes, length, whole - kept / 3);
    char *to = put_string(bytes + head, ellipsis);
    memmove(to, bytes + tail, length - tail);
    return (size_t)(to - bytes) + length - tail;
}
