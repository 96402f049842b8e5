/*
 * measure FILE COMMAND...: runs the command, and appends a line to the file: the seconds that passed, the
 * user CPU seconds of all its processes, and the peak resident megabytes of the largest one.
 */
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "common/base/diag.h"

static double seconds_now(void)
{
    struct timespec now;
    if (clock_gettime(CLOCK_MONOTONIC, &now))
        die_errno("clock_gettime");
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

int main(int argc, char **argv)
{
    program_name = "measure";
    if (argc < 3)
        die("usage: measure FILE COMMAND...");

    double start = seconds_now();
    pid_t child = fork();
    if (child == 0) {
        execvp(argv[2], argv + 2);
        die_errno("%s", argv[2]);
    }
    int status;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0)
        die_errno("%s", argv[2]);
    double elapsed = seconds_now() - start;
    if (status != 0)
        die("%s failed", argv[2]);

    FILE *file = fopen(argv[1], "a");
    if (!file)
        die_errno("%s", argv[1]);
    fprintf(file, "%.4f %.4f %.1f\n", elapsed, seconds_of(usage.ru_utime),
            (double)usage.ru_maxrss * 1024 / 1e6);
    if (fclose(file))
        die_errno("%s", argv[1]);
    return EXIT_SUCCESS;
}
