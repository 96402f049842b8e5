/* Reads a raw file across its slices, and accounts for what is missing or damaged. */
#ifndef PROF_DECODE_CAPTURE_RAW_READER_H
#define PROF_DECODE_CAPTURE_RAW_READER_H

#include <string.h>

#include "tools/prof-decode/capture/slice_reader.h"

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "raw records are read in the machine's byte order, which must be little-endian"
#endif

static inline uint16_t u16_at(const uint8_t *record, size_t offset)
{
    uint16_t value;
    memcpy(&value, record + offset, sizeof value);
    return value;
}

static inline uint32_t u32_at(const uint8_t *record, size_t offset)
{
    uint32_t value;
    memcpy(&value, record + offset, sizeof value);
    return value;
}

static inline uint64_t u64_at(const uint8_t *record, size_t offset)
{
    uint64_t value;
    memcpy(&value, record + offset, sizeof value);
    return value;
}

enum { HOST_MAGIC = 0x5A5A, DEVICE_MAGIC = 0x6BD3, RAW_RECORD_LIMIT = 1 << 16, RAW_LINE_LIMIT = 1 << 20 };

/* The head of every compact, additional and variable host record. The payload follows it. */
enum {
    HOST_HEAD_MAGIC_AT = 0,
    HOST_HEAD_LEVEL_AT = 2,
    HOST_HEAD_TYPE_AT = 4,
    HOST_HEAD_THREAD_AT = 8,
    HOST_HEAD_LENGTH_AT = 12, /* of the payload; it is garbage except in task tracks and variable records */
    HOST_HEAD_TIME_AT = 16,
    HOST_HEAD_SIZE = 24
};

/* The head of a device record that has a magic number. The first word holds its type and sequence number. */
enum { DEVICE_HEAD_WORD_AT = 0, DEVICE_HEAD_MAGIC_AT = 2, DEVICE_HEAD_SIZE = 8 };

/* How a raw file is cut into records. */
struct layout {
    size_t size;
    /*
     * Tells whether the bytes look like a record. After damage, reading resumes where they do. If it is NULL,
     * records are counted off from the start of the file (from its end if the first slices are gone), and a
     * record of all zeros counts as lost.
     */
    bool (*recognize)(const uint8_t *record);
    /* If not 0, `size` is that of a head, and the u32 at this offset counts the bytes that follow it. */
    size_t length_offset;
    /*
     * Damage may begin inside the record that precedes it, so that record is normally dropped. A caller that
     * can check a record by its values sets this flag, gets the record, and asks raw_suspect.
     */
    bool checks_suspects;
    /* If not 0, a 4-bit sequence number starts at this bit of the first u16, before the magic number. */
    unsigned sequence_shift;
};

bool has_host_magic(const uint8_t *record);
bool has_device_magic(const uint8_t *record);

/* The 64-byte and 256-byte records with the 24-byte head that starts with HOST_MAGIC. */
extern const struct layout compact_layout, additional_layout;

/* The members are private. They are in the header so that the work on each record is inlined. */
struct raw_reader {
    struct slice_reader bytes;
    bool has_terminators;
    struct layout layout;
    unsigned gaps;
    unsigned next_sequence;
    bool in_sync; /* the bytes at hand directly follow a record, or begin the file */
    bool suspect;
    bool next_is_recognized; /* and is of a fixed size, so only its successor needs a check */
    uint64_t zeroed_record;  /* the number of the latest record that ended a slice, */
    size_t zeros_from;       /* and where the zeros at its end begin */
    uint64_t records, rejected, dropped, skipped_bytes;
};

/* A NULL file reads as an empty one. With a NULL layout, the file is text and is read with raw_line. */
struct raw_reader *raw_open(struct raw_file *file, const struct layout *layout);
/* The slow path of raw_record. */
const uint8_t *raw_find_record(struct raw_reader *reader);

/* The next record, or NULL. It is valid until the next call. */
static inline const uint8_t *raw_record(struct raw_reader *reader)
{
    const uint8_t *record = reader->bytes.next;
    size_t size = reader->layout.size;
    if (!reader->next_is_recognized || (size_t)(reader->bytes.end - record) < 2 * size ||
        !reader->layout.recognize(record + size))
        return raw_find_record(reader);
    reader->records++;
    reader->bytes.next += size;
    return record;
}

/* The next line without its line end, or NULL. The caller may change it; it is valid until the next call. */
char *raw_line(struct raw_reader *reader);
/* Says that a NUL follows each line end, which in other text is damage. */
void raw_expect_terminators(struct raw_reader *reader);
/* Counts the latest line or record as malformed, for the warning about the file. */
void raw_reject(struct raw_reader *reader);
/* Whether damage directly follows the latest record. */
static inline bool raw_suspect(const struct raw_reader *reader)
{
    return reader->suspect;
}

/*
 * Whether the latest record ends a slice, and is all zeros from this offset on. A crash leaves such zeros, so
 * a reader that knows a field that cannot be 0 asks about it.
 */
static inline bool raw_is_zeroed_from(const struct raw_reader *reader, size_t offset)
{
    return reader->zeroed_record == reader->records && reader->zeros_from <= offset;
}

/* Whether the last slice is shorter than its .done file says. */
bool raw_is_cut_short(const struct raw_reader *reader);
/* How many times data has gone missing so far. A change between two records means a gap between them. */
static inline unsigned raw_gaps(const struct raw_reader *reader)
{
    return reader->gaps;
}

/* Follows the 4-bit counter of the latest record: a jump means that the driver dropped some. */
void raw_follow_sequence(struct raw_reader *reader, const uint8_t *record);
void raw_close(struct raw_reader *reader);

/* Records a loss, for the warning that names the file, the health report and --strict. */
void raw_damage(struct raw_file *file, const char *format, ...) PRINTF_LIKE(2);

static inline const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

/*
 * Host records of one kind are in two files, "unaging.NAME" and "aging.NAME"; the collector may delete
 * old slices of the second. Returns the one that `aging` picks, or NULL.
 */
struct raw_file *host_file(struct directory *host, const char *name, bool aging);
/* Whether damage has been found so far in either of the two files. */
bool host_file_is_damaged(struct directory *host, const char *name);

/* Reads both files, the unaging one first. The caller sets the first three members and zeroes the rest. */
struct host_reader {
    struct directory *host;
    const char *name;
    const struct layout *layout;
    struct raw_reader *raw;
    bool aging; /* of the latest record */
};

/* Returns the next record. The files are closed only once it has returned NULL. */
const uint8_t *host_record(struct host_reader *reader);

/* The time in the head of a compact or additional record. */
static inline int64_t host_record_time(const struct directory *host, const uint8_t *record)
{
    return clock_time(&host->clocks[CLOCK_STAMP], u64_at(record, HOST_HEAD_TIME_AT));
}

#endif
