/* The samples that the task scheduler takes of the chip around it, and memory traffic by its source (QoS). */
#include <stdlib.h>

#include "tools/prof-decode/samplers/internal.h"

enum {
    SOC_QOS = 0x18,
    SOC_SIO = 0x19,
    SOC_ACCELERATOR = 0x1A,
    SOC_CHIP_LINK = 0x1B,
    SOC_BANDWIDTH_LEVELS = 0x1C,
    SOC_POWER = 0x1D
};
enum { LINK_PCIE = 0x22, LINK_PA = 0x3F };
enum { DIE_LIMIT = 16, CORE_DIE_COUNT = 2, SIO_CHANNEL_COUNT = 8, QOS_SOURCE_LIMIT = 10 };

/*
 * The first u16 has the record's type in its low bits. Its high bits are the kind of link or, on a chip with
 * samples of each die, the die.
 */
enum { SOC_KIND_AT = 0, SOC_TICK_AT = 8, SOC_UNIT_AT = 18, SOC_VALUES_AT = 32, SOC_SIZE = 64 };
enum { SOC_TYPE_MASK = 0x3F, SOC_ORIGIN_SHIFT = 10, LINK_ID_MASK = 0x3F };

/* The type decides what the values are. These offsets count from SOC_VALUES_AT. */
enum { WRITE_BANDWIDTH_AT = 0, READ_BANDWIDTH_AT = 8, WRITES_OUTSTANDING_AT = 16, READS_OUTSTANDING_AT = 24 };
enum { LEVELS_AT = 0, L2_LEVEL_MASK = 7, MATA_LEVEL_SHIFT = 3, MATA_LEVEL_MASK = 0xFF };
enum { LINK_RECEIVED_OR_WRITTEN_AT = 0, LINK_SENT_OR_READ_AT = 8 }; /* a PA link, or PCIe */

/* These count from the start of the record. A record of qos.data has its rates in the same place. */
enum { QOS_RATES_AT = 24, QOS_FILE_TICK_AT = 16, SIO_RECEIVED_AT = 32, SIO_SENT_AT = 48 };
enum { DIE_QOS_RATES_AT = 32, DIE_SIO_RECEIVED_AT = 28, DIE_MHZ_AT = 46 };
enum { DIE_PCIE_WRITTEN_AT = 16, DIE_PCIE_READ_AT = 24 };

/* The state of one file. */
struct soc_reading {
    struct sampling *sampling;
    struct ticker sio_ticks[DIE_LIMIT];
    char *source_list;
    const char *sources[QOS_SOURCE_LIMIT]; /* what qosEvents calls each rate; NULL or empty if it is unused */
};

static struct soc_reading begin_reading(struct sampling *sampling)
{
    struct soc_reading reading = {
        .sampling = sampling, .source_list = xstrdup(json_text(&sampling->directory->sample, "qosEvents"))};
    char *rest = reading.source_list;
    for (size_t i = 0; i < QOS_SOURCE_LIMIT; i++)
        reading.sources[i] = strsep(&rest, ",");
    return reading;
}

/* The rates are u32 of MB/s, up to the end of the record. `die` is NONE for those of the whole chip. */
static void put_qos(struct soc_reading *reading, int64_t time_ns, uint32_t die, const uint8_t *record)
{
    size_t at = die == NONE ? QOS_RATES_AT : DIE_QOS_RATES_AT;
    for (const char **source = reading->sources; at < SOC_SIZE; source++, at += sizeof(uint32_t)) {
        if (!*source || !**source)
            continue;
        struct value name = string(*source), rate = natural(u32_at(record, at));
        if (die == NONE)
            PUT_SAMPLE(reading->sampling, "qos", time_ns, name, rate);
        else
            PUT_SAMPLE(reading->sampling, "die_qos", time_ns, natural(die), name, rate);
    }
}

/* A record has a u32 of bytes since the previous tick for each channel: four received, and four sent. */
static void put_sio(struct soc_reading *reading, const char *metric, int64_t time_ns, unsigned die,
                    struct value die_value, const uint8_t *received, const uint8_t *sent)
{
    struct sampling *sampling = reading->sampling;
    int64_t elapsed_ns;
    if (die >= DIE_LIMIT) {
        raw_reject(sampling->reader);
        return;
    }
    if (!next_tick(sampling, &reading->sio_ticks[die], time_ns, &elapsed_ns) || elapsed_ns <= 0)
        return;
    const size_t half = SIO_CHANNEL_COUNT / 2;
    struct value values[1 + SIO_CHANNEL_COUNT] = {die_value};
    for (size_t i = 0; i < SIO_CHANNEL_COUNT; i++) {
        uint32_t bytes = u32_at(i < half ? received : sent, sizeof(uint32_t) * (i % half));
        values[1 + i] = real(megabytes_per_second(bytes, elapsed_ns));
    }
    put_values(sampling->samplers, sampling->directory, metric, time_ns, time_ns, values, COUNT_OF(values));
}

static void read_chip_sample(struct soc_reading *reading, unsigned type, unsigned link, int64_t time_ns,
                             const uint8_t *record)
{
    unsigned unit = u16_at(record, SOC_UNIT_AT);
    const uint8_t *values = record + SOC_VALUES_AT;
    if (type == SOC_QOS)
        put_qos(reading, time_ns, NONE, record);
    else if (type == SOC_SIO)
        put_sio(reading, "sio", time_ns, unit, natural(unit), record + SIO_RECEIVED_AT, record + SIO_SENT_AT);
    else if (type == SOC_CHIP_LINK && (link == LINK_PA || link == LINK_PCIE))
        PUT_SAMPLE(reading->sampling, link == LINK_PA ? "chip_pa_link" : "chip_pcie", time_ns,
                   natural(unit & LINK_ID_MASK), natural(u64_at(values, LINK_RECEIVED_OR_WRITTEN_AT)),
                   natural(u64_at(values, LINK_SENT_OR_READ_AT)));
}

/* The vendor's name for a die, or the number of one that has none. */
static struct value die_name(unsigned die)
{
    static const char *const names[] = {"D-DIE0", "D-DIE1", "U-DIE0", "U-DIE1"};
    return die < COUNT_OF(names) ? string(names[die]) : natural(die);
}

static void read_die_sample(struct soc_reading *reading, unsigned type, unsigned die, int64_t time_ns,
                            const uint8_t *record)
{
    struct sampling *sampling = reading->sampling;
    if (type == SOC_QOS) {
        put_qos(reading, time_ns, die, record);
    } else if (type == SOC_SIO) {
        put_sio(reading, "die_sio", time_ns, die, die_name(die), record + DIE_SIO_RECEIVED_AT,
                record + SIO_SENT_AT);
    } else if (type == SOC_POWER && die < CORE_DIE_COUNT) {
        sample_die_frequency(sampling, time_ns, die, u16_at(record, DIE_MHZ_AT));
    } else if (type == SOC_CHIP_LINK) {
        uint64_t written = u64_at(record, DIE_PCIE_WRITTEN_AT), read = u64_at(record, DIE_PCIE_READ_AT);
        if (written != UINT64_MAX && read != UINT64_MAX) /* all ones stand for no reading */
            PUT_SAMPLE(sampling, "die_pcie", time_ns, natural(die), natural(written), natural(read));
    }
}

static void decode_soc(struct sampling *sampling)
{
    struct soc_reading reading = begin_reading(sampling);
    for (const uint8_t *record; (record = raw_record(sampling->reader));) {
        unsigned type = u16_at(record, SOC_KIND_AT) & SOC_TYPE_MASK;
        unsigned origin = u16_at(record, SOC_KIND_AT) >> SOC_ORIGIN_SHIFT;
        int64_t time_ns = sample_time(sampling, u64_at(record, SOC_TICK_AT));
        const uint8_t *values = record + SOC_VALUES_AT;
        if (type == SOC_ACCELERATOR)
            PUT_SAMPLE(sampling, "acc_pmu", time_ns, natural(u16_at(record, SOC_UNIT_AT)),
                       natural(u64_at(values, READ_BANDWIDTH_AT)),
                       natural(u64_at(values, WRITE_BANDWIDTH_AT)),
                       natural(u64_at(values, READS_OUTSTANDING_AT)),
                       natural(u64_at(values, WRITES_OUTSTANDING_AT)));
        else if (type == SOC_BANDWIDTH_LEVELS)
            PUT_SAMPLE(sampling, "stars_soc", time_ns, natural(u16_at(values, LEVELS_AT) & L2_LEVEL_MASK),
                       natural(u16_at(values, LEVELS_AT) >> MATA_LEVEL_SHIFT & MATA_LEVEL_MASK));
        else if (sampling->traits->samples_each_die)
            read_die_sample(&reading, type, origin, time_ns, record);
        else
            read_chip_sample(&reading, type, origin, time_ns, record);
    }
    free(reading.source_list);
}

static void decode_qos(struct sampling *sampling)
{
    struct soc_reading reading = begin_reading(sampling);
    int64_t time_ns;
    for (const uint8_t *record; (record = timed_record(sampling, QOS_FILE_TICK_AT, &time_ns));)
        put_qos(&reading, time_ns, NONE, record);
    free(reading.source_list);
}

/* clang-format off */
const struct sampler soc_samplers[] = {
    {.file = "stars_soc_profile.data", .record_size = SOC_SIZE, .recognize = has_device_magic,
     .clock = CLOCK_TICK, .decode = decode_soc, .needs = HAS_SOC_SAMPLES},
    {.file = "qos.data", .record_size = SOC_SIZE, .clock = CLOCK_TICK, .decode = decode_qos, .needs = HAS_QOS},
    {0},
};
/* clang-format on */
