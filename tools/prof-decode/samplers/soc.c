/* The samples that the task scheduler takes of the chip around it. */
#include "tools/prof-decode/samplers/internal.h"

enum { SOC_SIO = 0x19, SOC_ACCELERATOR = 0x1A, SOC_CHIP_LINK = 0x1B, SOC_LEVELS = 0x1C };
enum { LINK_PCIE = 0x22, LINK_PA = 0x3F };
enum { VALUES_OFFSET = 32, DIE_LIMIT = 16, SIO_CHANNEL_COUNT = 8 };

static bool has_magic(const uint8_t *record)
{
    return u16_at(record, 2) == DEVICE_MAGIC;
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
        values[1 + i] = real(megabytes_per_second(u32_at(bytes, 4 * i), elapsed_ns));
    put_values(sampling->decoder, sampling->directory, "sio", time_ns, time_ns, values, COUNT_OF(values));
}

static void decode_soc(struct sampling *sampling)
{
    struct ticker dies[DIE_LIMIT] = {0};
    for (const uint8_t *record; (record = raw_record(sampling->reader));) {
        unsigned type = u16_at(record, 0) & 0x3F, link = u16_at(record, 0) >> 10, unit = u16_at(record, 18);
        int64_t time_ns = sample_time(sampling, u64_at(record, 8));
        const uint8_t *values = record + VALUES_OFFSET;
        if (type == SOC_SIO)
            put_sio(sampling, dies, time_ns, unit, values);
        else if (type == SOC_ACCELERATOR)
            PUT_SAMPLE(sampling, "acc_pmu", time_ns, natural(unit), natural(u64_at(values, 8)),
                       natural(u64_at(values, 0)), natural(u64_at(values, 24)), natural(u64_at(values, 16)));
        else if (type == SOC_LEVELS)
            PUT_SAMPLE(sampling, "stars_soc", time_ns, natural(u16_at(values, 0) & 7U),
                       natural(u16_at(values, 0) >> 3 & 0xFFU));
        else if (type == SOC_CHIP_LINK && (link == LINK_PA || link == LINK_PCIE))
            PUT_SAMPLE(sampling, link == LINK_PA ? "chip_pa_link" : "chip_pcie", time_ns,
                       natural(unit & 0x3F), natural(u64_at(values, 0)), natural(u64_at(values, 8)));
    }
}

/* clang-format off */
const struct sampler soc_samplers[] = {
    {.file = "stars_soc_profile.data", .record_size = 64, .recognize = has_magic, .clock = CLOCK_TICK,
     .decode = decode_soc, .needs = HAS_SOC_SAMPLES},
    {0},
};
/* clang-format on */
