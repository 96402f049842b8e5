/* The reader refuses its input cleanly, or else gives records that can be written and read again. */
#include <stdlib.h>
#include <unistd.h>

#include "common/stream/stream.h"
#include "tests/fuzz/fuzz.h"

static void copy_stream(int from, int to)
{
    if (lseek(from, 0, SEEK_SET))
        die_errno("memory");
    struct stream_reader *reader = stream_open_fd(from, "input");
    struct stream_writer *writer = stream_create_fd(to, "copy", false);
    for (const struct prologue *prologue; (prologue = stream_next_capture(reader));) {
        stream_write_prologue(writer, prologue);
        for (const struct record *record; (record = stream_next(reader));)
            stream_write(writer, record);
    }
    stream_finish(writer);
    stream_close(reader);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    int input = memory_file(bytes, size);
    if (is_valid_stream(input)) {
        int copy = memory_file(bytes, 0);
        copy_stream(input, copy);
        if (!is_valid_stream(copy))
            abort();
        close(copy);
    }
    close(input);
    return 0;
}
