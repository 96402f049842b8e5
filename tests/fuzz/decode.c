/*
 * Whatever one file of a capture or of PyTorch's profiler holds, the decoder gives a valid stream or refuses.
 *
 * An input is the path of a file below the working directory, a newline, and what the file is to hold
 * meanwhile.
 */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/files.h"
#include "tests/fuzz/fuzz.h"
#include "tools/prof-decode/decoder.h"

static const char set_aside[] = "set-aside";

static void decode(const char *capture)
{
    int stream = memory_file(NULL, 0);
    struct stream_writer *writer = stream_create_fd(stream, "stream", false);
    decode_capture(capture, NULL, writer);
    stream_finish(writer);
    if (!is_valid_stream(stream))
        abort();
    close(stream);
}

/* An input may only name a file that exists already, by a path that stays inside the directory. */
static bool is_capture_file(const char *path)
{
    struct stat status;
    return path[0] != '/' && path[0] != '.' && strchr(path, '/') && !strstr(path, "..") &&
           lstat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static void decode_with(const char *path, const uint8_t *content, size_t size)
{
    int fd = -1;
    if (rename(path, set_aside) != 0 || (fd = open(path, O_WRONLY | O_CREAT | O_EXCL, 0600)) < 0)
        die_errno("%s", path);
    write_all(fd, content, size, path);
    close(fd);
    char *capture = xasprintf("%.*s", (int)strcspn(path, "/"), path);
    decode(capture);
    free(capture);
    if (rename(set_aside, path) != 0)
        die_errno("%s", path);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const uint8_t *newline = size ? memchr(bytes, '\n', size) : NULL;
    if (!newline)
        return 0;
    char *path = xasprintf("%.*s", (int)(newline - bytes), (const char *)bytes);
    if (is_capture_file(path))
        decode_with(path, newline + 1, size - (size_t)(newline + 1 - bytes));
    free(path);
    return 0;
}
