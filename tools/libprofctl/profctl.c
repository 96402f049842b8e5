/*
 * A build of this file must load with glibc 2.17, whichever glibc it was made with. So it calls neither
 * pthread_once nor fstat, which have later symbol versions.
 */
#include "tools/libprofctl/profctl.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static int fork_handlers_error;

/*
 * A thread holds this lock while it reads the clock and writes its line, so that the start and stop lines of
 * a process alternate in order of time.
 */
static pthread_mutex_t state_lock = PTHREAD_MUTEX_INITIALIZER;
static bool started;

static void lock_state(void)
{
    pthread_mutex_lock(&state_lock);
}

static void unlock_state(void)
{
    pthread_mutex_unlock(&state_lock);
}

/* The parent's lines carry the parent's pid, so they start nothing for the child. */
static void begin_child(void)
{
    started = false;
    unlock_state();
}

__attribute__((constructor)) static void install_fork_handlers(void)
{
    fork_handlers_error = pthread_atfork(lock_state, unlock_state, begin_child);
}

/* The line goes out in a single write, so that the lines of several processes do not mix. */
static int append_line(int fd, const char *command)
{
    struct timespec now;
    char line[64];
    ssize_t written;

    if (clock_gettime(CLOCK_REALTIME, &now) != 0)
        return errno;
    int length = snprintf(line, sizeof line, "%s %ld %lld\n", command, (long)getpid(),
                          now.tv_sec * 1000000000LL + now.tv_nsec);
    do
        written = write(fd, line, (size_t)length);
    while (written < 0 && errno == EINTR);
    if (written < 0)
        return errno;
    return written == length ? 0 : ENOSPC;
}

static bool is_fifo(int fd)
{
    return lseek(fd, 0, SEEK_CUR) < 0 && errno == ESPIPE && !isatty(fd);
}

static int record_state(int fd, bool wanted)
{
    int error = 0;

    if (is_fifo(fd)) /* its reader could go, and SIGPIPE would end the program */
        return EINVAL;

    lock_state();
    if (started != wanted) {
        error = append_line(fd, wanted ? "start" : "stop");
        if (!error)
            started = wanted;
    }
    unlock_state();
    return error;
}

/* The file is opened even for a call without effect, so that a bad set-up is always reported. */
static int use_control_file(bool wanted)
{
    const char *path = secure_getenv("PROF_CONTROL");

    if (!path || !*path)
        return EINVAL;
    int fd = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NOCTTY | O_NONBLOCK, 0640);
    if (fd < 0)
        return errno;
    int error = record_state(fd, wanted);
    if (close(fd) != 0 && !error)
        error = errno;
    return error;
}

static int set_state(bool wanted)
{
    int callers_errno = errno, cancel_state;

    /* A thread that was cancelled in write would keep the lock for ever. */
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    int error = fork_handlers_error ? fork_handlers_error : use_control_file(wanted);
    pthread_setcancelstate(cancel_state, &cancel_state);
    errno = callers_errno;
    return error;
}

int prof_start(void)
{
    return set_state(true);
}

int prof_stop(void)
{
    return set_state(false);
}
