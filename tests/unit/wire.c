#include "common/stream/wire.h"

#include "tests/unit/check.h"

static void check_varint(uint64_t value)
{
    uint8_t plain[WIRE_VARINT_LIMIT], bytes[WIRE_VARINT_LIMIT + READ_SLACK] = {0};
    size_t size = 0;
    for (uint64_t rest = value; rest || !size; rest >>= 7)
        plain[size++] = (uint8_t)((rest & 0x7F) | (rest >> 7 ? 0x80 : 0));
    CHECK(wire_put_varint(bytes, value) == bytes + size && memcmp(bytes, plain, size) == 0);

    memset(bytes + size, 0xFF, READ_SLACK);
    struct wire_cursor whole = {bytes, bytes + size, false};
    CHECK_UINT(wire_get_varint(&whole), value);
    CHECK(!whole.broken && whole.next == whole.end);
    struct wire_cursor cut = {bytes, bytes + size - 1, false};
    CHECK(wire_get_varint(&cut) == 0 && cut.broken && cut.next == cut.end);
}

static void varints_of_every_length(void)
{
    for (int bits = 0; bits < 64; bits++) {
        check_varint((UINT64_C(1) << bits) - 1);
        check_varint(UINT64_C(1) << bits);
        check_varint(UINT64_C(0xD6E8FEB86659FD93) >> bits);
    }
    check_varint(UINT64_MAX);
}

/* As prof-stream(5) spells it: a mask, the duration 300, the name in place, and the level. */
static void the_bytes_of_a_call(void)
{
    static const uint8_t expected[] = {0x32, 0xAC, 0x02, 0x05, 'g', 'o', 0x07};
    struct arena arena = {0};
    struct wire_encoder encoder = {0};
    struct record record;
    record_init(&record, RECORD_API);
    record.api.start_ns = 1000;
    record.api.duration_ns = 300;
    record.api.name = text_new(&arena, "go", 2);
    record.api.level = 7;
    size_t size;
    const uint8_t *bytes = wire_encode(&encoder, &record, 1000, &size);
    CHECK(size == sizeof expected && memcmp(bytes, expected, size) == 0);
    free(encoder.bytes.items);
    arena_free(&arena);
}

static bool decodes(enum record_type type, const char *bytes, size_t size, struct record *record)
{
    uint8_t padded[32] = {0};
    return wire_decode(&(struct wire_decoder){0}, type, memcpy(padded, bytes, size), size, 0, record);
}

static void fields_of_a_later_version_are_left_unread(void)
{
    struct record record;
    CHECK(decodes(RECORD_MODEL, "\x05\x09more", 6, &record));
    CHECK_UINT(record.model.id, 9);
    CHECK_STRING(record.model.name->bytes, "");
}

static void values_out_of_range_are_refused(void)
{
    struct record record;
    CHECK(!decodes(RECORD_MODEL, "\x01\x80\x80\x80\x80\x10", 6, &record)); /* 2^32 */
    CHECK(!decodes(RECORD_MODEL, "\x02\x02", 2, &record));                 /* no such string */
    CHECK(!decodes(RECORD_CAPTURE, "\x01\x01", 2, &record));               /* before 1970 */
}

static void the_checksum_of_five_bytes(void)
{
    /* a is 6 + 1 and then 7 + 2; b is 7 and then 16. */
    CHECK_UINT(wire_checksum((const uint8_t[]){1, 0, 0, 0, 2}, 5), 16 ^ UINT64_C(9) << 32);
}

static void the_checksum_is_that_of_one_word_after_another(void)
{
    for (size_t size = 0; size < 70; size++) {
        uint32_t words[18] = {0};
        for (size_t i = 0; i < size; i++)
            ((uint8_t *)words)[i] = (uint8_t)(255 - 7 * i);
        uint64_t sum = size + 1, sum_of_sums = 0;
        for (size_t i = 0; i <= size / sizeof *words; i++) {
            sum += words[i];
            sum_of_sums += sum;
        }
        CHECK_UINT(wire_checksum((const uint8_t *)words, size), sum_of_sums ^ (sum << 32 | sum >> 32));
    }
}

int main(void)
{
    RUN(varints_of_every_length);
    RUN(the_bytes_of_a_call);
    RUN(fields_of_a_later_version_are_left_unread);
    RUN(values_out_of_range_are_refused);
    RUN(the_checksum_of_five_bytes);
    RUN(the_checksum_is_that_of_one_word_after_another);
    return check_status();
}
