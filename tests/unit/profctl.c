#include "tools/libprofctl/profctl.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "tests/unit/check.h"

enum { THREADS = 4, ROUNDS = 200, CHILDREN = 8 };

static int64_t now_ns(void)
{
    struct timespec now;

    CHECK_INT(clock_gettime(CLOCK_REALTIME, &now), 0);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static void use_file(const char *path)
{
    CHECK_INT(setenv("PROF_CONTROL", path, 1), 0);
}

/* Counts a process's lines, which must alternate from "start" on, at rising times from `since_ns` to now. */
static int count_lines(const char *path, pid_t pid, int64_t since_ns)
{
    FILE *file = fopen(path, "r");
    char line[100];
    int count = 0;

    CHECK(file != NULL);
    while (file && fgets(line, sizeof line, file)) {
        char *end = line + strcspn(line, " ");
        *end = '\0';
        long its_pid = strtol(end + 1, &end, 10);
        int64_t time_ns = strtoll(end, &end, 10);
        CHECK_STRING(end, "\n");
        if (its_pid != pid)
            continue;
        CHECK_STRING(line, count++ % 2 ? "stop" : "start");
        CHECK(time_ns >= since_ns && time_ns <= now_ns());
        since_ns = time_ns;
    }
    if (file)
        fclose(file);
    return count;
}

static void only_a_change_of_state_is_written(void)
{
    int64_t since_ns = now_ns();

    use_file("changes");
    CHECK_INT(prof_stop(), 0);
    CHECK_INT(count_lines("changes", getpid(), since_ns), 0);
    CHECK_INT(prof_start(), 0);
    CHECK_INT(prof_start(), 0);
    CHECK_INT(count_lines("changes", getpid(), since_ns), 1);
    CHECK_INT(prof_stop(), 0);
    CHECK_INT(prof_stop(), 0);
    CHECK_INT(count_lines("changes", getpid(), since_ns), 2);
}

static void a_bad_context_is_an_error_in_either_state(void)
{
    CHECK_INT(unsetenv("PROF_CONTROL"), 0);
    CHECK_INT(prof_start(), EINVAL);
    CHECK_INT(prof_stop(), EINVAL);
    use_file("");
    CHECK_INT(prof_start(), EINVAL);
    use_file(".");
    CHECK_INT(prof_stop(), EISDIR);
    use_file("no/such/directory");
    errno = EDOM;
    CHECK_INT(prof_start(), ENOENT);
    CHECK_INT(errno, EDOM);
}

static void a_fifo_neither_blocks_nor_is_used(void)
{
    CHECK_INT(mkfifo("fifo", 0600), 0);
    use_file("fifo");
    CHECK_INT(prof_start(), ENXIO);
    int reader = open("fifo", O_RDONLY | O_NONBLOCK);
    CHECK_INT(prof_start(), EINVAL);
    close(reader);
}

static void a_failed_start_can_be_repeated(void)
{
    use_file("/dev/full");
    CHECK_INT(prof_start(), ENOSPC);
    use_file("repeated");
    CHECK_INT(prof_start(), 0);
    CHECK_INT(prof_stop(), 0);
    CHECK_INT(count_lines("repeated", getpid(), 0), 2);
}

/* Returns the child, which has made one window of its own. */
static pid_t run_child(void)
{
    int status = -1;
    pid_t child = fork();

    if (child == 0)
        _exit(prof_start() || prof_stop());
    CHECK_INT(waitpid(child, &status, 0), child);
    CHECK_INT(status, 0);
    return child;
}

static void a_child_begins_stopped(void)
{
    use_file("family");
    CHECK_INT(prof_start(), 0);
    pid_t child = run_child();
    CHECK_INT(prof_stop(), 0);
    CHECK_INT(count_lines("family", child, 0), 2);
    CHECK_INT(count_lines("family", getpid(), 0), 2);
}

static void *start_and_stop(void *errors)
{
    for (int i = 0; i < ROUNDS; i++)
        *(int *)errors += (prof_start() != 0) + (prof_stop() != 0);
    return NULL;
}

static void threads_and_forks_keep_the_lines_in_turn(void)
{
    pthread_t threads[THREADS];
    int errors[THREADS] = {0};
    pid_t children[CHILDREN];

    use_file("crowd");
    for (int i = 0; i < THREADS; i++)
        CHECK_INT(pthread_create(&threads[i], NULL, start_and_stop, &errors[i]), 0);
    for (int i = 0; i < CHILDREN; i++)
        children[i] = run_child();
    for (int i = 0; i < THREADS; i++) {
        CHECK_INT(pthread_join(threads[i], NULL), 0);
        CHECK_INT(errors[i], 0);
    }

    int lines = count_lines("crowd", getpid(), 0);
    CHECK(lines >= 2 && lines % 2 == 0);
    for (int i = 0; i < CHILDREN; i++)
        CHECK_INT(count_lines("crowd", children[i], 0), 2);
}

int main(void)
{
    RUN(only_a_change_of_state_is_written);
    RUN(a_bad_context_is_an_error_in_either_state);
    RUN(a_fifo_neither_blocks_nor_is_used);
    RUN(a_failed_start_can_be_repeated);
    RUN(a_child_begins_stopped);
    RUN(threads_and_forks_keep_the_lines_in_turn);
    return check_status();
}
