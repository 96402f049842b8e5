/* AI Core frequency and voltage: lists of changes, which begin long before the capture. */
#include "tools/prof-decode/samplers/frequency.h"

#include <stdlib.h>

#include "tools/prof-decode/samplers/internal.h"

/* A record is a block of entries, each of which is one change. Only lpmInfoConv.data fills in the kind. */
enum { BLOCK_COUNT_AT = 0, BLOCK_KIND_AT = 4, BLOCK_ENTRIES_AT = 8, BLOCK_SIZE = 888 };
enum { ENTRY_TICK_AT = 0, ENTRY_VALUE_AT = 8, ENTRY_SIZE = 16, ENTRY_LIMIT = 55 };

enum { USUAL_MILLIVOLTS = 900 };

enum setting_kind { FREQUENCY, CORE_VOLTAGE, BUS_VOLTAGE, SETTING_KIND_COUNT };

static const char *const setting_metrics[SETTING_KIND_COUNT] = {"core_frequency", "core_voltage",
                                                                "bus_voltage"};

/* What is known of one frequency or voltage. A change that was not seen has time 0. */
struct setting {
    struct change before, latest; /* the last change before the capture's start, and the last of all */
};

struct power_history {
    struct setting settings[SETTING_KIND_COUNT];
    struct core_frequency frequency;
    bool has_die_samples;
};

static struct power_history *history_of(const struct samplers *samplers, const struct directory *device)
{
    return &samplers->power[device - samplers->files->devices.items];
}

static void add_change(struct sampling *sampling, enum setting_kind kind, struct change change)
{
    struct power_history *power = history_of(sampling->samplers, sampling->directory);
    struct setting *setting = &power->settings[kind];
    if (change.time_ns >= setting->latest.time_ns)
        setting->latest = change;
    if (change.time_ns > sampling->directory->start_ns)
        PUT_SAMPLE(sampling, setting_metrics[kind], change.time_ns, natural(change.value));
    else if (change.time_ns >= setting->before.time_ns)
        setting->before = change;
    if (kind == FREQUENCY)
        core_frequency_add(&power->frequency, change);
}

void sample_die_frequency(struct sampling *sampling, int64_t time_ns, unsigned die, unsigned mhz)
{
    history_of(sampling->samplers, sampling->directory)->has_die_samples = true;
    PUT_SAMPLE(sampling, "die_frequency", time_ns, natural(die), natural(mhz));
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
static void put_ends(struct samplers *samplers, const struct directory *device, enum setting_kind kind,
                     double usual)
{
    const struct setting *setting = &history_of(samplers, device)->settings[kind];
    PUT_SPAN(samplers, device, setting_metrics[kind], device->start_ns, 0,
             real(setting->before.time_ns ? setting->before.value : usual));
    if (device->end_ns > device->start_ns)
        PUT_SPAN(samplers, device, setting_metrics[kind], device->end_ns, 0,
                 real(setting->latest.time_ns ? setting->latest.value : usual));
}

static void finish_device(struct samplers *samplers, const struct directory *device)
{
    struct power_history *power = history_of(samplers, device);
    core_frequency_sort(&power->frequency);
    /* The rated frequency is only a stand-in, which must not be drawn beside the measured ones of the dies.
     */
    if (!power->has_die_samples || power->settings[FREQUENCY].latest.time_ns)
        put_ends(samplers, device, FREQUENCY, power->frequency.rated_mhz);
    for (enum setting_kind kind = CORE_VOLTAGE; kind < SETTING_KIND_COUNT; kind++)
        if (power->settings[kind].latest.time_ns)
            put_ends(samplers, device, kind, USUAL_MILLIVOLTS);
}

struct core_frequency *frequencies_read(struct samplers *samplers)
{
    const struct capture_files *files = samplers->files;
    struct core_frequency *frequencies = xcalloc(files->devices.count, sizeof *frequencies);
    samplers->power = xcalloc(files->devices.count, sizeof *samplers->power);
    run_samplers(samplers, power_samplers);
    run_samplers(samplers, soc_samplers);
    for (size_t i = 0; i < files->devices.count; i++) {
        const struct directory *device = &files->devices.items[i];
        samplers->power[i].frequency.rated_mhz = json_number(&device->info, "DeviceInfo[0].aic_frequency", 0);
        finish_device(samplers, device);
        frequencies[i] = samplers->power[i].frequency;
    }
    free(samplers->power);
    samplers->power = NULL;
    return frequencies;
}

void frequencies_free(const struct capture_files *files, struct core_frequency *frequencies)
{
    for (size_t i = 0; i < files->devices.count; i++)
        free(frequencies[i].changes.items);
    free(frequencies);
}
