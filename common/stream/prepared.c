#include "common/stream/prepared.h"

#include <stdlib.h>

#include "common/sort/sorter.h"
#include "common/stream/wire.h"

/* These leave most of the writer's table to the other records. */
enum { STRING_COUNT_LIMIT = 1 << 14, STRING_BYTES_LIMIT = 1 << 20 };
enum { BATCH_SIZE = 16 << 10 };

/* It stands, unaligned, before each record's bytes. */
struct __attribute__((packed)) entry_head {
    int64_t start_ns;
    uint32_t size;
};

struct batch {
    struct sort_key key;
    size_t size;
    uint8_t entries[];
};

struct prepared_records {
    struct wire_encoder encoder; /* must be first: define_string casts it to the whole */
    enum record_type type;
    struct text_pool pool;
    ARRAY(struct text *) strings;
    ARRAY(uint8_t) entries; /* those that are in no batch yet */
    struct sorter *batches;

    struct stream_writer *writer;
    const uint8_t *next, *end; /* in the batch that is being written */
};

static void define_string(struct wire_encoder *encoder, struct text *text)
{
    struct prepared_records *prepared = (struct prepared_records *)encoder;
    struct text *known = text_intern(&prepared->pool, text->bytes, text->length);
    if (!known->wire_number) {
        *ARRAY_PUSH(prepared->strings) = known;
        known->wire_number = (uint32_t)prepared->strings.count;
    }
    text->wire_table = encoder->table;
    text->wire_number = known->wire_number;
}

struct prepared_records *prepared_new(enum record_type type)
{
    struct prepared_records *prepared = xmalloc(sizeof *prepared);
    *prepared = (struct prepared_records){.encoder = {.define = define_string, .table = wire_new_table()},
                                          .type = type,
                                          .batches = sorter_new(0)};
    return prepared;
}

static void close_batch(struct prepared_records *prepared)
{
    size_t size = prepared->entries.count;
    if (!size)
        return;
    struct batch *batch = sorter_add(prepared->batches, 0, 0, sizeof *batch + size);
    batch->size = size;
    memcpy(batch->entries, prepared->entries.items, size);
    prepared->entries.count = 0;
}

bool prepared_add(struct prepared_records *prepared, const struct record *record)
{
    if (prepared->strings.count >= STRING_COUNT_LIMIT || prepared->pool.arena.total >= STRING_BYTES_LIMIT)
        return false;
    size_t size;
    const uint8_t *bytes = wire_encode(&prepared->encoder, record, record->timed.start_ns, &size);
    struct entry_head head = {record->timed.start_ns, (uint32_t)size};
    ARRAY_RESERVE(prepared->entries, prepared->entries.count + sizeof head + size);
    memcpy(mempcpy(prepared->entries.items + prepared->entries.count, &head, sizeof head), bytes, size);
    prepared->entries.count += sizeof head + size;
    if (prepared->entries.count >= BATCH_SIZE)
        close_batch(prepared);
    return true;
}

static void open_batch(struct prepared_records *prepared)
{
    const struct batch *batch = sorter_peek(prepared->batches);
    prepared->next = batch ? batch->entries : NULL;
    prepared->end = batch ? batch->entries + batch->size : NULL;
}

void prepared_begin_writing(struct prepared_records *prepared, struct stream_writer *writer)
{
    close_batch(prepared);
    open_batch(prepared);
    prepared->writer = writer;
    stream_pin_strings(writer, prepared->strings.items, prepared->strings.count);
}

void prepared_write_until(struct prepared_records *prepared, int64_t time_ns)
{
    while (prepared->next) {
        struct entry_head head;
        memcpy(&head, prepared->next, sizeof head);
        if (head.start_ns > time_ns)
            return;
        stream_write_encoded(prepared->writer, prepared->type, head.start_ns, prepared->next + sizeof head,
                             head.size);
        prepared->next += sizeof head + head.size;
        if (prepared->next == prepared->end) {
            sorter_drop(prepared->batches);
            open_batch(prepared);
        }
    }
}

void prepared_free(struct prepared_records *prepared)
{
    if (!prepared)
        return;
    if (prepared->writer)
        stream_pin_strings(prepared->writer, NULL, 0);
    sorter_free(prepared->batches);
    text_pool_free(&prepared->pool);
    free(prepared->strings.items);
    free(prepared->entries.items);
    free(prepared->encoder.bytes.items);
    free(prepared);
}
