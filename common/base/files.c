#include "common/base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/alloc.h"

enum { FILE_MODE = 0640, DIRECTORY_MODE = 0750, PIPE_SIZE = 1 << 20, ALLOCATION_STEP = 2 << 20 };
enum { DISCARD_STEP = 8 << 20 };

struct staged_file {
    char *path, *final_path;
};

/* Changed only while the fatal signals are blocked. */
static ARRAY(struct staged_file) staged;
static ARRAY(char *) removals;

static const int fatal_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM, SIGXCPU};

static void remove_staged_files(void)
{
    for (size_t i = 0; i < staged.count; i++)
        unlink(staged.items[i].path);
}

static void on_fatal_signal(int number)
{
    remove_staged_files();
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

static void arrange_removal(void)
{
    static bool arranged;
    if (arranged)
        return;
    arranged = true;
    if (atexit(remove_staged_files) != 0)
        die("out of memory");
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
        if (signal(fatal_signals[i], on_fatal_signal) == SIG_IGN)
            (void)signal(fatal_signals[i], SIG_IGN);
}

static sigset_t block_fatal_signals(void)
{
    sigset_t blocked;
    sigset_t before;
    sigemptyset(&blocked);
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
        sigaddset(&blocked, fatal_signals[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    return before;
}

int stage_file(const char *path, const char **staged_path)
{
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        die("%s: exists and is not a regular file", path);
    const char *slash = strrchr(path, '/');
    int directory_length = slash ? (int)(slash + 1 - path) : 0;
    arrange_removal();
    sigset_t before = block_fatal_signals();
    for (size_t attempt = staged.count;; attempt++) {
        char *hidden =
            xasprintf("%.*s.%s.%d.%zu.part", directory_length, path, program_name, (int)getpid(), attempt);
        int fd = open(hidden, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, FILE_MODE);
        if (fd >= 0) {
            *ARRAY_PUSH(staged) = (struct staged_file){hidden, xstrdup(path)};
            pthread_sigmask(SIG_SETMASK, &before, NULL);
            if (staged_path)
                *staged_path = hidden;
            return fd;
        }
        int error = errno;
        free(hidden);
        errno = error;
        if (errno != EEXIST)
            die_errno("%s", path);
    }
}

void restage_file(const char *path, const char *new_path)
{
    for (size_t i = 0; i < staged.count; i++) {
        if (strcmp(staged.items[i].final_path, path) == 0) {
            char *old = staged.items[i].final_path;
            staged.items[i].final_path = xstrdup(new_path);
            free(old);
            return;
        }
    }
}

void stage_removal(const char *path)
{
    *ARRAY_PUSH(removals) = xstrdup(path);
}

void publish_staged_files(void)
{
    sigset_t before = block_fatal_signals();
    for (; removals.count; removals.count--) {
        char *path = removals.items[removals.count - 1];
        if (unlink(path) != 0 && errno != ENOENT && errno != ENAMETOOLONG)
            die_errno("%s: cannot remove it", path);
        free(path);
    }
    for (size_t i = 0; i < staged.count; i++)
        if (rename(staged.items[i].path, staged.items[i].final_path) != 0)
            die_errno("%s", staged.items[i].final_path);
    for (; staged.count; staged.count--) {
        free(staged.items[staged.count - 1].path);
        free(staged.items[staged.count - 1].final_path);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void ensure_directory(const char *path)
{
    struct stat status;
    if (mkdir(path, DIRECTORY_MODE) != 0 &&
        (errno != EEXIST || stat(path, &status) != 0 || !S_ISDIR(status.st_mode)))
        die_errno("%s: cannot make the directory", path);
}

const char scratch_name[] = "temporary file (TMPDIR names its place)";

int open_scratch_file(void)
{
    const char *directory = getenv("TMPDIR");
    if (!directory || !*directory)
        directory = "/tmp";
    int fd = open(directory, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    if (fd >= 0)
        return fd;
    char *path = xasprintf("%s/%s.XXXXXX", directory, program_name);
    fd = mkostemp(path, O_CLOEXEC);
    if (fd < 0 || unlink(path) != 0)
        die_errno("%s: cannot make a temporary file (TMPDIR names another place)", directory);
    free(path);
    return fd;
}

void write_all(int fd, const void *bytes, size_t size, const char *name)
{
    for (const char *next = bytes; size;) {
        ssize_t written = write(fd, next, size);
        if (written >= 0) {
            next += written;
            size -= (size_t)written;
        } else if (errno == EPIPE) {
            exit(128 + SIGPIPE);
        } else if (errno != EINTR) {
            die_errno("%s: cannot write", name);
        }
    }
}

void read_all_at(int fd, void *bytes, size_t size, off_t offset, const char *name)
{
    for (char *next = bytes; size;) {
        ssize_t got = pread(fd, next, size, offset);
        if (got > 0) {
            next += got;
            offset += got;
            size -= (size_t)got;
        } else if (got == 0) {
            die("%s: ends too soon", name);
        } else if (errno != EINTR) {
            die_errno("%s: cannot read", name);
        }
    }
}

bool allocate_ahead(int fd, uint64_t size, size_t more)
{
    uint64_t next = (size / ALLOCATION_STEP + 1) * ALLOCATION_STEP;
    return size + more >= next && fallocate(fd, FALLOC_FL_KEEP_SIZE, (off_t)next, ALLOCATION_STEP) == 0;
}

void discard_behind(int fd, uint64_t from, uint64_t to)
{
    from -= from % DISCARD_STEP;
    to -= to % DISCARD_STEP;
    if (from < to)
        (void)fallocate(fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)from, (off_t)(to - from));
}

bool release_allocated(int fd)
{
    off_t size = lseek(fd, 0, SEEK_END);
    return size >= 0 && ftruncate(fd, size) == 0;
}

void widen_pipe(int fd)
{
    (void)fcntl(fd, F_SETPIPE_SZ, PIPE_SIZE);
}

static char *read_whole(int fd, size_t *size, struct failure *failure)
{
    char *text = xmalloc(*size + 1);
    size_t done = 0;
    while (done < *size) {
        ssize_t got = read(fd, text + done, *size - done);
        if (got == 0)
            break;
        if (got > 0) {
            done += (size_t)got;
        } else if (errno != EINTR) {
            fail(failure, "%s", strerror(errno));
            free(text);
            return NULL;
        }
    }
    text[done] = '\0';
    size_t mark = strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    *size = done - mark;
    return memmove(text, text + mark, *size + 1);
}

char *read_text_file(const char *path, size_t size_limit, size_t *size, struct failure *failure)
{
    struct stat status;
    char *text = NULL;
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC); /* a FIFO must not block us */
    if (fd < 0 || fstat(fd, &status) != 0) {
        fail(failure, "%s", strerror(errno));
    } else if (!S_ISREG(status.st_mode)) {
        fail(failure, "not a regular file");
    } else if ((uint64_t)status.st_size > size_limit) {
        fail(failure, "%lld bytes, beyond the limit of %zu MB", (long long)status.st_size, size_limit >> 20);
    } else {
        *size = (size_t)status.st_size;
        text = read_whole(fd, size, failure);
    }
    if (fd >= 0)
        close(fd);
    return text;
}

bool is_archive(const unsigned char head[ARCHIVE_HEAD_SIZE])
{
    static const struct {
        size_t offset;
        const char *bytes;
    } signatures[] = {{257, "ustar"}, {0, "PK\3\4"}, {0, "\37\213"}, {0, "BZh"}, {0, "\3757zXZ"}};
    for (size_t i = 0; i < COUNT_OF(signatures); i++)
        if (memcmp(head + signatures[i].offset, signatures[i].bytes, strlen(signatures[i].bytes)) == 0)
            return true;
    return false;
}
