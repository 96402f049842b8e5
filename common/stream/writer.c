#include <stdlib.h>
#include <unistd.h>

#include "common/base/files.h"
#include "common/stream/stream.h"
#include "common/stream/wire.h"
#include "common/stream/zstd_names.h"

enum {
    BLOCK_TARGET = 64 << 10,
    RECORD_HEAD_LIMIT = 3 * WIRE_VARINT_LIMIT,
    RECORD_LIMIT = WIRE_BLOCK_LIMIT - BLOCK_TARGET - RECORD_HEAD_LIMIT,
    /* The string table can only be reset between records, so these stay well below the reader's limits. */
    STRING_COUNT_TARGET = 1 << 16,
    STRING_BYTES_TARGET = 6 << 20,
    ZSTD_LEVEL = 3
};

struct stream_writer {
    struct wire_encoder encoder; /* must be first: define_string casts it to the writer */
    int fd;
    const char *name;
    ZSTD_CCtx *zstd;
    ARRAY(uint8_t) block, compressed;
    struct text_pool strings;
    uint32_t string_count;
    size_t string_bytes;
    struct text *const *pinned;
    size_t pinned_count;
    uint64_t dropped; /* a bit for each type */
    struct order order;
};

static void send_bytes(struct stream_writer *writer, const void *bytes, size_t size,
                       ZSTD_EndDirective directive)
{
    if (!writer->zstd) {
        write_all(writer->fd, bytes, size, writer->name);
        return;
    }
    ZSTD_inBuffer in = {bytes, size, 0};
    size_t left;
    do {
        ZSTD_outBuffer out = {writer->compressed.items, writer->compressed.capacity, 0};
        left = ZSTD_compressStream2(writer->zstd, &out, &in, directive);
        if (ZSTD_isError(left))
            die("%s: zstd: %s", writer->name, ZSTD_getErrorName(left));
        write_all(writer->fd, out.dst, out.pos, writer->name);
    } while (directive == ZSTD_e_end ? left > 0 : in.pos < in.size);
}

static void send_block(struct stream_writer *writer, ZSTD_EndDirective directive)
{
    uint8_t *head = writer->block.items;
    uint32_t size = (uint32_t)(writer->block.count - WIRE_BLOCK_HEAD_SIZE);
    uint64_t checksum = wire_checksum(head + WIRE_BLOCK_HEAD_SIZE, size);
    memcpy(head, &size, sizeof size);
    memcpy(head + sizeof size, &checksum, sizeof checksum);
    send_bytes(writer, head, writer->block.count, directive);
    writer->block.count = WIRE_BLOCK_HEAD_SIZE;
}

static inline void append(struct stream_writer *writer, enum record_type type, int64_t advance_ns,
                          const void *bytes, size_t size)
{
    if (size > RECORD_LIMIT)
        die("a %s record of %zu bytes is beyond the limit of %d", schemas[type].name, size, RECORD_LIMIT);
    if (writer->block.count >= BLOCK_TARGET)
        send_block(writer, ZSTD_e_continue);
    ARRAY_RESERVE(writer->block, writer->block.count + RECORD_HEAD_LIMIT + size);
    uint8_t *to = wire_put_varint(writer->block.items + writer->block.count, type);
    to = wire_put_varint(wire_put_varint(to, (uint64_t)advance_ns), size);
    memcpy(to, bytes, size);
    writer->block.count = (size_t)(to + size - writer->block.items);
}

static void define_string(struct wire_encoder *encoder, struct text *text)
{
    struct stream_writer *writer = (struct stream_writer *)encoder;
    struct text *known = text_intern(&writer->strings, text->bytes, text->length);
    if (!known->wire_number) {
        known->wire_number = ++writer->string_count;
        writer->string_bytes += known->length;
        if (writer->string_bytes > WIRE_STRING_BYTES_LIMIT)
            die("the strings of a record are beyond the limit of %d bytes",
                WIRE_STRING_BYTES_LIMIT - STRING_BYTES_TARGET);
        append(writer, RECORD_STRING, 0, known->bytes, known->length);
    }
    text->wire_table = encoder->table;
    text->wire_number = known->wire_number;
}

static void start_table(struct stream_writer *writer)
{
    if (writer->string_count)
        append(writer, RECORD_STRING_RESET, 0, "", 0);
    text_pool_free(&writer->strings);
    writer->string_count = 0;
    writer->string_bytes = 0;
    writer->encoder.table = wire_new_table();
    for (size_t i = 0; i < writer->pinned_count; i++)
        define_string(&writer->encoder, writer->pinned[i]);
}

struct stream_writer *stream_create(bool compress)
{
    if (isatty(STDOUT_FILENO))
        die_usage("standard output is a terminal: redirect the stream to a file, or pipe it into prof-dump");
    return stream_create_fd(STDOUT_FILENO, "standard output", compress);
}

struct stream_writer *stream_create_fd(int fd, const char *name, bool compress)
{
    struct stream_writer *writer = xcalloc(1, sizeof *writer);
    writer->fd = fd;
    writer->name = name;
    writer->encoder.define = define_string;
    widen_pipe(fd);
    if (compress) {
        writer->zstd = ZSTD_createCCtx();
        if (!writer->zstd ||
            ZSTD_isError(ZSTD_CCtx_setParameter(writer->zstd, ZSTD_c_compressionLevel, ZSTD_LEVEL)) ||
            ZSTD_isError(ZSTD_CCtx_setParameter(writer->zstd, ZSTD_c_checksumFlag, 1)))
            die("out of memory");
        ARRAY_RESERVE(writer->compressed, ZSTD_CStreamOutSize());
    }
    ARRAY_RESERVE(writer->block, (size_t)2 * BLOCK_TARGET);
    writer->block.count = WIRE_BLOCK_HEAD_SIZE;
    start_table(writer);

    uint8_t header[WIRE_HEADER_SIZE] = WIRE_MAGIC;
    header[WIRE_MAGIC_SIZE] = WIRE_VERSION;
    send_bytes(writer, header, sizeof header, ZSTD_e_continue);
    return writer;
}

void stream_keep_only(struct stream_writer *writer, uint64_t types)
{
    for (size_t type = 0; type < RECORD_TYPE_COUNT; type++)
        if (schemas[type].section > SECTION_DESCRIPTION && !(types >> type & 1))
            writer->dropped |= UINT64_C(1) << type;
}

bool stream_keeps(const struct stream_writer *writer, enum record_type type)
{
    return !(writer->dropped >> type & 1);
}

void stream_write_prologue(struct stream_writer *writer, const struct prologue *prologue)
{
    struct record record;
    for (size_t i = 0; prologue_record(prologue, i, &record); i++)
        stream_write(writer, &record);
}

void stream_write(struct stream_writer *writer, const struct record *record)
{
    if (!stream_keeps(writer, record->type))
        return;
    bool opens_capture = record->type == RECORD_CAPTURE;
    int64_t previous_ns = opens_capture ? 0 : writer->order.time_ns;
    const char *disorder = order_check(&writer->order, record);
    if (disorder)
        die("cannot write a %s record: %s", schemas[record->type].name, disorder);
    if (opens_capture || writer->string_count >= STRING_COUNT_TARGET ||
        writer->string_bytes >= STRING_BYTES_TARGET)
        start_table(writer);
    size_t size;
    const uint8_t *bytes = wire_encode(&writer->encoder, record, writer->order.time_ns, &size);
    append(writer, record->type, writer->order.time_ns - previous_ns, bytes, size);
}

void stream_pin_strings(struct stream_writer *writer, struct text *const *texts, size_t count)
{
    writer->pinned = texts;
    writer->pinned_count = count;
}

void stream_write_encoded(struct stream_writer *writer, enum record_type type, int64_t start_ns,
                          const uint8_t *bytes, size_t size)
{
    if (writer->order.section == SECTION_FRAMING || start_ns < writer->order.time_ns)
        die("cannot write a %s record: it is out of order", schemas[type].name);
    append(writer, type, start_ns - writer->order.time_ns, bytes, size);
    writer->order = (struct order){SECTION_TIMED, start_ns};
}

void stream_finish(struct stream_writer *writer)
{
    append(writer, RECORD_END, 0, "", 0);
    send_block(writer, ZSTD_e_end);
    ZSTD_freeCCtx(writer->zstd);
    text_pool_free(&writer->strings);
    free(writer->encoder.bytes.items);
    free(writer->block.items);
    free(writer->compressed.items);
    free(writer);
}
