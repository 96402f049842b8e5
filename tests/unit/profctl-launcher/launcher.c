/*
 * Stands in for a profiled program. The arguments "start" and "stop" call libprofctl, and any other launches
 * a kernel of that name. It prints its capture as JSON Lines, with a device that is an hour behind.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "tools/libprofctl/profctl.h"

#define HOUR_NS 3600000000000LL

static long long now_ns(void)
{
    struct timespec now;

    if (clock_gettime(CLOCK_REALTIME, &now) != 0)
        abort();
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

/* On a coarse clock, a launch could otherwise share its time with a call of the library. */
static long long next_tick_ns(void)
{
    long long before = now_ns(), after;

    while ((after = now_ns()) == before)
        continue;
    return after;
}

static void launch(const char *name, long long origin_ns)
{
    long long launch_ns = next_tick_ns() - origin_ns;

    printf("{\"type\":\"task\",\"name\":\"%s\",\"device\":0,\"launch_ns\":%lld,\"start_ns\":%lld}\n", name,
           launch_ns, launch_ns + HOUR_NS);
    next_tick_ns();
}

int main(int argc, char **argv)
{
    long long origin_ns = now_ns();

    printf("{\"type\":\"capture\",\"origin_ns\":\"%lld\",\"start_ns\":0,\"pid\":%ld}\n", origin_ns,
           (long)getpid());
    for (int i = 1; i < argc; i++) {
        int error = 0;
        if (strcmp(argv[i], "start") == 0)
            error = prof_start();
        else if (strcmp(argv[i], "stop") == 0)
            error = prof_stop();
        else
            launch(argv[i], origin_ns);
        if (error) {
            fprintf(stderr, "%s: %s\n", argv[i], strerror(error));
            return EXIT_FAILURE;
        }
    }
    puts("{\"type\":\"end\"}");
    return EXIT_SUCCESS;
}
