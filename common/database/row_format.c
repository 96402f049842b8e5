#include "common/database/row_format.h"

static uint64_t next_type(struct row_reader *from)
{
    uint64_t type = 0;
    do
        type = type << 7 | (*from->header & 0x7F);
    while (*from->header++ & 0x80);
    return type;
}

struct db_cell row_next_cell(struct row_reader *from)
{
    static const uint8_t sizes[] = {0, 1, 2, 3, 4, 6, 8, [SERIAL_REAL] = 8};
    uint64_t type = next_type(from);
    const uint8_t *bytes = from->body;
    if (type == SERIAL_NULL)
        return (struct db_cell){.type = DB_NULL};
    if (type == SERIAL_ZERO || type == SERIAL_ONE)
        return (struct db_cell){.type = DB_INTEGER, .integer = type == SERIAL_ONE};
    if (type >= SERIAL_EMPTY_TEXT) {
        uint32_t length = (uint32_t)((type - SERIAL_EMPTY_TEXT) / 2);
        from->body += length;
        return (struct db_cell){.type = DB_TEXT, .length = length, .text = (const char *)bytes};
    }
    uint64_t bits = bytes[0] & 0x80 ? UINT64_MAX : 0;
    for (from->body += sizes[type]; bytes != from->body; bytes++)
        bits = bits << 8 | *bytes;
    /* The union makes a real of the same bits. */
    return (struct db_cell){.type = type == SERIAL_REAL ? DB_REAL : DB_INTEGER, .integer = (int64_t)bits};
}
