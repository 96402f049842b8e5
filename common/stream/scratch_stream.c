#include "common/stream/scratch_stream.h"

#include <unistd.h>

#include "common/base/files.h"
#include "common/stream/record_sort.h"

struct scratch_stream scratch_stream_new(void)
{
    int fd = open_scratch_file();
    return (struct scratch_stream){.fd = fd, .writer = stream_create_fd(fd, scratch_name, false)};
}

void scratch_stream_copy(struct scratch_stream *scratch, const struct prologue *prologue,
                         struct stream_reader *reader, void (*observe)(void *context, const struct record *),
                         void *context)
{
    stream_write_prologue(scratch->writer, prologue);
    for (const struct record *record; (record = stream_next(reader));) {
        observe(context, record);
        stream_write(scratch->writer, record);
    }
}

void scratch_stream_finish(struct scratch_stream *scratch)
{
    if (scratch->writer)
        stream_finish(scratch->writer);
    if (scratch->reader)
        stream_close(scratch->reader);
    scratch->writer = NULL;
    scratch->reader = NULL;
    if (lseek(scratch->fd, 0, SEEK_SET) < 0)
        die_errno("%s", scratch_name);
}

struct stream_reader *scratch_stream_open(struct scratch_stream *scratch)
{
    scratch_stream_finish(scratch);
    scratch->reader = stream_open_fd(scratch->fd, scratch_name);
    return scratch->reader;
}

const struct prologue *scratch_stream_read(struct scratch_stream *scratch)
{
    return stream_next_capture(scratch_stream_open(scratch));
}

void scratch_stream_free(struct scratch_stream *scratch)
{
    if (scratch->writer)
        stream_finish(scratch->writer);
    if (scratch->reader)
        stream_close(scratch->reader);
    close(scratch->fd);
}

void write_sorted_records(struct sorter *records, struct stream_writer *writer)
{
    struct arena arena = {0};
    for (const void *item; (item = sorter_next(records));)
        stream_write_sorted(writer, item, &arena);
    arena_free(&arena);
    sorter_free(records);
}
