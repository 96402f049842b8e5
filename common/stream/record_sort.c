#include <stdlib.h>

#include "common/stream/record_sort.h"
#include "common/stream/wire.h"

struct packed_record {
    struct sort_key key;
    int64_t clock_ns;
    uint32_t type, size;
    uint8_t bytes[];
};

void sorter_add_record(struct sorter *sorter, uint64_t major, uint64_t minor, const struct record *record)
{
    struct wire_encoder encoder = {0};
    int64_t clock_ns = schemas[record->type].section == SECTION_TIMED ? record->timed.start_ns : 0;
    size_t size;
    const uint8_t *bytes = wire_encode(&encoder, record, clock_ns, &size);
    struct packed_record *packed = sorter_add(sorter, major, minor, sizeof *packed + size + READ_SLACK);
    packed->clock_ns = clock_ns;
    packed->type = record->type;
    packed->size = (uint32_t)size;
    memset(mempcpy(packed->bytes, bytes, size), 0, READ_SLACK);
    free(encoder.bytes.items);
}

void sorter_read_record(const void *item, struct record *record, struct arena *arena)
{
    const struct packed_record *packed = item;
    struct wire_decoder decoder = {.arena = arena};
    if (!wire_decode(&decoder, (enum record_type)packed->type, packed->bytes, packed->size, packed->clock_ns,
                     record))
        die("a %s record has a time or duration that is out of range", schemas[packed->type].name);
}

void stream_write_sorted(struct stream_writer *writer, const void *item, struct arena *scratch)
{
    struct record record;
    sorter_read_record(item, &record, scratch);
    stream_write(writer, &record);
    arena_clear(scratch);
}
