/* Numbers as a spreadsheet writes them: with a decimal point or comma, grouped digits, or an exponent. */
#ifndef PROF_IMPORT_TABLE_NUMBERS_H
#define PROF_IMPORT_TABLE_NUMBERS_H

#include <stdbool.h>
#include <stdint.h>

/* Its value is `digits` times 10 to the `exponent`. A double would lose the nanoseconds of a Unix time. */
struct decimal {
    int64_t digits;
    int exponent;
    bool has_exponent; /* it was written as 1.7E+15 */
};

/* Returns '.' or ',' if the number shows that to be its decimal mark. 1,234 and 12 show none, and give 0. */
char decimal_mark_of(const char *text);
/* `mark` is the decimal mark of a number that shows none. Returns false if the text is no number. */
bool decimal_parse(const char *text, char mark, struct decimal *number);
/* Gives the number times 10 to the `shift`, rounded. Returns false unless it lies in [0, TIME_LIMIT). */
bool decimal_to_integer(struct decimal number, int shift, int64_t *integer);
double decimal_to_real(struct decimal number, int shift);

#endif
