#include "common/stream/zstd_input.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zstd_errors.h>

#include "common/base/files.h"
#include "common/stream/wire.h"
#include "common/stream/zstd_names.h"

enum { READ_SIZE = 256 << 10 };

struct buffer {
    ARRAY(uint8_t) bytes;
    size_t taken;
};

struct input {
    int fd;
    const char *name;
    struct buffer file, inflated;
    ZSTD_DCtx *zstd;
    bool compressed;
    bool in_frame;
};

static size_t available(const struct buffer *buffer)
{
    return buffer->bytes.count - buffer->taken;
}

/* Makes room for `wanted` bytes in all, and for one more read. */
static void compact(struct buffer *buffer, size_t wanted)
{
    if (buffer->taken)
        memmove(buffer->bytes.items, buffer->bytes.items + buffer->taken, available(buffer));
    buffer->bytes.count -= buffer->taken;
    buffer->taken = 0;
    ARRAY_RESERVE(buffer->bytes, MAX(wanted, buffer->bytes.count) + READ_SIZE + READ_SLACK);
}

static bool fill_from_file(struct input *input, size_t wanted)
{
    struct buffer *buffer = &input->file;
    if (available(buffer) < wanted)
        compact(buffer, wanted);
    while (available(buffer) < wanted) {
        ssize_t size = read(input->fd, buffer->bytes.items + buffer->bytes.count, READ_SIZE);
        if (size == 0)
            return false;
        if (size < 0 && errno != EINTR)
            die_errno("%s", input->name);
        if (size > 0)
            buffer->bytes.count += (size_t)size;
    }
    return true;
}

/* Inflates some more, up to the end of a frame. False if the file ends between frames. */
static bool inflate_some(struct input *input, size_t wanted)
{
    bool more = fill_from_file(input, 1);
    if (!more && !input->in_frame)
        return false;
    struct buffer *from = &input->file;
    struct buffer *to = &input->inflated;
    compact(to, wanted);
    ZSTD_inBuffer in = {from->bytes.items, from->bytes.count, from->taken};
    ZSTD_outBuffer out = {to->bytes.items, to->bytes.capacity - READ_SLACK, to->bytes.count};
    size_t result = ZSTD_decompressStream(input->zstd, &out, &in);
    if (ZSTD_getErrorCode(result) == ZSTD_error_frameParameter_windowTooLarge)
        die("%s: the zstd window is beyond the limit of %d MB; decompress it with zstd -d first", input->name,
            1 << (WIRE_ZSTD_WINDOW_LOG_LIMIT - 20));
    if (ZSTD_isError(result))
        die("%s: the stream is corrupt (zstd: %s); decode the capture again", input->name,
            ZSTD_getErrorName(result));
    if (!more && result && out.pos == to->bytes.count)
        die("%s: the stream is truncated inside a zstd frame; decode the capture again", input->name);
    from->taken = in.pos;
    to->bytes.count = out.pos;
    input->in_frame = result != 0;
    return true;
}

static bool at_zstd_frame(struct input *input)
{
    uint32_t magic;
    if (!fill_from_file(input, sizeof magic))
        return false;
    memcpy(&magic, input->file.bytes.items + input->file.taken, sizeof magic);
    return magic == ZSTD_MAGICNUMBER || (magic & ZSTD_MAGIC_SKIPPABLE_MASK) == ZSTD_MAGIC_SKIPPABLE_START;
}

static void start_zstd(struct input *input)
{
    if (input->zstd)
        return;
    input->zstd = ZSTD_createDCtx();
    if (!input->zstd ||
        ZSTD_isError(ZSTD_DCtx_setParameter(input->zstd, ZSTD_d_windowLogMax, WIRE_ZSTD_WINDOW_LOG_LIMIT)))
        die("out of memory");
}

struct input *input_new(int fd, const char *name)
{
    struct input *input = xcalloc(1, sizeof *input);
    input->fd = fd;
    input->name = name;
    widen_pipe(fd);
    return input;
}

bool input_begin_stream(struct input *input)
{
    while (!available(&input->inflated)) {
        if (!input->in_frame) {
            input->compressed = at_zstd_frame(input);
            if (!input->compressed)
                return available(&input->file) > 0;
            start_zstd(input);
        }
        inflate_some(input, 0);
    }
    return true;
}

const uint8_t *input_take(struct input *input, size_t size, size_t *taken)
{
    struct buffer *buffer = input->compressed ? &input->inflated : &input->file;
    if (!input->compressed)
        fill_from_file(input, size);
    while (input->compressed && available(buffer) < size && inflate_some(input, size))
        continue;
    *taken = MIN(size, available(buffer));
    buffer->taken += *taken;
    return buffer->bytes.items + buffer->taken - *taken;
}

void input_free(struct input *input)
{
    if (!input)
        return;
    ZSTD_freeDCtx(input->zstd);
    free(input->file.bytes.items);
    free(input->inflated.bytes.items);
    free(input);
}
