#include "tools/prof-decode/capture/slice_reader.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "tools/prof-decode/capture/raw_reader.h"

enum { READ_SIZE = 64 << 10 };

void slice_reader_open(struct slice_reader *reader, struct raw_file *file, bool is_text)
{
    *reader = (struct slice_reader){.file = file, .is_text = is_text, .fd = -1};
    /* The collector makes a file only when it has something to write. check_size judges the other cases. */
    if (file && !file->bytes && !file->slices.items[0].closed_size && !file->damage)
        raw_damage(file, "empty");
    ARRAY_RESERVE(reader->buffer, 1);
    reader->next = reader->end = reader->buffer.items;
}

/* Whether the slice holds all that was written to it, as far as its .done file tells. */
static bool check_size(const struct slice_reader *reader, const struct slice *slice)
{
    int64_t size = (int64_t)slice->size;
    if (!size && (slice->closed_size || reader->file->bytes)) {
        raw_damage(reader->file, "slice_%" PRIu64 " is %s", slice->number,
                   slice->vanished ? "missing" : "empty");
        return false;
    }
    /* Text grows when an editor adds carriage returns or a byte order mark. */
    if (size < slice->closed_size ||
        (size > slice->closed_size && slice->closed_size >= 0 && !reader->is_text))
        raw_damage(reader->file, "slice_%" PRIu64 " has %" PRId64 " bytes, but its .done file says %" PRId64,
                   slice->number, size, slice->closed_size);
    return size >= slice->closed_size;
}

static void report_missing(struct raw_file *file, uint64_t first, uint64_t last)
{
    const char *cause = first ? "" : " (aged out)";
    if (first == last)
        raw_damage(file, "slice_%" PRIu64 " is missing%s", first, cause);
    else
        raw_damage(file, "slice_%" PRIu64 " to slice_%" PRIu64 " are missing%s", first, last, cause);
}

static void close_slice(struct slice_reader *reader)
{
    if (reader->fd >= 0)
        close(reader->fd);
    reader->fd = -1;
}

bool slice_reader_next_span(struct slice_reader *reader)
{
    size_t index = reader->slice_end;
    if (!reader->file || index == reader->file->slices.count)
        return false;
    const struct slice *slices = reader->file->slices.items;
    uint64_t expected = index ? slices[index - 1].number + 1 : 0;
    if (slices[index].number > expected)
        report_missing(reader->file, expected, slices[index].number - 1);

    close_slice(reader);
    reader->next = reader->end;
    reader->slice = index;
    reader->follows_gap = index || slices[index].number;
    reader->size = reader->span_read = reader->passed_size = 0;
    reader->passed_slice = index;
    bool whole;
    do {
        whole = check_size(reader, &slices[index]);
        reader->closed = whole && slices[index].closed_size >= 0;
        reader->size += slices[index++].size;
    } while (whole && index < reader->file->slices.count &&
             slices[index].number == slices[index - 1].number + 1);
    reader->slice_end = index;
    return true;
}

/* A slice that cannot be read ends the span. */
static void read_some(struct slice_reader *reader)
{
    const struct slice *slice = &reader->file->slices.items[reader->slice];
    if (!slice->size) {
        reader->slice++;
        return;
    }
    if (reader->fd < 0) {
        reader->fd = open(slice->path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
        reader->slice_left = slice->size;
    }
    ssize_t got =
        reader->fd < 0 ? -1 : read(reader->fd, reader->end, MIN(reader->slice_left, (uint64_t)READ_SIZE));
    if (got < 0 && errno == EINTR)
        return;
    if (got < 0 || (got == 0 && reader->slice_left)) {
        raw_damage(reader->file, "slice_%" PRIu64 " cannot be read (%s)", slice->number,
                   got ? strerror(errno) : "it shrank");
        reader->slice_end = reader->slice + 1;
        reader->closed = false;
        reader->slice_left = 0;
    } else {
        reader->end += got;
        reader->span_read += (uint64_t)got;
        reader->slice_left -= (uint64_t)got;
    }
    if (!reader->slice_left) {
        close_slice(reader);
        reader->slice++;
    }
}

size_t slice_reader_fill(struct slice_reader *reader, size_t wanted)
{
    size_t kept = (size_t)(reader->end - reader->next);
    if (kept >= wanted || reader->slice == reader->slice_end)
        return kept;
    memmove(reader->buffer.items, reader->next, kept);
    ARRAY_RESERVE(reader->buffer, wanted + READ_SIZE);
    reader->next = reader->buffer.items;
    reader->end = reader->next + kept;
    while ((size_t)(reader->end - reader->next) < wanted && reader->slice < reader->slice_end)
        read_some(reader);
    return (size_t)(reader->end - reader->next);
}

bool slice_reader_ends_slice(struct slice_reader *reader, size_t size)
{
    uint64_t offset = reader->span_read - (uint64_t)(reader->end - reader->next) + size;
    while (reader->passed_size < offset && reader->passed_slice < reader->slice_end)
        reader->passed_size += reader->file->slices.items[reader->passed_slice++].size;
    return reader->passed_size == offset;
}

void slice_reader_close(struct slice_reader *reader)
{
    close_slice(reader);
    free(reader->buffer.items);
}
