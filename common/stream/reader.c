#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/base/files.h"
#include "common/base/process.h"
#include "common/stream/find_results.h"
#include "common/stream/operands.h"
#include "common/stream/stream.h"
#include "common/stream/wire.h"
#include "common/stream/zstd_input.h"

struct stream_reader {
    operand_list operands;
    size_t opened; /* how many of the operands have been */
    const char *name;
    int own_fd;             /* or -1 */
    struct process process; /* prof-decode or prof-import; its pid is 0 for a stream */
    int status;
    struct input *input;
    bool in_stream; /* between a header and its end record */
    bool file_has_stream;
    size_t opened_at_block; /* `opened` when the latest block was read; 0 before the first */

    struct wire_cursor block;
    struct wire_decoder decoder;
    struct arena strings, scratch;
    size_t string_bytes;
    int64_t clock_ns;
    struct order order;
    uint64_t ignored; /* a bit for each type */

    struct record record;
    bool record_pending; /* it was read ahead, to find the end of a description or a capture */
    struct prologue prologue;
    struct arena description;
};

static _Noreturn void corrupt(const struct stream_reader *reader, const char *why)
{
    die("%s: the stream is corrupt (%s); decode the capture again", reader->name, why);
}

static int finish_file(struct stream_reader *reader)
{
    input_free(reader->input);
    reader->input = NULL;
    if (reader->own_fd >= 0)
        close(reader->own_fd);
    reader->own_fd = -1;
    return reader->process.pid ? process_finish(&reader->process) : 0;
}

static void take_status(struct stream_reader *reader, int status)
{
    if (status && status != EXIT_PARTIAL)
        exit(status); /* the program has said why */
    reader->status = MAX(reader->status, status);
}

static void close_file(struct stream_reader *reader)
{
    take_status(reader, finish_file(reader));
}

/*
 * A job of raw and exported ranks takes turns between two programs. One that can read none of its ranks fails
 * before its first block, though only a part of the job is left out. Returns whether that has happened.
 */
static bool leave_out_turn(struct stream_reader *reader)
{
    const struct operand *operands = reader->operands.items;
    size_t opened = reader->opened, earlier = reader->opened_at_block;
    bool has_others = (opened < reader->operands.count && operands[opened].program) ||
                      (earlier && operands[earlier - 1].program);
    if (!reader->process.pid || earlier == opened || !has_others)
        return false;
    int status = finish_file(reader);
    take_status(reader, status == EXIT_FAILURE ? EXIT_PARTIAL : status);
    reader->in_stream = false;
    return status == EXIT_FAILURE;
}

static _Noreturn void truncated(struct stream_reader *reader)
{
    close_file(reader); /* if the decoder has failed, its message is the better one */
    die("%s: the stream is truncated: it has no end record, so its writer failed or the file was cut",
        reader->name);
}

static const uint8_t *take(struct stream_reader *reader, size_t size)
{
    size_t taken;
    const uint8_t *bytes = input_take(reader->input, size, &taken);
    if (taken < size)
        truncated(reader);
    return bytes;
}

/* Operands in a row share one program, so that an unusable one is left out and does not end the run. */
static int start_program(struct stream_reader *reader, const char *program)
{
    const operand_list *operands = &reader->operands;
    const char **arguments = xcalloc(operands->count - reader->opened + 3, sizeof *arguments);
    size_t count = 0;
    arguments[count++] = program;
    arguments[count++] = "--";
    while (reader->opened < operands->count && operands->items[reader->opened].program == program)
        arguments[count++] = operands->items[reader->opened++].path;
    reader->process = process_start(arguments, STDIN_FILENO, STDERR_FILENO);
    free(arguments);
    return reader->process.output;
}

static int open_next_path(struct stream_reader *reader)
{
    const struct operand *operand = &reader->operands.items[reader->opened];
    const char *path = reader->name = operand->name;
    if (operand->program)
        return start_program(reader, operand->program);
    reader->opened++;
    if (strcmp(path, "-") == 0) {
        if (isatty(STDIN_FILENO))
            die_usage(
                "standard input is a terminal: pipe prof-decode into this, or name a stream or a capture");
        reader->name = "standard input";
        return STDIN_FILENO;
    }
    if ((reader->own_fd = open(path, O_RDONLY | O_CLOEXEC)) < 0)
        die_errno("%s", path);
    return reader->own_fd;
}

static void open_next_file(struct stream_reader *reader)
{
    int fd = open_next_path(reader);
    reader->input = input_new(fd, reader->name);
    reader->file_has_stream = false;
}

static void reset_strings(struct stream_reader *reader)
{
    reader->decoder.strings.count = 0;
    reader->string_bytes = 0;
    arena_clear(&reader->strings);
}

static const char *advice_on_other_file(struct stream_reader *reader, const uint8_t *header, size_t taken)
{
    uint8_t start[FILE_HEAD_SIZE] = {0};
    size_t more;
    memcpy(start, header, taken);
    const uint8_t *rest = input_take(reader->input, sizeof start - taken, &more);
    memcpy(start + taken, rest, more);
    enum file_kind kind = file_kind_of(start);
    if (kind != FILE_OTHER)
        return kind == FILE_TRACE ? advice_on_trace
                                  : "name the file as an operand, uncompressed, and prof-import reads it";
    if (start[0] == '{')
        return "prof-pack makes one from JSON Lines";
    return is_archive(start) ? "it is an archive or compressed, so unpack it first, and name what comes out"
                             : "prof-decode makes one from a capture, and prof-import from its results";
}

static void read_header(struct stream_reader *reader)
{
    size_t taken;
    const uint8_t *header = input_take(reader->input, WIRE_HEADER_SIZE, &taken);
    if (memcmp(header, WIRE_MAGIC, MIN(taken, (size_t)WIRE_MAGIC_SIZE)) != 0) {
        if (reader->file_has_stream)
            corrupt(reader, "something else follows its end record");
        die("%s: not a record stream; %s", reader->name, advice_on_other_file(reader, header, taken));
    }
    if (taken < WIRE_HEADER_SIZE)
        truncated(reader);
    uint32_t version;
    memcpy(&version, header + WIRE_MAGIC_SIZE, sizeof version);
    if (version > WIRE_VERSION)
        die("%s: the stream has version %u, newer than this program's %d; upgrade, or decode the capture "
            "again",
            reader->name, version, WIRE_VERSION);
    if (!version)
        corrupt(reader, "version 0");
    reader->in_stream = reader->file_has_stream = true;
    reset_strings(reader);
}

/* False when all files have ended. */
static bool begin_stream(struct stream_reader *reader)
{
    while (!reader->input || !input_begin_stream(reader->input)) {
        bool is_empty = reader->input && !reader->file_has_stream;
        bool is_left_out = is_empty && leave_out_turn(reader);
        close_file(reader);
        if (is_empty && !is_left_out)
            die("%s: empty, where a record stream was expected", reader->name);
        if (reader->opened == reader->operands.count)
            return false;
        open_next_file(reader);
    }
    read_header(reader);
    return true;
}

static void read_block(struct stream_reader *reader)
{
    uint32_t size;
    uint64_t checksum;
    size_t taken;
    const uint8_t *head = input_take(reader->input, WIRE_BLOCK_HEAD_SIZE, &taken);
    if (!taken && leave_out_turn(reader))
        return;
    if (taken < WIRE_BLOCK_HEAD_SIZE)
        truncated(reader);
    reader->opened_at_block = reader->opened;
    memcpy(&size, head, sizeof size);
    memcpy(&checksum, head + sizeof size, sizeof checksum);
    if (size > WIRE_BLOCK_LIMIT)
        corrupt(reader, "a block is beyond the limit of 8 MB");
    const uint8_t *bytes = take(reader, size);
#ifndef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
    if (checksum != wire_checksum(bytes, size))
        corrupt(reader, "a block fails its checksum");
#endif
    reader->block = (struct wire_cursor){bytes, bytes + size, false};
}

static void define_string(struct stream_reader *reader, const uint8_t *bytes, size_t size)
{
    if (size > TEXT_LIMIT)
        corrupt(reader, "a string is beyond the limit of 1 MB");
    struct text *text = text_new(&reader->strings, (const char *)bytes, size);
    reader->string_bytes += text->length;
    if (reader->decoder.strings.count == WIRE_STRING_COUNT_LIMIT ||
        reader->string_bytes > WIRE_STRING_BYTES_LIMIT)
        corrupt(reader, "the string table is beyond its limit");
    *ARRAY_PUSH(reader->decoder.strings) = text;
}

/* A number that no type has also comes here, and is skipped. */
static void read_framing(struct stream_reader *reader, uint64_t type, const uint8_t *bytes, size_t size)
{
    if (type == RECORD_STRING) {
        define_string(reader, bytes, size);
    } else if (type == RECORD_STRING_RESET) {
        reset_strings(reader);
    } else if (type == RECORD_END) {
        if (reader->block.next != reader->block.end)
            corrupt(reader, "something else follows its end record");
        reader->in_stream = false;
        reader->order = (struct order){0};
    }
}

/* Reads the next record that is neither framing nor ignored. False when all input has ended. */
static bool read_record(struct stream_reader *reader)
{
    struct wire_cursor *block = &reader->block;
    for (;;) {
        while (block->next == block->end) {
            if (!reader->in_stream && !begin_stream(reader))
                return false;
            read_block(reader);
        }
        struct wire_cursor head = *block; /* the compiler keeps a local copy in registers */
        uint64_t type = wire_get_varint(&head);
        uint64_t advance_ns = wire_get_varint(&head);
        uint64_t size = wire_get_varint(&head);
        if (type == RECORD_CAPTURE)
            reader->clock_ns = 0;
        if (head.broken || size > (size_t)(head.end - head.next) ||
            advance_ns >= (uint64_t)(TIME_LIMIT - reader->clock_ns))
            corrupt(reader, "a record's head makes no sense");
        const uint8_t *bytes = head.next;
        block->next = bytes + size;
        reader->clock_ns += (int64_t)advance_ns;

        if (type >= RECORD_TYPE_COUNT || reader->ignored >> type & 1)
            continue;
        if (schemas[type].section == SECTION_FRAMING) {
            read_framing(reader, type, bytes, size);
            continue;
        }
        if (reader->scratch.total)
            arena_clear(&reader->scratch);
        if (!wire_decode(&reader->decoder, (enum record_type)type, bytes, size, reader->clock_ns,
                         &reader->record))
            corrupt(reader, "a record's fields make no sense");
        if (order_check(&reader->order, &reader->record))
            corrupt(reader, "a record is out of order");
        return true;
    }
}

static struct stream_reader *new_reader(void)
{
    struct stream_reader *reader = xcalloc(1, sizeof *reader);
    reader->own_fd = -1;
    reader->decoder.arena = &reader->scratch;
    return reader;
}

struct stream_reader *stream_open(char *const *paths, int count)
{
    static char *const standard_input[] = {"-"};
    struct stream_reader *reader = new_reader();
    reader->operands = count > 0 ? operands_resolve(paths, count) : operands_resolve(standard_input, 1);
    open_next_file(reader);
    return reader;
}

struct stream_reader *stream_open_fd(int fd, const char *name)
{
    struct stream_reader *reader = new_reader();
    reader->name = name;
    reader->input = input_new(fd, name);
    return reader;
}

const struct prologue *stream_next_capture(struct stream_reader *reader)
{
    while (stream_next(reader))
        continue;
    prologue_free(&reader->prologue);
    arena_clear(&reader->description);
    if (!reader->record_pending)
        return NULL;
    size_t size = 0;
    do {
        struct record copy;
        record_copy(&copy, &reader->record, &reader->description);
        prologue_add(&reader->prologue, &copy);
        size += schemas[copy.type].size;
        if (size + reader->description.total > WIRE_DESCRIPTION_LIMIT)
            corrupt(reader, "a capture's description is beyond the limit of 32 MB");
        reader->record_pending = read_record(reader);
    } while (reader->record_pending && reader->record.type != RECORD_CAPTURE &&
             schemas[reader->record.type].section == SECTION_DESCRIPTION);
    return &reader->prologue;
}

const struct record *stream_next(struct stream_reader *reader)
{
    if (!reader->record_pending && !read_record(reader))
        return NULL;
    reader->record_pending = reader->record.type == RECORD_CAPTURE;
    return reader->record_pending ? NULL : &reader->record;
}

void stream_ignore(struct stream_reader *reader, enum record_type type)
{
    if (schemas[type].section <= SECTION_DESCRIPTION)
        return;
    reader->ignored |= UINT64_C(1) << type;
    if (reader->record_pending && reader->record.type == type)
        reader->record_pending = false;
}

const char *stream_name(const struct stream_reader *reader)
{
    return reader->name;
}

int stream_close(struct stream_reader *reader)
{
    close_file(reader);
    operands_free(&reader->operands);
    prologue_free(&reader->prologue);
    arena_free(&reader->description);
    arena_free(&reader->strings);
    arena_free(&reader->scratch);
    free(reader->decoder.strings.items);
    int status = reader->status;
    free(reader);
    return status;
}
