/*
 * Reading and writing the record stream, prof-stream(5). Every failure is fatal.
 *
 *     struct stream_reader *reader = stream_open(operands.items, operands.count);
 *     for (const struct prologue *prologue; (prologue = stream_next_capture(reader));)
 *         for (const struct record *record; (record = stream_next(reader));)
 *             use(prologue, record);
 *     return stream_close(reader);
 */
#ifndef COMMON_STREAM_STREAM_H
#define COMMON_STREAM_STREAM_H

#include "common/stream/record.h"

/* clang-format off */
/* These keep their argument only for a record type of the description. */
#define IF_DESCRIPTION(section, ...) IF_DESCRIPTION_IS_##section(__VA_ARGS__)
#define IF_DESCRIPTION_IS_DESCRIPTION(...) __VA_ARGS__
#define IF_DESCRIPTION_IS_ITERATIONS(...)
#define IF_DESCRIPTION_IS_TIMED(...)

#define PROLOGUE_ARRAY(constant, number, name, section, tag, fields) \
    IF_DESCRIPTION(section, ARRAY(struct tag) name##s;)
/* clang-format on */

/*
 * The description of a capture. Each further record type of the description has an array, named by its
 * plural: devices, models, groups, columns, sources, selections.
 */
struct prologue {
    struct capture capture;
    RECORD_FAMILIES(PROLOGUE_ARRAY)
};

/* Adds a record of the description. Its texts and lists are not copied. */
void prologue_add(struct prologue *prologue, const struct record *record);
/* Gives the description's records in order, from index 0; false after the last. */
bool prologue_record(const struct prologue *prologue, size_t index, struct record *record);
/* NULL if there is none. */
const struct device *prologue_device(const struct prologue *prologue, uint32_t id);
void prologue_free(struct prologue *prologue);

struct stream_reader;

/*
 * Reads the files one after another, plain or zstd. None, or "-", is standard input, if that is no terminal.
 * For raw captures it runs prof-decode, and for the results of an export prof-import.
 */
struct stream_reader *stream_open(char *const *paths, int count);
/* Reads from a descriptor, which stays the caller's. */
struct stream_reader *stream_open_fd(int fd, const char *name);
/*
 * Skips what is left of the current capture and gives the next one's description, which is valid until the
 * next call. Returns NULL only when all input has ended properly, so publish files after that.
 */
const struct prologue *stream_next_capture(struct stream_reader *reader);
/*
 * The capture's next iteration or timed record, or NULL at its end. The record, its texts and its lists are
 * valid until the next call: see text_keep and record_copy.
 */
const struct record *stream_next(struct stream_reader *reader);
/* Makes stream_next skip the records of a type without decoding them. */
void stream_ignore(struct stream_reader *reader, enum record_type type);
/* The file being read, for messages. */
const char *stream_name(const struct stream_reader *reader);
/* Returns the exit status: EXIT_PARTIAL if a part of a directory could not be decoded, else 0. */
int stream_close(struct stream_reader *reader);

struct stream_writer;

/* Writes to standard output, and refuses a terminal. */
struct stream_writer *stream_create(bool compress);
struct stream_writer *stream_create_fd(int fd, const char *name, bool compress);
/* Has the writer drop the iterations and timed records of all types but those whose bit is set. */
void stream_keep_only(struct stream_writer *writer, uint64_t types);
/* Lets a caller save the work of making a record that would be dropped. */
bool stream_keeps(const struct stream_writer *writer, enum record_type type);
void stream_write_prologue(struct stream_writer *writer, const struct prologue *prologue);
/* Takes any record but the framing ones. One that is out of order is fatal. */
void stream_write(struct stream_writer *writer, const struct record *record);
/* These two serve prepared.h. From the next capture on, each string table starts with the pinned texts. */
void stream_pin_strings(struct stream_writer *writer, struct text *const *texts, size_t count);
void stream_write_encoded(struct stream_writer *writer, enum record_type type, int64_t start_ns,
                          const uint8_t *bytes, size_t size);
/* Writes the end record, and frees the writer. */
void stream_finish(struct stream_writer *writer);

#endif
