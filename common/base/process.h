/* Runs another of the prof-* programs, without a shell, and reads its output. Every failure is fatal. */
#ifndef COMMON_BASE_PROCESS_H
#define COMMON_BASE_PROCESS_H

#include <sys/types.h>

struct process {
    const char *name;
    pid_t pid;
    int output; /* a pipe from its standard output; its messages go to our standard error */
};

/*
 * `arguments` ends with NULL. The first names a program that is installed beside this one, so that PATH
 * cannot bring in another version. `input` becomes its standard input.
 */
struct process process_start(const char *const *arguments, int input);
/*
 * Closes the pipe and waits. Returns 0 or EXIT_PARTIAL. If the program failed, it has said why, and this one
 * exits with the same status.
 */
int process_finish(struct process *process);

#endif
