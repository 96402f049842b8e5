#include "tools/prof-import/table/numbers.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include "common/stream/record.h"

enum { GROUP_SIZE = 3, EXPONENT_LIMIT = 400 };

static const char digit_set[] = "0123456789";
/* Blanks, apostrophes, and the bytes of the no-break spaces and of the typographic apostrophe in UTF-8. */
static const char group_marks[] = " '\xC2\xA0\xE2\x80\xAF\x99";

/* A spreadsheet keeps a cell as text if it is written as ="12" or '12. */
static const char *skip_padding(const char *text)
{
    return text + strspn(text, " \t=\"'\xC2\xA0");
}

char decimal_mark_of(const char *text)
{
    text = skip_padding(text);
    text += *text == '-';
    const char *first = strpbrk(text, ".,"), *last = first;
    if (!first)
        return 0;
    for (const char *next; (next = strpbrk(last + 1, ".,"));)
        last = next;
    if (first != last)
        return (char)(*first != *last ? *last : *last == '.' ? ',' : '.');
    bool may_group = first > text && first - text <= GROUP_SIZE && *text != '0' &&
                     strspn(first + 1, digit_set) == GROUP_SIZE && !strpbrk(first, "eE");
    return (char)(may_group ? 0 : *first);
}

/* Digits beyond the 19th are of no weight. */
static void add_digit(struct decimal *number, char digit, bool is_fraction)
{
    bool fits = number->digits < INT64_MAX / 10;
    if (fits)
        number->digits = 10 * number->digits + (digit - '0');
    number->exponent += !fits - is_fraction;
}

static const char *read_whole_part(const char *text, char mark, struct decimal *number)
{
    for (;;) {
        while (isdigit((unsigned char)*text))
            add_digit(number, *text++, false);
        size_t gap = *text == (mark == '.' ? ',' : '.') ? 1 : strspn(text, group_marks);
        if (!gap || strspn(text + gap, digit_set) != GROUP_SIZE)
            return text;
        text += gap;
    }
}

bool decimal_parse(const char *text, char mark, struct decimal *number)
{
    char own_mark = decimal_mark_of(text);
    if (own_mark)
        mark = own_mark;
    *number = (struct decimal){0};
    text = skip_padding(text);
    bool is_negative = *text == '-';
    text += is_negative || *text == '+';
    if (!isdigit((unsigned char)text[*text == mark]))
        return false;
    text = read_whole_part(text, mark, number);
    if (*text == mark)
        for (text++; isdigit((unsigned char)*text); text++)
            add_digit(number, *text, true);
    if (*text == 'e' || *text == 'E') {
        char *end;
        long exponent = strtol(text + 1, &end, 10);
        if (end == text + 1 || exponent < -EXPONENT_LIMIT || exponent > EXPONENT_LIMIT)
            return false;
        number->exponent += (int)exponent;
        number->has_exponent = true;
        text = end;
    }
    number->digits = is_negative ? -number->digits : number->digits;
    return !*skip_padding(text);
}

bool decimal_to_integer(struct decimal number, int shift, int64_t *integer)
{
    int64_t value = number.digits;
    int exponent = number.exponent + shift;
    if (value < 0)
        return false;
    for (; exponent > 0 && value; exponent--)
        if (__builtin_mul_overflow(value, 10, &value))
            return false;
    for (; exponent < 0 && value; exponent++)
        value = value / 10 + (exponent == -1 && value % 10 >= 5);
    *integer = value;
    return value < TIME_LIMIT;
}

double decimal_to_real(struct decimal number, int shift)
{
    return (double)number.digits * pow(10, number.exponent + shift);
}
