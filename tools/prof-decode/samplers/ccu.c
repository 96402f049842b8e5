/*
 * The collective communication unit. A mission first learns its stream from its task, then meets the host's
 * description of its instruction, and a wait at last meets the channels' delays up to its end.
 */
#include <stdlib.h>

#include "common/stream/hccl_names.h"
#include "tools/prof-decode/samplers/internal.h"

enum { RANK_COUNT = 16, CHANNEL_COUNT = 128, DELAY_UNIT_TICKS = 4, PROBE_BYTES = 4096, NO_REDUCTION = 255 };

struct ccu {
    struct task_lookup *missions;
    struct sorter *by_instruction; /* each description, then the missions that it describes */
    struct sorter *by_time;        /* each device's delays and the ends of its waits */
};

/* What the host says about a loop or a wait. */
struct description {
    bool known;
    uint8_t die;
    uint8_t reduction, input_type, output_type; /* a loop's */
    uint64_t bytes;                             /* a loop's */
    uint32_t mask;                              /* a wait's */
    uint16_t channels[RANK_COUNT];              /* a wait's */
};

struct mission {
    const struct directory *device;
    struct task_address address;
    bool is_wait;
    uint16_t instruction;
    uint64_t start_tick, end_tick; /* a wait ends with its slowest rank */
    unsigned slowest_rank;
    uint16_t delays[RANK_COUNT]; /* by rank */
};

struct instruction_item {
    struct sort_key key;
    struct description description;
    struct mission mission; /* without a device in a description */
};

struct delay_item {
    struct sort_key key;
    bool is_wait;
    uint16_t channel;
    uint32_t ticks;
};

struct wait_item {
    struct delay_item head;
    struct description description;
    struct mission mission;
};

static int64_t tick_time(const struct directory *device, uint64_t tick)
{
    return clock_time(&device->clocks[CLOCK_TICK], tick);
}

static struct instruction_item *add_instruction(struct ccu *ccu, uint32_t stream, uint32_t task,
                                                uint16_t instruction, bool is_wait, bool is_mission)
{
    struct sort_key key = {(uint64_t)stream << 32 | task,
                           (uint64_t)instruction << 2 | (uint64_t)is_wait << 1 | is_mission};
    struct instruction_item *item = sorter_add(ccu->by_instruction, key.major, key.minor, sizeof *item);
    *item = (struct instruction_item){.key = key};
    return item;
}

static void put_mission(struct decoder *decoder, const struct task *task, const void *payload)
{
    struct mission mission = *(const struct mission *)payload;
    mission.address.stream = stream_of(decoder, mission.address, task);
    const struct directory *device = mission.device;
    struct value stream = natural(mission.address.stream), id = natural(mission.address.task);
    int64_t start_ns = tick_time(device, mission.start_tick);
    if (!mission.is_wait)
        PUT_SPAN(decoder, device, "ccu_mission", start_ns, tick_time(device, mission.end_tick), stream, id,
                 natural(mission.instruction), ABSENT, ABSENT);
    for (unsigned rank = RANK_COUNT; mission.is_wait && rank--;)
        PUT_SPAN(decoder, device, "ccu_mission", start_ns,
                 tick_time(device, mission.start_tick + (uint64_t)mission.delays[rank] * DELAY_UNIT_TICKS),
                 stream, id, ABSENT, natural(mission.instruction), natural(rank));
    add_instruction(decoder->samplers->ccu, mission.address.stream, mission.address.task, mission.instruction,
                    mission.is_wait, true)
        ->mission = mission;
}

static struct ccu *ccu_of(struct decoder *decoder)
{
    struct ccu **ccu = &decoder->samplers->ccu;
    if (!*ccu) {
        *ccu = xmalloc(sizeof **ccu);
        **ccu = (struct ccu){task_lookup_new(decoder, LOOKUP_LAUNCH, sizeof(struct mission), put_mission),
                             sorter_new(sizeof(struct instruction_item)), sorter_new(0)};
    }
    return *ccu;
}

static void read_wait(const uint8_t *record, struct mission *wait)
{
    wait->is_wait = true;
    wait->start_tick = u64_at(record, 32);
    wait->instruction = u16_at(record, 40);
    wait->slowest_rank = RANK_COUNT - 1;
    for (unsigned rank = RANK_COUNT; rank--; record += sizeof(uint16_t)) {
        wait->delays[rank] = u16_at(record, 0);
        if (wait->delays[rank] > wait->delays[wait->slowest_rank])
            wait->slowest_rank = rank;
    }
    wait->end_tick = wait->start_tick + (uint64_t)wait->delays[wait->slowest_rank] * DELAY_UNIT_TICKS;
}

static void decode_missions(struct sampling *sampling)
{
    for (const uint8_t *record; (record = raw_record(sampling->reader));) {
        struct mission mission = {
            .device = sampling->directory,
            .address = {.device = sampling->directory->device, .task = u32_at(record, 60)},
            .end_tick = u64_at(record, 42),
            .start_tick = u64_at(record, 50),
            .instruction = u16_at(record, 58),
        };
        if (u64_at(record, 32))
            read_wait(record, &mission);
        if (mission.start_tick)
            task_lookup_add(ccu_of(sampling->decoder)->missions, mission.address, 0, &mission);
        else
            raw_reject(sampling->reader);
    }
}

static size_t channel_offset(size_t channel)
{
    enum { ENTRY_SIZE = 20, IN_LARGE_BLOCKS = 120 };
    if (channel < IN_LARGE_BLOCKS)
        return channel / 12 * 256 + channel % 12 * ENTRY_SIZE;
    return 2560 + (channel - IN_LARGE_BLOCKS) / 4 * 128 + 24 + channel % 4 * ENTRY_SIZE;
}

static struct value probe_rate(const struct directory *device, uint32_t delay_ticks)
{
    return real(delay_ticks ? PROBE_BYTES * device->tick_mhz * 1e6 / delay_ticks / (1 << 20) : 0);
}

static void decode_channels(struct sampling *sampling)
{
    const struct directory *device = sampling->directory;
    for (const uint8_t *record; (record = raw_record(sampling->reader));) {
        for (uint16_t channel = 0; channel < (uint16_t)CHANNEL_COUNT; channel++) {
            const uint8_t *entry = record + channel_offset(channel);
            if (!u64_at(entry, 0))
                continue;
            int64_t time_ns = sample_time(sampling, u64_at(entry, 0));
            PUT_SAMPLE(sampling, "ccu_channel", time_ns, natural(channel),
                       probe_rate(device, u32_at(entry, 12)), probe_rate(device, u32_at(entry, 16)),
                       probe_rate(device, u32_at(entry, 8)));
            /* A delay counts only for waits that end after it. */
            struct delay_item *item = sorter_add(ccu_of(sampling->decoder)->by_time, device->device,
                                                 (uint64_t)time_ns + 1, sizeof *item);
            *item = (struct delay_item){.key = item->key, .channel = channel, .ticks = u32_at(entry, 8)};
        }
    }
}

static void decode_descriptions(struct sampling *sampling, bool is_wait)
{
    for (const uint8_t *record; (record = raw_record(sampling->reader));) {
        struct description description = {
            .known = true,
            .die = record[64],
            .reduction = record[69],
            .input_type = record[70],
            .output_type = record[71],
            .bytes = u64_at(record, 72),
            .mask = u32_at(record, 76),
        };
        memcpy(description.channels, record + 80, sizeof description.channels);
        add_instruction(ccu_of(sampling->decoder), u16_at(record, 58), u32_at(record, 60), u16_at(record, 66),
                        is_wait, false)
            ->description = description;
    }
}

static void decode_loop_descriptions(struct sampling *sampling)
{
    decode_descriptions(sampling, false);
}

static void decode_wait_descriptions(struct sampling *sampling)
{
    decode_descriptions(sampling, true);
}

/* clang-format off */
const struct sampler ccu_samplers[] = {
    {.file = "ccu0.instr", .record_size = 64, .clock = CLOCK_TICK, .decode = decode_missions, .needs = HAS_CCU},
    {.file = "ccu1.instr", .record_size = 64, .clock = CLOCK_TICK, .decode = decode_missions, .needs = HAS_CCU},
    {.file = "ccu0.stat", .record_size = 2816, .clock = CLOCK_TICK, .decode = decode_channels, .needs = HAS_CCU},
    {.file = "ccu1.stat", .record_size = 2816, .clock = CLOCK_TICK, .decode = decode_channels, .needs = HAS_CCU},
    {.file = "additional.ccu_group_info", .place = HOST_RECORDS, .decode = decode_loop_descriptions,
     .needs = HAS_CCU},
    {.file = "additional.ccu_wait_signal_info", .place = HOST_RECORDS, .decode = decode_wait_descriptions,
     .needs = HAS_CCU},
    {0},
};
/* clang-format on */

static struct value present_if(bool condition, struct value value)
{
    return condition ? value : ABSENT;
}

/* A number without a name is spelled in decimal. */
static struct value enum_name(struct decoder *decoder, const struct hccl_name *names, uint8_t number)
{
    const char *name = hccl_name_of(names, number);
    return string(name ? name : text_format(&decoder->samplers->scratch, "%u", number)->bytes);
}

static void put_loop(struct decoder *decoder, const struct mission *loop, const struct description *about)
{
    static const struct hccl_name reductions[] = {{0, "SUM"}, {1, "MUL"}, {2, "MAX"}, {3, "MIN"}, {0, NULL}};
    int64_t start_ns = tick_time(loop->device, loop->start_tick),
            end_ns = tick_time(loop->device, loop->end_tick);
    bool reduces = about->known && about->reduction != NO_REDUCTION;
    PUT_SPAN(decoder, loop->device, "ccu_loop", start_ns, end_ns, natural(loop->address.stream),
             natural(loop->address.task), natural(loop->instruction),
             present_if(about->known, natural(about->die)), present_if(about->known, natural(about->bytes)),
             present_if(about->known && end_ns > start_ns,
                        real(per_second((double)about->bytes, end_ns - start_ns))),
             present_if(reduces, enum_name(decoder, reductions, about->reduction)),
             present_if(reduces, enum_name(decoder, hccl_data_types, about->input_type)),
             present_if(reduces, enum_name(decoder, hccl_data_types, about->output_type)));
}

static void put_wait(struct decoder *decoder, const struct mission *wait, const struct description *about,
                     const uint32_t *longest_delays)
{
    uint16_t slowest = 0;
    uint32_t delay = 0;
    for (size_t i = 0; about->known && i < RANK_COUNT; i++) {
        uint16_t channel = about->channels[i];
        if (channel < CHANNEL_COUNT && longest_delays[channel] > delay) {
            slowest = channel;
            delay = longest_delays[channel];
        }
    }
    PUT_SPAN(decoder, wait->device, "ccu_wait", tick_time(wait->device, wait->start_tick),
             tick_time(wait->device, wait->end_tick), natural(wait->address.stream),
             natural(wait->address.task), natural(wait->instruction), natural(wait->slowest_rank),
             present_if(about->known, natural(about->die)), present_if(about->known, natural(about->mask)),
             present_if(delay, natural(slowest)), present_if(delay, natural(delay)));
}

static void meet_descriptions(struct decoder *decoder, struct ccu *ccu)
{
    struct sort_key described = {0};
    struct description description = {0};
    for (const struct instruction_item *item; (item = sorter_peek(ccu->by_instruction));
         sorter_drop(ccu->by_instruction)) {
        const struct mission *mission = &item->mission;
        if (item->key.major != described.major || item->key.minor >> 1 != described.minor >> 1 ||
            !description.known) {
            described = item->key;
            description = item->description;
        }
        if (mission->device && mission->is_wait) {
            struct wait_item *wait =
                sorter_add(ccu->by_time, mission->device->device,
                           (uint64_t)tick_time(mission->device, mission->end_tick), sizeof *wait);
            *wait = (struct wait_item){{.key = wait->head.key, .is_wait = true}, description, *mission};
        } else if (mission->device) {
            put_loop(decoder, mission, &description);
        }
    }
}

static void meet_delays(struct decoder *decoder, struct ccu *ccu)
{
    uint64_t device = NONE;
    uint32_t longest_delays[CHANNEL_COUNT] = {0};
    for (const struct delay_item *item; (item = sorter_peek(ccu->by_time)); sorter_drop(ccu->by_time)) {
        if (item->key.major != device)
            memset(longest_delays, 0, sizeof longest_delays);
        device = item->key.major;
        if (item->is_wait) {
            const struct wait_item *wait = (const struct wait_item *)item;
            put_wait(decoder, &wait->mission, &wait->description, longest_delays);
        } else {
            longest_delays[item->channel] = MAX(longest_delays[item->channel], item->ticks);
        }
    }
}

void ccu_finish(struct decoder *decoder)
{
    struct ccu *ccu = decoder->samplers->ccu;
    if (!ccu)
        return;
    meet_descriptions(decoder, ccu);
    meet_delays(decoder, ccu);
    sorter_free(ccu->by_instruction);
    sorter_free(ccu->by_time);
    free(ccu);
}
