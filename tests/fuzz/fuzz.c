#include "tests/fuzz/fuzz.h"

#include <setjmp.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/base/files.h"
#include "common/stream/stream.h"

static jmp_buf after_death;

int memory_file(const uint8_t *bytes, size_t size)
{
    int fd = memfd_create("fuzz", 0);
    if (fd < 0)
        die_errno("memfd_create");
    write_all(fd, bytes, size, "memory");
    if (lseek(fd, 0, SEEK_SET))
        die_errno("memory");
    return fd;
}

static void jump_out(int status)
{
    longjmp(after_death, status);
}

bool survives(void (*function)(void *), void *argument)
{
    if (setjmp(after_death)) {
        die_hook = NULL;
        return false;
    }
    die_hook = jump_out;
    function(argument);
    die_hook = NULL;
    return true;
}

static void read_through(void *reader)
{
    while (stream_next_capture(reader))
        continue;
}

bool is_valid_stream(int fd)
{
    if (lseek(fd, 0, SEEK_SET))
        die_errno("memory");
    struct stream_reader *reader = stream_open_fd(fd, "memory");
    bool valid = survives(read_through, reader);
    stream_close(reader);
    return valid;
}
