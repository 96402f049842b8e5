/* PCIe, HCCS and the device's network port. */
#include "common/metrics/metrics.h"
#include "tools/prof-decode/samplers/text_lines.h"

/* A record has seven triples of u32: a minimum, a maximum and a mean. The first is that of posted sends. */
enum { PCIE_TIME_AT = 0, PCIE_TRIPLES_AT = 12, PCIE_SIZE = 96 };
enum { TRIPLE_MINIMUM_AT = 0, TRIPLE_MAXIMUM_AT = 4 };

static void decode_pcie(struct sampling *sampling)
{
    enum { NUMBER_COUNT = 7 * 3, NO_MINIMUM = 0xFFFFF };
    int64_t time_ns;
    for (const uint8_t *record; (record = timed_record(sampling, PCIE_TIME_AT, &time_ns));) {
        const uint8_t *triples = record + PCIE_TRIPLES_AT;
        bool busy = u32_at(triples, TRIPLE_MAXIMUM_AT) >= u32_at(triples, TRIPLE_MINIMUM_AT);
        struct value values[2 + NUMBER_COUNT] = {natural(busy),
                                                 natural(sampling->traits->pcie_is_cumulative)};
        for (size_t i = 0; i < NUMBER_COUNT; i++) {
            uint32_t number = u32_at(triples, sizeof(uint32_t) * i);
            values[2 + i] = natural(i % 3 == 0 && number == NO_MINIMUM ? 0 : number);
        }
        put_values(sampling->samplers, sampling->directory, "pcie", time_ns, time_ns, values,
                   COUNT_OF(values));
    }
}

static struct value hccs_rate(uint64_t from, uint64_t to, int64_t elapsed_ns)
{
    return real(round_decimals(megabytes_per_second((double)(to - from), elapsed_ns), 3));
}

static void decode_hccs(struct sampling *sampling)
{
    enum { SENT_WORD = 1, RECEIVED_WORD = 2, WORD_COUNT = 3 };
    struct hccs_totals {
        int64_t time_ns;
        uint64_t sent, received;
    } last = {0}, now;
    for (struct words words; next_stamped_words(sampling, &words, &now.time_ns);) {
        if (words.count != WORD_COUNT || !parse_u64(words.at[SENT_WORD], &now.sent) ||
            !parse_u64(words.at[RECEIVED_WORD], &now.received)) {
            raw_reject(sampling->reader);
            continue;
        }
        int64_t elapsed_ns = now.time_ns - last.time_ns;
        if (last.time_ns && elapsed_ns > 0 && now.sent >= last.sent && now.received >= last.received)
            PUT_SAMPLE(sampling, "hccs", now.time_ns, hccs_rate(last.sent, now.sent, elapsed_ns),
                       hccs_rate(last.received, now.received, elapsed_ns));
        last = now;
    }
}

static void decode_port(struct sampling *sampling)
{
    enum { NUMBER_COUNT = 13 }; /* the id of the port's function follows them, except in old files */
    int64_t time_ns;
    for (struct words words; next_stamped_words(sampling, &words, &time_ns);) {
        struct value values[NUMBER_COUNT + 1] = {[NUMBER_COUNT] = natural(0)};
        if (parse_values(words.at + 1, words.count > NUMBER_COUNT + 1 ? NUMBER_COUNT + 1 : NUMBER_COUNT,
                         values))
            put_values(sampling->samplers, sampling->directory, sampling->detail, time_ns, time_ns, values,
                       COUNT_OF(values));
        else
            raw_reject(sampling->reader);
    }
}

static void decode_netdev(struct sampling *sampling)
{
    enum { FIELD_COUNT = 16 }; /* the time, then running totals */
    if (sampling->samplers->files->has_host)
        sampling->clock = &sampling->samplers->files->host->clocks[CLOCK_HOST];
    uint64_t last[FIELD_COUNT] = {0}, now[FIELD_COUNT];
    for (struct words words; next_words(sampling, &words);) {
        if (words.count != FIELD_COUNT || !parse_u64s(words.at, FIELD_COUNT, now)) {
            raw_reject(sampling->reader);
            continue;
        }
        struct value increases[FIELD_COUNT];
        for (size_t i = 0; i < FIELD_COUNT; i++)
            increases[i] = natural(increase(last[i], now[i]));
        int64_t time_ns = sample_time(sampling, now[0]);
        if (last[0])
            put_values(sampling->samplers, sampling->directory, "netdev_stats", time_ns, time_ns, increases,
                       FIELD_COUNT);
        memcpy(last, now, sizeof last);
    }
}

/* A record of ub.data has one port's rates. The port's totals follow them, and are in no output. */
enum { UB_PORT_AT = 4, UB_TIME_AT = 8, UB_RECEIVED_AT = 16, UB_SENT_AT = 24, UB_SIZE = 128 };

static void decode_ub(struct sampling *sampling)
{
    int64_t time_ns;
    for (const uint8_t *record; (record = timed_record(sampling, UB_TIME_AT, &time_ns));)
        PUT_SAMPLE(sampling, "ub", time_ns, natural(u16_at(record, UB_PORT_AT)),
                   natural(u64_at(record, UB_RECEIVED_AT)), natural(u64_at(record, UB_SENT_AT)));
}

const struct sampler link_samplers[] = {
    {.file = "ub.data", .record_size = UB_SIZE, .clock = CLOCK_SINCE_SYNC, .decode = decode_ub},
    {.file = "pcie.data", .record_size = PCIE_SIZE, .clock = CLOCK_DEVICE, .decode = decode_pcie},
    {.file = "hccs.data", .clock = CLOCK_DEVICE, .decode = decode_hccs},
    {.file = "nic.data", .clock = CLOCK_DEVICE, .decode = decode_port, .detail = "nic"},
    {.file = "roce.data", .clock = CLOCK_DEVICE, .decode = decode_port, .detail = "roce"},
    {.file = "netdev_stats.data", .clock = CLOCK_HOST, .decode = decode_netdev},
    {0},
};
