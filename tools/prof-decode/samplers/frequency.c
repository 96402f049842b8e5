/* AI Core frequency and voltage: lists of changes, which begin long before the capture. */
#include <stdlib.h>

#include "tools/prof-decode/samplers/internal.h"

enum { BLOCK_SIZE = 888, BLOCK_HEAD_SIZE = 8, ENTRY_SIZE = 16, ENTRY_LIMIT = 55, USUAL_MILLIVOLTS = 900 };

enum level_kind { FREQUENCY, CORE_VOLTAGE, BUS_VOLTAGE, LEVEL_KIND_COUNT };

static const char *const level_metrics[LEVEL_KIND_COUNT] = {"core_frequency", "core_voltage", "bus_voltage"};

struct change {
    int64_t time_ns;
    uint32_t value;
};

struct level {
    struct change before, latest; /* the last change before the window, and the last of all; time 0 if none */
};

struct device_levels {
    double rated_mhz;
    struct level levels[LEVEL_KIND_COUNT];
    ARRAY(struct change) frequencies; /* by time */
    bool stopped;                     /* a frequency of 0 was reported, so none can be trusted */
};

static struct device_levels *levels_of(const struct decoder *decoder, const struct directory *device)
{
    return map_find(&decoder->samplers->frequencies, device->device, 0);
}

static void note_frequency(struct device_levels *levels, struct change change)
{
    levels->stopped |= change.value == 0;
    size_t count = levels->frequencies.count;
    const struct change *known = levels->frequencies.items;
    if (!count || known[count - 1].value != change.value || known[count - 1].time_ns > change.time_ns)
        *ARRAY_PUSH(levels->frequencies) = change;
}

static void note_change(struct sampling *sampling, enum level_kind kind, struct change change)
{
    struct device_levels *levels = levels_of(sampling->decoder, sampling->directory);
    struct level *level = &levels->levels[kind];
    if (change.time_ns >= level->latest.time_ns)
        level->latest = change;
    if (change.time_ns > sampling->directory->start_ns)
        PUT_SAMPLE(sampling, level_metrics[kind], change.time_ns, natural(change.value));
    else if (change.time_ns >= level->before.time_ns)
        level->before = change;
    if (kind == FREQUENCY)
        note_frequency(levels, change);
}

static void decode_blocks(struct sampling *sampling, bool has_kinds)
{
    for (const uint8_t *block; (block = raw_record(sampling->reader));) {
        uint32_t count = u32_at(block, 0), kind = has_kinds ? u32_at(block, 4) : FREQUENCY;
        if (count > ENTRY_LIMIT || kind >= LEVEL_KIND_COUNT) {
            raw_reject(sampling->reader);
            continue;
        }
        for (size_t i = 0; i < count; i++) {
            const uint8_t *entry = block + BLOCK_HEAD_SIZE + i * ENTRY_SIZE;
            note_change(sampling, kind,
                        (struct change){sample_time(sampling, u64_at(entry, 0)), u32_at(entry, 8)});
        }
    }
}

static void decode_frequencies(struct sampling *sampling)
{
    decode_blocks(sampling, false);
}

static void decode_levels(struct sampling *sampling)
{
    decode_blocks(sampling, true);
}

static const struct sampler level_samplers[] = {
    {.file = "lpmFreqConv.data",
     .record_size = BLOCK_SIZE,
     .clock = CLOCK_TICK,
     .decode = decode_frequencies},
    {.file = "lpmInfoConv.data", .record_size = BLOCK_SIZE, .clock = CLOCK_TICK, .decode = decode_levels},
    {0},
};

/* Repeats the level at both ends of the window, so that its track spans it. */
static void put_ends(struct decoder *decoder, const struct directory *device, enum level_kind kind,
                     double usual)
{
    const struct level *level = &levels_of(decoder, device)->levels[kind];
    PUT_SPAN(decoder, device, level_metrics[kind], device->start_ns, 0,
             real(level->before.time_ns ? level->before.value : usual));
    if (device->end_ns > device->start_ns)
        PUT_SPAN(decoder, device, level_metrics[kind], device->end_ns, 0,
                 real(level->latest.time_ns ? level->latest.value : usual));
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
    struct device_levels *levels = levels_of(decoder, device);
    if (levels->frequencies.count)
        qsort(levels->frequencies.items, levels->frequencies.count, sizeof(struct change), compare_changes);
    put_ends(decoder, device, FREQUENCY, levels->rated_mhz);
    for (enum level_kind kind = CORE_VOLTAGE; kind < LEVEL_KIND_COUNT; kind++)
        if (levels->levels[kind].latest.time_ns)
            put_ends(decoder, device, kind, USUAL_MILLIVOLTS);
}

void levels_read(struct decoder *decoder)
{
    decoder->samplers->frequencies = MAP_OF(struct device_levels);
    for (size_t i = 0; i < decoder->devices.count; i++) {
        const struct directory *device = &decoder->devices.items[i];
        struct device_levels *levels = map_insert(&decoder->samplers->frequencies, device->device, 0, NULL);
        levels->rated_mhz = json_number(&device->info, "DeviceInfo[0].aic_frequency", 0);
    }
    run_samplers(decoder, level_samplers);
    for (size_t i = 0; i < decoder->devices.count; i++)
        finish_device(decoder, &decoder->devices.items[i]);
}

double frequency_at(const struct decoder *decoder, const struct directory *device, int64_t time_ns)
{
    const struct device_levels *levels = levels_of(decoder, device);
    size_t low = 0, high = levels->stopped ? 0 : levels->frequencies.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (levels->frequencies.items[middle].time_ns <= time_ns)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? levels->frequencies.items[low - 1].value : levels->rated_mhz;
}

void levels_free(struct samplers *samplers)
{
    for (size_t i = 0; i < samplers->frequencies.count; i++) {
        struct device_levels *levels = map_value_at(&samplers->frequencies, i);
        free(levels->frequencies.items);
    }
    map_free(&samplers->frequencies);
}
