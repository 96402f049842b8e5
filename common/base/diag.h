/* Diagnostics and exit statuses. A message reads "tool: file: what, and what to do". */
#ifndef COMMON_BASE_DIAG_H
#define COMMON_BASE_DIAG_H

#include <stdbool.h>

enum {
    EXIT_USAGE = 2,
    EXIT_PARTIAL = 3, /* the output is valid, but a device or capture had to be left out */
};

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

extern const char *program_name;

/* Each prints one line on standard error. Control bytes in it are replaced, since names come from files. */
void warning(const char *format, ...) PRINTF_LIKE(1);
_Noreturn void die(const char *format, ...) PRINTF_LIKE(1);
/* Appends the text of errno. */
_Noreturn void die_errno(const char *format, ...) PRINTF_LIKE(1);
/* Points to --help, and exits with EXIT_USAGE. */
_Noreturn void die_usage(const char *format, ...) PRINTF_LIKE(1);

/* Called in place of exit() by the die functions, if set. It must not return. Fuzzers jump out of it. */
extern void (*die_hook)(int status);

/* The reason for a failure that is not fatal, for the caller to report. */
struct failure {
    char reason[1024];
};

/* Records the reason and returns false. */
bool fail(struct failure *failure, const char *format, ...) PRINTF_LIKE(2);

#endif
