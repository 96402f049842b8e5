#include "tools/prof-decode/samplers/text_lines.h"

#include <stdlib.h>
#include <strings.h>

#define BLANKS " \t\r"

char *next_line(struct sampling *sampling)
{
    for (char *line; (line = raw_line(sampling->reader));) {
        line += strspn(line, BLANKS);
        size_t length = strlen(line);
        while (length && strchr(BLANKS, line[length - 1]))
            line[--length] = '\0';
        if (length)
            return line;
    }
    return NULL;
}

void split_words(char *line, struct words *words)
{
    words->count = 0;
    while (words->count < WORD_LIMIT && *(line += strspn(line, BLANKS))) {
        words->at[words->count++] = line;
        line += strcspn(line, BLANKS);
        if (*line)
            *line++ = '\0';
    }
    for (size_t i = words->count; i < WORD_LIMIT; i++)
        words->at[i] = "";
}

bool next_words(struct sampling *sampling, struct words *words)
{
    char *line = next_line(sampling);
    if (line)
        split_words(line, words);
    return line != NULL;
}

char *after_prefix(char *text, const char *prefix)
{
    size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool append_digit(uint64_t *number, char digit)
{
    return !__builtin_mul_overflow(*number, 10, number) &&
           !__builtin_add_overflow(*number, (uint64_t)(digit - '0'), number);
}

bool scan_u64(const char **cursor, uint64_t *number)
{
    if (!is_digit(**cursor))
        return false;
    for (*number = 0; is_digit(**cursor); ++*cursor)
        if (!append_digit(number, **cursor))
            return false;
    return true;
}

bool scan_decimal(const char **cursor, unsigned digits, uint64_t *number)
{
    if (!scan_u64(cursor, number))
        return false;
    const char *fraction = "";
    if (**cursor == '.') {
        fraction = ++*cursor;
        *cursor += strspn(*cursor, "0123456789");
    }
    while (digits--)
        if (!append_digit(number, (char)(is_digit(*fraction) ? *fraction++ : '0')))
            return false;
    return true;
}

bool parse_u64(const char *word, uint64_t *number)
{
    return scan_u64(&word, number) && !*word;
}

bool parse_u64s(const char *const *words, size_t count, uint64_t *numbers)
{
    for (size_t i = 0; i < count; i++)
        if (!parse_u64(words[i], &numbers[i]))
            return false;
    return true;
}

bool parse_decimal(const char *word, unsigned digits, uint64_t *number)
{
    return scan_decimal(&word, digits, number) && !*word;
}

bool parse_real(const char *word, double *number)
{
    uint64_t whole;
    if (!parse_decimal(word, 0, &whole))
        return false;
    *number = strtod(word, NULL);
    return true;
}

static bool parse_value(const char *word, struct value *value)
{
    const char *end = word;
    uint64_t whole;
    if (!scan_decimal(&end, 0, &whole) || (*end && strcmp(end, "%") != 0))
        return false;
    *value = strchr(word, '.') ? real(strtod(word, NULL)) : natural(whole);
    return true;
}

bool parse_values(const char *const *words, size_t count, struct value *values)
{
    for (size_t i = 0; i < count; i++)
        if (!parse_value(words[i], &values[i]))
            return false;
    return true;
}

static bool parse_stamp(const struct sampling *sampling, const char *word, int64_t *time_ns)
{
    enum { SECOND_NS = 1000000000 };
    uint64_t seconds, nanoseconds;
    if (!scan_u64(&word, &seconds) || *word != ':' || !parse_u64(word + 1, &nanoseconds))
        return false;
    if (seconds >= TIME_LIMIT / SECOND_NS || nanoseconds >= SECOND_NS)
        return false;
    *time_ns = sample_time(sampling, seconds * SECOND_NS + nanoseconds);
    return true;
}

static bool is_heading(const char *line)
{
    return strncasecmp(line, "time", 4) == 0 || strstr(line, "rxPacket/s") || strstr(line, "engine_type");
}

bool next_stamped_words(struct sampling *sampling, struct words *words, int64_t *time_ns)
{
    for (char *line; (line = next_line(sampling));) {
        if (!is_digit(*line) && is_heading(line))
            continue;
        split_words(line, words);
        if (parse_stamp(sampling, words->at[0], time_ns))
            return true;
        raw_reject(sampling->reader);
    }
    return false;
}

int list_position(const char *list, int base, uint64_t number)
{
    for (int position = 0;; position++) {
        char *end;
        uint64_t member = strtoull(list, &end, base);
        if (end != list && member == number)
            return position;
        list += strcspn(list, ",;");
        if (*list++ != ',')
            return -1;
    }
}

bool is_ai_cpu(const struct directory *device, uint64_t cpu)
{
    return list_position(json_text(&device->info, "DeviceInfo[0].ai_cpu"), 10, cpu) >= 0;
}

bool is_control_cpu(const struct directory *device, uint64_t cpu)
{
    return list_position(json_text(&device->info, "DeviceInfo[0].ctrl_cpu"), 10, cpu) >= 0;
}

bool split_stat(char *line, struct words *words)
{
    char *open = strchr(line, '('), *close = strrchr(line, ')');
    if (!open || !close || close < open)
        return false;
    memset(open, '_', (size_t)(close - open));
    split_words(line, words);
    return true;
}
