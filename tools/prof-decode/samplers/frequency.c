/* AI Core frequency and voltage: lists of changes, which begin long before the capture. */
#include <stdlib.h>

#include "tools/prof-decode/samplers/internal.h"

/* A record is a block of entries, each of which is one change. Only lpmInfoConv.data fills in the kind. */
enum { BLOCK_COUNT_AT = 0, BLOCK_KIND_AT = 4, BLOCK_ENTRIES_AT = 8, BLOCK_SIZE = 888 };
enum { ENTRY_TICK_AT = 0, ENTRY_VALUE_AT = 8, ENTRY_SIZE = 16, ENTRY_LIMIT = 55 };

enum { USUAL_MILLIVOLTS = 900 };

enum setting_kind { FREQUENCY, CORE_VOLTAGE, BUS_VOLTAGE, SETTING_KIND_COUNT };

static const char *const setting_metrics[SETTING_KIND_COUNT] = {"core_frequency", "core_voltage",
                                                                "bus_voltage"};

struct change {
    int64_t time_ns;
    uint32_t value;
};

/* What is known of one frequency or voltage. A change that was not seen has time 0. */
struct setting {
    struct change before, latest; /* the last change before the capture's start, and the last of all */
};

struct power_history {
    double rated_mhz;
    struct setting settings[SETTING_KIND_COUNT];
    ARRAY(struct change) frequencies; /* by time */
    bool stopped;                     /* a frequency of 0 was reported, so none can be trusted */
};

static struct power_history *history_of(const struct decoder *decoder, const struct directory *device)
{
    return map_find(&decoder->samplers->frequencies, device->device, 0);
}

static void add_frequency(struct power_history *power, struct change change)
{
    power->stopped |= change.value == 0;
    size_t count = power->frequencies.count;
    const struct change *known = power->frequencies.items;
    if (!count || known[count - 1].value != change.value || known[count - 1].time_ns > change.time_ns)
        *ARRAY_PUSH(power->frequencies) = change;
}

static void add_change(struct sampling *sampling, enum setting_kind kind, struct change change)
{
    struct power_history *power = history_of(sampling->decoder, sampling->directory);
    struct setting *setting = &power->settings[kind];
    if (change.time_ns >= setting->latest.time_ns)
        setting->latest = change;
    if (change.time_ns > sampling->directory->start_ns)
        PUT_SAMPLE(sampling, setting_metrics[kind], change.time_ns, natural(change.value));
    else if (change.time_ns >= setting->before.time_ns)
        setting->before = change;
    if (kind == FREQUENCY)
        add_frequency(power, change);
}

static void decode_blocks(struct sampling *sampling, bool has_kinds)
{
    for (const uint8_t *block; (block = raw_record(sampling->reader));) {
        uint32_t count = u32_at(block, BLOCK_COUNT_AT),
                 kind = has_kinds ? u32_at(block, BLOCK_KIND_AT) : FREQUENCY;
        if (count > ENTRY_LIMIT || kind >= SETTING_KIND_COUNT) {
            raw_reject(sampling->reader);
            continue;
        }
        for (size_t i = 0; i < count; i++) {
            const uint8_t *entry = block + BLOCK_ENTRIES_AT + i * ENTRY_SIZE;
            add_change(sampling, kind,
                       (struct change){sample_time(sampling, u64_at(entry, ENTRY_TICK_AT)),
                                       u32_at(entry, ENTRY_VALUE_AT)});
        }
    }
}

static void decode_frequencies(struct sampling *sampling)
{
    decode_blocks(sampling, false);
}

static void decode_settings(struct sampling *sampling)
{
    decode_blocks(sampling, true);
}

static const struct sampler power_samplers[] = {
    {.file = "lpmFreqConv.data",
     .record_size = BLOCK_SIZE,
     .clock = CLOCK_TICK,
     .decode = decode_frequencies},
    {.file = "lpmInfoConv.data", .record_size = BLOCK_SIZE, .clock = CLOCK_TICK, .decode = decode_settings},
    {0},
};

/* Emits the value in force at the capture's start and at its end, so that the track spans the capture. */
static void put_ends(struct decoder *decoder, const struct directory *device, enum setting_kind kind,
                     double usual)
{
    const struct setting *setting = &history_of(decoder, device)->settings[kind];
    PUT_SPAN(decoder, device, setting_metrics[kind], device->start_ns, 0,
             real(setting->before.time_ns ? setting->before.value : usual));
    if (device->end_ns > device->start_ns)
        PUT_SPAN(decoder, device, setting_metrics[kind], device->end_ns, 0,
                 real(setting->latest.time_ns ? setting->latest.value : usual));
}

static int compare_changes(const void *a, const void *b)
{
    const struct change *left = a, *right = b;
    if (left->time_ns != right->time_ns)
        return left->time_ns < right->time_ns ? -1 : 1;
    return (left->value > right->value) - (left->value < right->value);
}

static void finish_device(struct decoder *decoder, const struct directory *device)
{
    struct power_history *power = history_of(decoder, device);
    if (power->frequencies.count)
        qsort(power->frequencies.items, power->frequencies.count, sizeof(struct change), compare_changes);
    put_ends(decoder, device, FREQUENCY, power->rated_mhz);
    for (enum setting_kind kind = CORE_VOLTAGE; kind < SETTING_KIND_COUNT; kind++)
        if (power->settings[kind].latest.time_ns)
            put_ends(decoder, device, kind, USUAL_MILLIVOLTS);
}

void power_history_read(struct decoder *decoder)
{
    decoder->samplers->frequencies = MAP_OF(struct power_history);
    for (size_t i = 0; i < decoder->devices.count; i++) {
        const struct directory *device = &decoder->devices.items[i];
        struct power_history *power = map_insert(&decoder->samplers->frequencies, device->device, 0, NULL);
        power->rated_mhz = json_number(&device->info, "DeviceInfo[0].aic_frequency", 0);
    }
    run_samplers(decoder, power_samplers);
    for (size_t i = 0; i < decoder->devices.count; i++)
        finish_device(decoder, &decoder->devices.items[i]);
}

double frequency_at(const struct decoder *decoder, const struct directory *device, int64_t time_ns)
{
    const struct power_history *power = history_of(decoder, device);
    size_t low = 0, high = power->stopped ? 0 : power->frequencies.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (power->frequencies.items[middle].time_ns <= time_ns)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? power->frequencies.items[low - 1].value : power->rated_mhz;
}

void power_history_free(struct samplers *samplers)
{
    for (size_t i = 0; i < samplers->frequencies.count; i++) {
        struct power_history *power = map_value_at(&samplers->frequencies, i);
        free(power->frequencies.items);
    }
    map_free(&samplers->frequencies);
}
