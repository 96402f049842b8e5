#include "tools/prof-decode/capture/raw_reader.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { DAMAGE_MESSAGES_SHOWN = 6, NO_SEQUENCE = 16 };

bool has_host_magic(const uint8_t *record)
{
    return u16_at(record, HOST_HEAD_MAGIC_AT) == HOST_MAGIC;
}

bool has_device_magic(const uint8_t *record)
{
    return u16_at(record, DEVICE_HEAD_MAGIC_AT) == DEVICE_MAGIC;
}

const struct layout compact_layout = {.size = 64, .recognize = has_host_magic};
const struct layout additional_layout = {.size = 256, .recognize = has_host_magic};

void raw_damage(struct raw_file *file, const char *format, ...)
{
    char message[512] = "and more";
    if (++file->damage_count <= DAMAGE_MESSAGES_SHOWN) {
        va_list arguments;
        va_start(arguments, format);
        (void)vsnprintf(message, sizeof message, format, arguments);
        va_end(arguments);
    } else if (file->damage_count > DAMAGE_MESSAGES_SHOWN + 1) {
        return;
    }
    char *earlier = file->damage;
    file->damage = earlier ? xasprintf("%s; %s", earlier, message) : xstrdup(message);
    free(earlier);
}

struct raw_file *host_file(struct directory *host, const char *name, bool aging)
{
    char *stem = xasprintf("%s.%s", aging ? "aging" : "unaging", name);
    struct raw_file *file = directory_file(host, stem);
    free(stem);
    return file;
}

bool host_file_is_damaged(struct directory *host, const char *name)
{
    const struct raw_file *unaging = host_file(host, name, false);
    const struct raw_file *aging = host_file(host, name, true);
    return (unaging && unaging->damage) || (aging && aging->damage);
}

struct raw_reader *raw_open(struct raw_file *file, const struct layout *layout)
{
    struct raw_reader *reader = xcalloc(1, sizeof *reader);
    slice_reader_open(&reader->bytes, file, !layout);
    if (layout)
        reader->layout = *layout;
    if (file)
        file->decoded = true;
    reader->next_sequence = NO_SEQUENCE;
    reader->in_sync = true;
    return reader;
}

static void lose_sync(struct raw_reader *reader)
{
    reader->gaps += reader->in_sync;
    reader->in_sync = false;
    reader->next_sequence = NO_SEQUENCE;
}

static void skip(struct raw_reader *reader, size_t size)
{
    if (size)
        lose_sync(reader);
    reader->bytes.next += size;
    reader->skipped_bytes += size;
}

static bool next_span(struct raw_reader *reader)
{
    skip(reader, (size_t)(reader->bytes.end - reader->bytes.next));
    if (!slice_reader_next_span(&reader->bytes))
        return false;
    if (reader->bytes.follows_gap) {
        lose_sync(reader);
        /* These records have no magic number, so assume that the span ends with a whole one. */
        size_t surplus =
            reader->layout.size && !reader->layout.recognize ? reader->bytes.size % reader->layout.size : 0;
        size_t available = slice_reader_fill(&reader->bytes, surplus);
        skip(reader, MIN(surplus, available));
    }
    return true;
}

static inline uint8_t *take(struct raw_reader *reader, size_t size)
{
    if (!reader->in_sync) {
        reader->bytes.file->gaps = true;
        reader->in_sync = true;
    }
    reader->records++;
    reader->bytes.next += size;
    return reader->bytes.next - size;
}

/* The size of the whole record that starts `offset` bytes on, or 0 if there is none. */
static size_t record_at(struct raw_reader *reader, size_t offset)
{
    const struct layout *layout = &reader->layout;
    size_t size = layout->size;
    if (slice_reader_fill(&reader->bytes, offset + size) < offset + size)
        return 0;
    const uint8_t *record = reader->bytes.next + offset;
    if (!layout->recognize)
        return record[0] || memcmp(record, record + 1, size - 1) != 0 ? size : 0;
    if (!layout->recognize(record))
        return 0;
    if (layout->length_offset)
        size += u32_at(record, layout->length_offset);
    return size <= RAW_RECORD_LIMIT && slice_reader_fill(&reader->bytes, offset + size) >= offset + size
               ? size
               : 0;
}

/* Whether another record starts here, or the span ends. */
static bool is_boundary(struct raw_reader *reader, size_t offset)
{
    return slice_reader_fill(&reader->bytes, offset + 1) == offset || record_at(reader, offset);
}

/*
 * Returns the offset of a plausible record that starts inside this one, which shows that bytes were lost,
 * or 0.
 */
static size_t find_inner_record(struct raw_reader *reader, size_t size)
{
    for (size_t offset = 1; offset < size; offset++) {
        size_t inner = record_at(reader, offset);
        if (inner && is_boundary(reader, offset + inner))
            return offset;
    }
    return 0;
}

/* Judges a record that no valid record follows. Returns how many bytes to skip, or 0 to accept it. */
static size_t judge_record_before_damage(struct raw_reader *reader, size_t size)
{
    const struct layout *layout = &reader->layout;
    size_t inner = layout->recognize ? find_inner_record(reader, size) : 0;
    if (inner)
        return inner;
    bool cut_after = slice_reader_fill(&reader->bytes, size + layout->size) < size + layout->size ||
                     (layout->length_offset && layout->recognize(reader->bytes.next + size));
    if (cut_after)
        return 0;
    if (!layout->recognize) /* if it ends in a zero, the zeros after it may have begun inside it */
        return reader->bytes.next[size - 1] ? 0 : size;
    if (!reader->in_sync)
        return 1; /* the damaged bytes hold the magic number by chance */
    reader->suspect = layout->checks_suspects;
    return reader->suspect ? 0 : size;
}

static unsigned sequence_of(const struct raw_reader *reader, const uint8_t *record)
{
    return (unsigned)(u16_at(record, DEVICE_HEAD_WORD_AT) >> reader->layout.sequence_shift) % NO_SEQUENCE;
}

/*
 * Damage may end after the first word of a record and before its magic number. The sequence number of the
 * next record then does not follow from this one.
 */
static bool has_damaged_header(struct raw_reader *reader, size_t size)
{
    if (reader->in_sync || !reader->layout.sequence_shift || !record_at(reader, size))
        return false;
    const uint8_t *record = reader->bytes.next;
    return sequence_of(reader, record + size) != (sequence_of(reader, record) + 1) % NO_SEQUENCE;
}

/*
 * No damage follows the last record of a slice, so zeros that begin inside it show only in its values.
 * Returns whether they reach a field that every record of the file has.
 */
static bool is_zeroed_last_record(struct raw_reader *reader, size_t size)
{
    const uint8_t *record = reader->bytes.next;
    if (record[size - 1] || !slice_reader_ends_slice(&reader->bytes, size))
        return false;
    while (size && !record[size - 1])
        size--;
    bool is_zeroed = reader->layout.recognize == has_host_magic
                         ? size <= HOST_HEAD_TIME_AT
                         : reader->layout.recognize == has_device_magic && size <= DEVICE_HEAD_SIZE;
    reader->zeroed_record = is_zeroed ? 0 : reader->records + 1;
    reader->zeros_from = size;
    return is_zeroed;
}

const uint8_t *raw_find_record(struct raw_reader *reader)
{
    const struct layout *layout = &reader->layout;
    reader->suspect = reader->next_is_recognized = false;
    for (;;) {
        if (slice_reader_fill(&reader->bytes, layout->size) < layout->size) {
            if (!next_span(reader))
                return NULL;
            continue;
        }
        size_t size = record_at(reader, 0);
        size_t bad = !size                       ? (layout->recognize ? 1 : layout->size)
                     : is_boundary(reader, size) ? 0
                                                 : judge_record_before_damage(reader, size);
        if (!bad && (has_damaged_header(reader, size) || is_zeroed_last_record(reader, size)))
            bad = size;
        if (!bad) {
            reader->next_is_recognized = !reader->suspect && layout->recognize && !layout->length_offset;
            return take(reader, size);
        }
        skip(reader, bad);
    }
}

static char *finish_line(struct raw_reader *reader, size_t length, size_t size)
{
    char *line = (char *)take(reader, size);
    while (length && line[length - 1] == '\r')
        length--;
    line[length] = '\0';
    return strncmp(line, "\xEF\xBB\xBF", 3) == 0 ? line + 3 : line;
}

void raw_expect_terminators(struct raw_reader *reader)
{
    reader->has_terminators = true;
}

char *raw_line(struct raw_reader *reader)
{
    struct slice_reader *bytes = &reader->bytes;
    bool overlong = false;
    for (size_t searched = 0;;) {
        size_t available = slice_reader_fill(bytes, searched + 1);
        if (reader->has_terminators && available && !searched && *bytes->next == '\0') {
            bytes->next++;
            continue;
        }
        const uint8_t *newline = memchr(bytes->next + searched, '\n', available - searched);
        size_t length = newline ? (size_t)(newline - bytes->next) : available;
        size_t size = length + (newline != NULL);
        bool ended = newline || available == searched;
        overlong |= length > RAW_LINE_LIMIT;
        searched = ended || overlong ? 0 : available;
        if (!available) {
            overlong = false;
            if (!next_span(reader))
                return NULL;
        } else if (overlong ||
                   (ended && (memchr(bytes->next, '\0', length) || !(newline || bytes->closed)))) {
            /* A last line without its end may have been cut, and a cut number would still parse. */
            skip(reader, size);
            overlong &= !ended;
        } else if (ended) {
            return finish_line(reader, length, size);
        }
    }
}

void raw_reject(struct raw_reader *reader)
{
    reader->rejected++;
    reader->gaps++;
}

bool raw_is_cut_short(const struct raw_reader *reader)
{
    const struct raw_file *file = reader->bytes.file;
    const struct slice *last = file ? &file->slices.items[file->slices.count - 1] : NULL;
    return last && (int64_t)last->size < last->closed_size;
}

void raw_follow_sequence(struct raw_reader *reader, const uint8_t *record)
{
    unsigned sequence = sequence_of(reader, record);
    if (reader->next_sequence != NO_SEQUENCE && sequence != reader->next_sequence) {
        reader->dropped += (sequence - reader->next_sequence) % NO_SEQUENCE;
        reader->gaps++;
        reader->bytes.file->gaps = true;
    }
    reader->next_sequence = (sequence + 1) % NO_SEQUENCE;
}

static void add_totals_to_file(const struct raw_reader *reader, struct raw_file *file)
{
    size_t size = reader->layout.length_offset ? 0 : reader->layout.size;
    uint64_t unreadable = size ? (reader->skipped_bytes + size - 1) / size : reader->skipped_bytes > 0;
    const char *unit = reader->bytes.is_text ? "line" : "record";
    if (reader->skipped_bytes)
        raw_damage(file, "%" PRIu64 " unreadable bytes skipped, at least %" PRIu64 " %s%s",
                   reader->skipped_bytes, unreadable, unit, plural(unreadable));
    if (reader->rejected)
        raw_damage(file, "%" PRIu64 " malformed %s%s skipped", reader->rejected, unit,
                   plural(reader->rejected));
    if (reader->dropped)
        raw_damage(file, "the sequence numbers show at least %" PRIu64 " lost record%s", reader->dropped,
                   plural(reader->dropped));
    file->records += reader->records - MIN(reader->rejected, reader->records);
    file->lost_records += unreadable + reader->rejected + reader->dropped;
    file->skipped_bytes += reader->skipped_bytes;
}

void raw_close(struct raw_reader *reader)
{
    if (reader->bytes.file)
        add_totals_to_file(reader, reader->bytes.file);
    slice_reader_close(&reader->bytes);
    free(reader);
}

const uint8_t *host_record(struct host_reader *reader)
{
    for (;; reader->aging = true) {
        if (!reader->raw)
            reader->raw = raw_open(host_file(reader->host, reader->name, reader->aging), reader->layout);
        const uint8_t *record = raw_record(reader->raw);
        if (record)
            return record;
        raw_close(reader->raw);
        reader->raw = NULL;
        if (reader->aging)
            return NULL;
    }
}
