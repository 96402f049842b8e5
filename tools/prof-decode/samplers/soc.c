/* The samples that the task scheduler takes of the chip around it. */
#include "tools/prof-decode/samplers/internal.h"

enum { SOC_SIO = 0x19, SOC_ACCELERATOR = 0x1A, SOC_CHIP_LINK = 0x1B, SOC_BANDWIDTH_LEVELS = 0x1C };
enum { LINK_PCIE = 0x22, LINK_PA = 0x3F };
enum { DIE_LIMIT = 16, SIO_CHANNEL_COUNT = 8 };

/* The first u16 has the record's type in its low bits, and the kind of link in its high bits. */
enum {
    SOC_KIND_AT = 0,
    SOC_MAGIC_AT = 2,
    SOC_TICK_AT = 8,
    SOC_UNIT_AT = 18,
    SOC_VALUES_AT = 32,
    SOC_SIZE = 64
};
enum { SOC_TYPE_MASK = 0x3F, SOC_LINK_SHIFT = 10, LINK_ID_MASK = 0x3F };

/* The type decides what the values are. These offsets count from SOC_VALUES_AT. */
enum { WRITE_BANDWIDTH_AT = 0, READ_BANDWIDTH_AT = 8, WRITES_OUTSTANDING_AT = 16, READS_OUTSTANDING_AT = 24 };
enum { LEVELS_AT = 0, L2_LEVEL_MASK = 7, MATA_LEVEL_SHIFT = 3, MATA_LEVEL_MASK = 0xFF };
enum { LINK_RECEIVED_OR_WRITTEN_AT = 0, LINK_SENT_OR_READ_AT = 8 }; /* a PA link, or PCIe */

static bool has_magic(const uint8_t *record)
{
    return u16_at(record, SOC_MAGIC_AT) == DEVICE_MAGIC;
}

static void put_sio(struct sampling *sampling, struct ticker *dies, int64_t time_ns, unsigned die,
                    const uint8_t *bytes)
{
    int64_t elapsed_ns;
    if (die >= DIE_LIMIT) {
        raw_reject(sampling->reader);
        return;
    }
    if (!next_tick(sampling, &dies[die], time_ns, &elapsed_ns) || elapsed_ns <= 0)
        return;
    struct value values[1 + SIO_CHANNEL_COUNT] = {natural(die)};
    for (size_t i = 0; i < SIO_CHANNEL_COUNT; i++)
        values[1 + i] = real(megabytes_per_second(u32_at(bytes, sizeof(uint32_t) * i), elapsed_ns));
    put_values(sampling->samplers, sampling->directory, "sio", time_ns, time_ns, values, COUNT_OF(values));
}

static void decode_soc(struct sampling *sampling)
{
    struct ticker dies[DIE_LIMIT] = {0};
    for (const uint8_t *record; (record = raw_record(sampling->reader));) {
        unsigned type = u16_at(record, SOC_KIND_AT) & SOC_TYPE_MASK;
        unsigned link = u16_at(record, SOC_KIND_AT) >> SOC_LINK_SHIFT, unit = u16_at(record, SOC_UNIT_AT);
        int64_t time_ns = sample_time(sampling, u64_at(record, SOC_TICK_AT));
        const uint8_t *values = record + SOC_VALUES_AT;
        if (type == SOC_SIO)
            put_sio(sampling, dies, time_ns, unit, values);
        else if (type == SOC_ACCELERATOR)
            PUT_SAMPLE(
                sampling, "acc_pmu", time_ns, natural(unit), natural(u64_at(values, READ_BANDWIDTH_AT)),
                natural(u64_at(values, WRITE_BANDWIDTH_AT)), natural(u64_at(values, READS_OUTSTANDING_AT)),
                natural(u64_at(values, WRITES_OUTSTANDING_AT)));
        else if (type == SOC_BANDWIDTH_LEVELS)
            PUT_SAMPLE(sampling, "stars_soc", time_ns, natural(u16_at(values, LEVELS_AT) & L2_LEVEL_MASK),
                       natural(u16_at(values, LEVELS_AT) >> MATA_LEVEL_SHIFT & MATA_LEVEL_MASK));
        else if (type == SOC_CHIP_LINK && (link == LINK_PA || link == LINK_PCIE))
            PUT_SAMPLE(sampling, link == LINK_PA ? "chip_pa_link" : "chip_pcie", time_ns,
                       natural(unit & LINK_ID_MASK), natural(u64_at(values, LINK_RECEIVED_OR_WRITTEN_AT)),
                       natural(u64_at(values, LINK_SENT_OR_READ_AT)));
    }
}

/* clang-format off */
const struct sampler soc_samplers[] = {
    {.file = "stars_soc_profile.data", .record_size = SOC_SIZE, .recognize = has_magic, .clock = CLOCK_TICK,
     .decode = decode_soc, .needs = HAS_SOC_SAMPLES},
    {0},
};
/* clang-format on */
