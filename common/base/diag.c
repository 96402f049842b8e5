#include "common/base/diag.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *program_name = "msprof";
void (*die_hook)(int status);

static void disarm_controls(char *message)
{
    for (unsigned char *c = (unsigned char *)message; *c; c++) {
        if (*c < ' ' || *c == 0x7F)
            *c = '?';
        else if (c[0] == 0xC2 && c[1] >= 0x80 && c[1] < 0xA0) /* terminals obey the C1 controls too */
            c[0] = c[1] = '?';
    }
}

/* One write for the line, so that the stages of a pipeline do not interleave. */
__attribute__((format(printf, 1, 0))) static void report(const char *format, va_list arguments,
                                                         const char *tail)
{
    char message[8192];
    if (vsnprintf(message, sizeof message, format, arguments) < 0)
        message[0] = '\0';
    disarm_controls(message);
    (void)fprintf(stderr, "%s: %s%s\n", program_name, message, tail);
}

#define REPORT(format, tail)                                                                                 \
    do {                                                                                                     \
        va_list arguments;                                                                                   \
        va_start(arguments, format);                                                                         \
        report(format, arguments, tail);                                                                     \
        va_end(arguments);                                                                                   \
    } while (0)

static _Noreturn void leave(int status)
{
    if (die_hook)
        die_hook(status);
    exit(status);
}

void warning(const char *format, ...)
{
    REPORT(format, "");
}

void die(const char *format, ...)
{
    REPORT(format, "");
    leave(EXIT_FAILURE);
}

void die_errno(const char *format, ...)
{
    char tail[128];
    (void)snprintf(tail, sizeof tail, ": %s", strerror(errno));
    REPORT(format, tail);
    leave(EXIT_FAILURE);
}

void die_usage(const char *format, ...)
{
    char tail[128];
    (void)snprintf(tail, sizeof tail, "; see %s --help", program_name);
    REPORT(format, tail);
    leave(EXIT_USAGE);
}

bool fail(struct failure *failure, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(failure->reason, sizeof failure->reason, format, arguments);
    va_end(arguments);
    return false;
}
