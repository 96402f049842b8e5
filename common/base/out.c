#include "common/base/out.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/base/files.h"

/* The kernel takes a block that starts at a multiple of its size in a quarter less time than other writes. */
enum { BLOCK_SIZE = 256 << 10, BUFFER_SIZE = BLOCK_SIZE + OUT_RESERVE_LIMIT };

struct out *out_from_fd(int fd, const char *name)
{
    struct out *out = xmalloc(sizeof *out);
    char *buffer = xmalloc(BUFFER_SIZE);
    *out = (struct out){
        .cursor = buffer, .limit = buffer + BUFFER_SIZE, .buffer = buffer, .fd = fd, .name = xstrdup(name)};
    return out;
}

struct out *out_stdout(void)
{
    widen_pipe(STDOUT_FILENO);
    return out_from_fd(STDOUT_FILENO, "standard output");
}

struct out *out_create(const char *path)
{
    return out_from_fd(stage_file(path, NULL), path);
}

struct out *out_in_memory(void)
{
    return out_from_fd(-1, "memory");
}

static void grow(struct out *out)
{
    size_t used = (size_t)(out->cursor - out->buffer);
    out->buffer = xreallocarray(out->buffer, used + BUFFER_SIZE, 1);
    out->cursor = out->buffer + used;
    out->limit = out->cursor + BUFFER_SIZE;
}

static void write_first(struct out *out, size_t size)
{
    write_all(out->fd, out->buffer, size, out->name);
    out->flushed += size;
    out->cursor -= size;
    memmove(out->buffer, out->buffer + size, (size_t)(out->cursor - out->buffer));
}

void out_make_room(struct out *out)
{
    if (out->fd < 0) {
        grow(out);
        return;
    }
    if (out->fd != STDOUT_FILENO) /* others may write to that file too */
        out->has_spare_space |= allocate_ahead(out->fd, out->flushed, BLOCK_SIZE);
    write_first(out, BLOCK_SIZE);
}

void out_flush(struct out *out)
{
    if (out->fd >= 0)
        write_first(out, (size_t)(out->cursor - out->buffer));
}

void out_close(struct out *out)
{
    out_flush(out);
    if ((out->has_spare_space && !release_allocated(out->fd)) || (out->fd >= 0 && close(out->fd) != 0))
        die_errno("%s: cannot write", out->name);
    free(out->buffer);
    free(out->name);
    free(out);
}

void out_large(struct out *out, const void *bytes, size_t size)
{
    for (const char *next = bytes; size;) {
        if (out->cursor == out->limit)
            out_make_room(out);
        size_t part = MIN(size, (size_t)(out->limit - out->cursor));
        memcpy(out->cursor, next, part);
        out->cursor += part;
        next += part;
        size -= part;
    }
}

void out_format(struct out *out, const char *format, ...)
{
    size_t length;
    va_list arguments;
    va_start(arguments, format);
    char *string = xvasprintf(&length, format, arguments);
    va_end(arguments);
    out_bytes(out, string, length);
    free(string);
}

void out_json_escaped(struct out *out, const char *bytes, size_t length)
{
    static const char short_forms[] = {['"'] = '"', ['\\'] = '\\', ['\n'] = 'n', ['\r'] = 'r', ['\t'] = 't'};
    static const char hex_digits[] = "0123456789abcdef";
    size_t done = 0;
    for (size_t i = 0; i < length; i++) {
        unsigned char c = (unsigned char)bytes[i];
        if (c >= ' ' && c != '"' && c != '\\')
            continue;
        out_bytes(out, bytes + done, i - done);
        done = i + 1;
        if (short_forms[c])
            out_bytes(out, (char[]){'\\', short_forms[c]}, 2);
        else
            out_bytes(out, (char[]){'\\', 'u', '0', '0', hex_digits[c >> 4], hex_digits[c & 15]}, 6);
    }
    out_bytes(out, bytes + done, length - done);
}
