/* Reads a raw file across its slices, and accounts for what is missing or damaged. */
#ifndef PROF_DECODE_CAPTURE_RAW_READER_H
#define PROF_DECODE_CAPTURE_RAW_READER_H

#include <string.h>

#include "tools/prof-decode/capture/directory.h"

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

struct layout {
    size_t size;
    /*
     * Whether the bytes look like a record. After damage, reading resumes where they do. Without it, records
     * are counted from the file's start, or from its end if the front has aged out, and zeroed ones are lost.
     */
    bool (*recognize)(const uint8_t *record);
    /* If not 0, `size` is that of a head, and the u32 at this offset counts the bytes that follow it. */
    size_t length_offset;
    /*
     * Damage may begin inside the last record before it, so that one is dropped. A reader that can tell a
     * whole record by its values sets this, and asks raw_suspect.
     */
    bool judges_suspects;
    /* If not 0, a 4-bit sequence number starts at this bit of the first u16, before the magic number. */
    unsigned sequence_shift;
};

bool has_host_magic(const uint8_t *record);
bool has_device_magic(const uint8_t *record);

/* The 64-byte and 256-byte records with the 24-byte head that starts with HOST_MAGIC. */
extern const struct layout compact_layout, additional_layout;

struct raw_reader;

/* Takes NULL for a file with no records. Without a layout it reads lines. */
struct raw_reader *raw_open(struct raw_file *file, const struct layout *layout);
/* The next record, or NULL. It holds until the next call. */
const uint8_t *raw_record(struct raw_reader *reader);
/* The next line without its line end, or NULL. The caller may change it; it holds until the next call. */
char *raw_line(struct raw_reader *reader);
/* Says that the latest line or record made no sense. The warning counts them. */
void raw_reject(struct raw_reader *reader);
/* Whether damage directly follows the latest record. */
bool raw_suspect(const struct raw_reader *reader);
/* After the last record: whether more was written than is there. */
bool raw_is_cut_short(const struct raw_reader *reader);
/* How many times data has gone missing so far. A change between two records means a gap between them. */
unsigned raw_gaps(const struct raw_reader *reader);
/* Follows the 4-bit counter of the latest record: a jump means that the driver dropped some. */
void raw_follow_sequence(struct raw_reader *reader, const uint8_t *record);
void raw_close(struct raw_reader *reader);

/* Notes a loss, for the warning that names the file, the health report and --strict. */
void raw_damage(struct raw_file *file, const char *format, ...) PRINTF_LIKE(2);

static inline const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

/* A host file is two: "unaging.NAME" and "aging.NAME". `aging` picks one; NULL if it is not there. */
struct raw_file *host_file(struct directory *host, const char *name, bool aging);
/* Whether reading either has shown damage. */
bool host_file_is_damaged(struct directory *host, const char *name);

/* Reads the records of both, the unaging ones first: set the first three members, and zero the rest. */
struct host_reader {
    struct directory *host;
    const char *name;
    const struct layout *layout;
    struct raw_reader *raw;
    bool aging; /* of the latest record */
};

/* Call it until it returns NULL, which closes the files. */
const uint8_t *host_record(struct host_reader *reader);

/* The time in the head of a compact or additional record. */
static inline int64_t host_record_time(const struct directory *host, const uint8_t *record)
{
    return clock_time(&host->clocks[CLOCK_STAMP], u64_at(record, 16));
}

#endif
