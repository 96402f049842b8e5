#include "tools/prof-decode/framework/items.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_SIZE = 256 << 10, ITEM_LIMIT = 4 << 20, TAG_SIZE = 2 };

struct item_reader {
    const struct item_form *form;
    struct raw_file *file;
    int fd;
    bool at_end;
    ARRAY(uint8_t) buffer;
    size_t next;     /* the index in `buffer` of the next unread byte */
    uint64_t offset; /* the offset of that byte in the file */
    uint64_t malformed;
};

/* Reads until `wanted` unread bytes are in the buffer. Returns `wanted`, or less at the end of the file. */
static size_t fill(struct item_reader *reader, size_t wanted)
{
    while (reader->buffer.count - reader->next < wanted && !reader->at_end) {
        reader->buffer.count -= reader->next;
        memmove(reader->buffer.items, reader->buffer.items + reader->next, reader->buffer.count);
        reader->next = 0;
        ARRAY_RESERVE(reader->buffer, wanted + READ_SIZE);
        ssize_t got = read(reader->fd, reader->buffer.items + reader->buffer.count,
                           reader->buffer.capacity - reader->buffer.count);
        if (got < 0 && errno == EINTR)
            continue;
        if (got < 0)
            raw_damage(reader->file, "%s", strerror(errno));
        reader->at_end = got <= 0;
        reader->buffer.count += (size_t)MAX(got, 0);
    }
    return MIN(reader->buffer.count - reader->next, wanted);
}

static void advance(struct item_reader *reader, size_t size)
{
    reader->next += size;
    reader->offset += size;
}

/*
 * Finds an item's fields. Returns false unless they fill the item exactly, which tells a real item from
 * damaged bytes that begin like one.
 */
static bool split_fields(const struct item_form *form, struct item *item)
{
    size_t at = form->measure ? form->measure(item->bytes, item->size) : form->fixed_size;
    item->first_tag = item->present = 0;
    while (at + ITEM_HEAD_SIZE <= item->size) {
        unsigned tag = u16_at(item->bytes, at);
        size_t length = u32_at(item->bytes, at + TAG_SIZE);
        at += ITEM_HEAD_SIZE;
        if (!tag || length > item->size - at)
            return false;
        if (tag < ITEM_FIELD_LIMIT) {
            item->first_tag = item->first_tag ? item->first_tag : tag;
            item->present |= 1U << tag;
            item->fields[tag] = (struct item_field){(const char *)item->bytes + at, length};
        }
        at += length;
    }
    return at == item->size;
}

/*
 * Returns whether a sound item starts at the next unread byte. The item must be followed by the same tag
 * again or by the end of the file: damage that follows an item may have begun inside it.
 */
static bool peek_tagged(struct item_reader *reader, struct item *item)
{
    const struct item_form *form = reader->form;
    if (fill(reader, ITEM_HEAD_SIZE) < ITEM_HEAD_SIZE)
        return false;
    unsigned tag = u16_at(reader->buffer.items, reader->next);
    if (tag != form->tag && tag != TAG_UNTIL_RC3)
        return false;
    item->size = u32_at(reader->buffer.items, reader->next + TAG_SIZE);
    if (item->size < form->fixed_size || item->size > ITEM_LIMIT)
        return false;
    size_t whole = ITEM_HEAD_SIZE + item->size;
    size_t there = fill(reader, whole + TAG_SIZE);
    item->bytes = reader->buffer.items + reader->next + ITEM_HEAD_SIZE;
    return there >= whole && (there < whole + TAG_SIZE || u16_at(item->bytes, item->size) == tag) &&
           split_fields(form, item);
}

static void take(struct item_reader *reader, void *context, const struct item *item)
{
    if (reader->form->take(context, item))
        reader->file->records++;
    else
        reader->malformed++;
}

static void lose_bytes(struct item_reader *reader, uint64_t first, bool at_end)
{
    uint64_t size = reader->offset - first;
    reader->file->skipped_bytes += size;
    reader->file->lost_records++;
    if (at_end)
        raw_damage(reader->file, "its last %" PRIu64 " byte%s hold no whole record", size, plural(size));
    else
        raw_damage(reader->file, "%" PRIu64 " damaged byte%s at offset %" PRIu64 " skipped", size,
                   plural(size), first);
}

static void read_tagged(struct item_reader *reader, void *context)
{
    struct item item;
    while (fill(reader, 1)) {
        uint64_t first = reader->offset;
        bool found;
        while (!(found = peek_tagged(reader, &item)) && fill(reader, 1))
            advance(reader, 1);
        if (reader->offset > first)
            lose_bytes(reader, first, !found);
        if (found) {
            take(reader, context, &item);
            advance(reader, ITEM_HEAD_SIZE + item.size);
        }
    }
}

static void read_bare(struct item_reader *reader, void *context)
{
    struct item item = {.size = reader->form->fixed_size};
    size_t there;
    for (; (there = fill(reader, item.size)) == item.size; advance(reader, item.size)) {
        item.bytes = reader->buffer.items + reader->next;
        take(reader, context, &item);
    }
    advance(reader, there);
    if (there)
        lose_bytes(reader, reader->offset - there, true);
}

void items_read(struct framework_files *files, const struct item_form *form, void *context)
{
    struct item_reader reader = {.form = form, .file = framework_file(files, form->file)};
    if (!reader.file)
        return;
    reader.file->decoded = true;
    char *path = xasprintf("%s/%s", files->path, reader.file->name);
    struct stat status;
    reader.fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* opening a FIFO would block */
    ARRAY_RESERVE(reader.buffer, (size_t)READ_SIZE);
    if (reader.fd < 0 || fstat(reader.fd, &status) != 0)
        raw_damage(reader.file, "%s", strerror(errno));
    else if (!S_ISREG(status.st_mode))
        raw_damage(reader.file, "not a regular file");
    else if (status.st_size == 0) /* the profiler creates a file only to write a record */
        raw_damage(reader.file, "the file is empty, so its records are lost");
    else if (form->tag == TAG_BARE)
        read_bare(&reader, context);
    else
        read_tagged(&reader, context);
    if (reader.malformed)
        raw_damage(reader.file, "%" PRIu64 " malformed record%s skipped", reader.malformed,
                   plural(reader.malformed));
    reader.file->lost_records += reader.malformed;
    if (reader.fd >= 0)
        close(reader.fd);
    free(reader.buffer.items);
    free(path);
}
