#include "common/base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/alloc.h"

char *sibling_path(const char *name)
{
    /* Unlike /proc/self/exe, the path that execve was given is also there in a root without /proc. */
    const char *started_as = (const char *)getauxval(AT_EXECFN); /* NOLINT(performance-no-int-to-ptr) */
    char *own = realpath(started_as, NULL);
    if (!own)
        die_errno("cannot find %s beside %s", name, started_as);
    char *path = xasprintf("%.*s/%s", (int)(strrchr(own, '/') - own), own, name);
    free(own);
    return path;
}

struct process process_start(const char *const *arguments, int input, int errors)
{
    /* A caller that ignores SIGCHLD passes that on, and the exit status would then be lost. */
    (void)signal(SIGCHLD, SIG_DFL);
    char *path = sibling_path(arguments[0]);
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        die_errno("cannot run %s", path);
    struct process process = {.name = arguments[0], .output = ends[0]};
    posix_spawn_file_actions_t actions;
    if ((errno = posix_spawn_file_actions_init(&actions)) ||
        (input != STDIN_FILENO &&
         (errno = posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO))) ||
        (errors != STDERR_FILENO &&
         (errno = posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO))) ||
        (errno = posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO)) ||
        (errno = posix_spawn(&process.pid, path, &actions, NULL, (char *const *)arguments, environ)))
        die_errno("cannot run %s", path);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    free(path);
    return process;
}

int process_finish(struct process *process)
{
    close(process->output);
    int status;
    while (waitpid(process->pid, &status, 0) < 0)
        if (errno != EINTR)
            die_errno("%s", process->name);
    process->pid = 0;
    if (WIFSIGNALED(status) && WTERMSIG(status) != SIGPIPE)
        die("%s was killed: %s", process->name, strsignal(WTERMSIG(status)));
    /* SIGPIPE only means that its output was not read to the end. */
    return WIFEXITED(status) && WEXITSTATUS(status) != 128 + SIGPIPE ? WEXITSTATUS(status) : 0;
}
