#include "tools/prof-pack/pack.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/stream/schema.h"
#include "tools/prof-pack/convert.h"

enum { READ_SIZE = 1 << 18 };

struct input {
    int fd;
    const char *name;
    uint64_t line_number;
    size_t start, end; /* of what is unread in the buffer */
    bool exhausted;
};

struct packer {
    bool partial;
    struct converter *converter;
    struct input input;
    struct order order;
    bool in_capture; /* true from a capture's line until the end line */
    char buffer[LINE_LIMIT + READ_SIZE + 1];
};

struct packer *packer_new(bool partial)
{
    struct packer *packer = xcalloc(1, sizeof *packer);

    packer->partial = partial;
    packer->converter = converter_new();
    return packer;
}

void packer_free(struct packer *packer)
{
    converter_free(packer->converter);
    free(packer);
}

static _Noreturn void refuse_line(const struct input *input, const char *reason)
{
    die("%s: line %" PRIu64 ": %s", input->name, input->line_number, reason);
}

static void refill(struct input *input, char *buffer)
{
    ssize_t size;

    memmove(buffer, buffer + input->start, input->end - input->start);
    input->end -= input->start;
    input->start = 0;
    do
        size = read(input->fd, buffer + input->end, READ_SIZE);
    while (size < 0 && errno == EINTR);
    if (size < 0)
        die_errno("%s", input->name);
    input->end += (size_t)size;
    input->exhausted = size == 0;
}

/* Returns the next line without its newline, or NULL after the last. */
static const char *next_line(struct input *input, char *buffer)
{
    size_t length = 0;
    const char *newline;

    while (!(newline = memchr(buffer + input->start + length, '\n', input->end - input->start - length))) {
        length = input->end - input->start;
        if (input->exhausted || length > LINE_LIMIT)
            break;
        refill(input, buffer);
    }
    if (!newline && length == 0)
        return NULL;

    char *line = buffer + input->start;
    if (newline)
        length = (size_t)(newline - line);
    input->start += length + (newline != NULL);
    input->line_number++;
    if (memchr(line, '\0', length))
        refuse_line(input, "binary data; prof-pack reads the JSON Lines that prof-dump prints");
    if (length > LINE_LIMIT)
        die("%s: line %" PRIu64 ": longer than the limit of %d bytes", input->name, input->line_number,
            LINE_LIMIT);
    line[length] = '\0';
    return line;
}

static const char *skip_blanks(const char *line)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";

    if (strncmp(line, byte_order_mark, strlen(byte_order_mark)) == 0)
        line += strlen(byte_order_mark);
    return line + strspn(line, " \t\r");
}

static void pack_line(struct packer *packer, const char *line, struct stream_writer *writer)
{
    struct record record;
    struct failure failure;

    if (!convert_line(packer->converter, line, &record, &failure))
        refuse_line(&packer->input, failure.reason);
    if (!packer->in_capture && record.type != RECORD_CAPTURE)
        refuse_line(
            &packer->input,
            "the capture's description is missing; keep the lines of type capture, device, model, group, "
            "column, source and selection, as in: jq -c 'select(.type != \"task\" or ...)'");
    packer->in_capture = record.type != RECORD_END;
    if (record.type == RECORD_END)
        return;

    const char *disorder = order_check(&packer->order, &record);
    if (disorder) {
        fail(&failure, "out of order: %s; keep the order of prof-dump, and the line of each capture",
             disorder);
        refuse_line(&packer->input, failure.reason);
    }
    stream_write(writer, &record);
}

void pack_file(struct packer *packer, int fd, const char *name, struct stream_writer *writer)
{
    bool empty = true;

    packer->input = (struct input){.fd = fd, .name = name};
    packer->in_capture = false;
    for (const char *line; (line = next_line(&packer->input, packer->buffer));) {
        line = skip_blanks(line);
        if (*line) {
            pack_line(packer, line, writer);
            empty = false;
        }
    }
    if (empty)
        die("%s: no lines; keep at least the capture's description and the end line", name);
    if (packer->in_capture && !packer->partial)
        refuse_line(&packer->input,
                    "the end line is missing, so the input may be cut short; keep the last line, "
                    "{\"type\":\"end\"}, or give --partial");
}
