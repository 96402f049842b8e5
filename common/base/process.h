/* Runs another of the prof-* programs, without a shell, and reads its output. Every failure is fatal. */
#ifndef COMMON_BASE_PROCESS_H
#define COMMON_BASE_PROCESS_H

#include <sys/types.h>

struct process {
    const char *name;
    pid_t pid;
    int output; /* a pipe from its standard output */
};

/* The path of `name`, taken from the directory that this program is installed in. The caller frees it. */
char *sibling_path(const char *name);

/*
 * `arguments` ends with NULL. The first names a program that is installed beside this one, so that PATH
 * cannot bring in another version. `input` and `errors` become its standard input and error.
 */
struct process process_start(const char *const *arguments, int input, int errors);
/* Closes the pipe, waits, and returns the exit status. */
int process_finish(struct process *process);

#endif
