/* Takes the lines of text files apart. Numbers are plain decimals without a sign, and must fit. */
#ifndef PROF_DECODE_SAMPLERS_TEXT_LINES_H
#define PROF_DECODE_SAMPLERS_TEXT_LINES_H

#include "tools/prof-decode/samplers/internal.h"

enum { WORD_LIMIT = 64, NANO_DIGITS = 9 };

/* The words of a line. Entries past `count` are empty strings, and words past the limit are dropped. */
struct words {
    size_t count;
    const char *at[WORD_LIMIT];
};

/* Returns the next line that is not blank, without white space at either end; NULL after the last. */
char *next_line(struct sampling *sampling);
/* Splits the line at blanks, in place. */
void split_words(char *line, struct words *words);
/* Reads the next line and splits it. Returns false after the last line. */
bool next_words(struct sampling *sampling, struct words *words);
/*
 * Like next_words, for a table whose lines start with "SECONDS:NANOSECONDS" on the sampler's clock. It
 * skips heading lines, and rejects any other line that does not start with a time.
 */
bool next_stamped_words(struct sampling *sampling, struct words *words, int64_t *time_ns);

/* Returns what follows the prefix, or NULL if the text does not start with it. */
char *after_prefix(char *text, const char *prefix);

/* These read a number at `*cursor` and step over it. */
bool scan_u64(const char **cursor, uint64_t *number);
/* The number may have a fraction, and is multiplied by 10^digits: seconds and 9 give nanoseconds. */
bool scan_decimal(const char **cursor, unsigned digits, uint64_t *number);

/* These want a word that is one number and nothing else. */
bool parse_u64(const char *word, uint64_t *number);
bool parse_u64s(const char *const *words, size_t count, uint64_t *numbers);
bool parse_decimal(const char *word, unsigned digits, uint64_t *number);
/* The number may have a fraction. */
bool parse_real(const char *word, double *number);
/* Like parse_real, but a whole number keeps all its digits. A percent sign may follow. */
bool parse_values(const char *const *words, size_t count, struct value *values);

/* Returns the position of a number in a list such as "0x11,0x8", or -1. A semicolon ends the list. */
int list_position(const char *list, int base, uint64_t number);

/* These tell whether info.json lists the CPU among the device's AI CPUs, or among its control CPUs. */
bool is_ai_cpu(const struct directory *device, uint64_t cpu);
bool is_control_cpu(const struct directory *device, uint64_t cpu);

/* The fields of a /proc `stat` line, numbered from 0. The name in field 1 may hold spaces and parentheses. */
enum { STAT_ID = 0, STAT_USER_TICKS = 13, STAT_CPU = 38 };
bool split_stat(char *line, struct words *words);

#endif
