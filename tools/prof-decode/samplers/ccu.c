/*
 * The collective communication unit (CCU). It runs missions, each of which is a loop that moves data or a
 * wait for other ranks. Three joins complete a mission: its task gives the stream, the host's description of
 * its instruction gives the details, and the channels' delays before the end of a wait give the channel
 * that was slowest.
 */
#include <stdlib.h>

#include "common/stream/hccl_names.h"
#include "tools/prof-decode/samplers/ccu.h"
#include "tools/prof-decode/samplers/internal.h"

enum { RANK_COUNT = 16, CHANNEL_COUNT = 128, DELAY_UNIT_TICKS = 4, PROBE_BYTES = 4096, NO_REDUCTION = 255 };

/* A record of ccuN.instr is either a wait or a loop; the fields of the other kind are zero. */
enum {
    WAIT_DELAYS_AT = 0, /* a u16 for each rank, from the last rank to the first */
    WAIT_START_AT = 32,
    WAIT_INSTRUCTION_AT = 40,
    LOOP_END_AT = 42,
    LOOP_START_AT = 50,
    LOOP_INSTRUCTION_AT = 58,
    MISSION_TASK_AT = 60,
    MISSION_SIZE = 64
};

struct ccu {
    struct task_lookup *missions;
    struct sorter *by_instruction; /* each description, then the missions that it describes */
    struct sorter *by_time;        /* each device's delays and the ends of its waits */
};

/* What the host says about a loop or a wait. */
struct description {
    bool known;
    uint8_t die;
    uint8_t reduction, input_type, output_type; /* loops only */
    uint64_t bytes;                             /* loops only */
    uint32_t mask;                              /* waits only */
    uint16_t channels[RANK_COUNT];              /* waits only */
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
    struct mission mission; /* its device is NULL if the item is a description */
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

static struct instruction_item *add_instruction(struct ccu *ccu, uint32_t stream, uint32_t task,
                                                uint16_t instruction, bool is_wait, bool is_mission)
{
    struct sort_key key = {(uint64_t)stream << 32 | task,
                           (uint64_t)instruction << 2 | (uint64_t)is_wait << 1 | is_mission};
    struct instruction_item *item = sorter_add(ccu->by_instruction, key.major, key.minor, sizeof *item);
    *item = (struct instruction_item){.key = key};
    return item;
}

static void put_mission(void *context, const struct task *task, const void *payload)
{
    struct samplers *samplers = context;
    struct mission mission = *(const struct mission *)payload;
    mission.address.stream = stream_of(samplers, mission.address, task);
    const struct directory *device = mission.device;
    struct value stream = natural(mission.address.stream), id = natural(mission.address.task);
    int64_t start_ns = tick_time(device, mission.start_tick);
    if (!mission.is_wait)
        PUT_SPAN(samplers, device, "ccu_mission", start_ns, tick_time(device, mission.end_tick), stream, id,
                 natural(mission.instruction), ABSENT, ABSENT);
    for (unsigned rank = RANK_COUNT; mission.is_wait && rank--;)
        PUT_SPAN(samplers, device, "ccu_mission", start_ns,
                 tick_time(device, mission.start_tick + (uint64_t)mission.delays[rank] * DELAY_UNIT_TICKS),
                 stream, id, ABSENT, natural(mission.instruction), natural(rank));
    add_instruction(samplers->ccu, mission.address.stream, mission.address.task, mission.instruction,
                    mission.is_wait, true)
        ->mission = mission;
}

static struct ccu *ccu_of(struct samplers *samplers)
{
    struct ccu **ccu = &samplers->ccu;
    if (!*ccu) {
        *ccu = xmalloc(sizeof **ccu);
        **ccu = (struct ccu){
            task_lookup_new(&samplers->lookups, LOOKUP_LAUNCH, sizeof(struct mission), put_mission),
            sorter_new(sizeof(struct instruction_item)), sorter_new(0)};
    }
    return *ccu;
}

static void read_wait(const uint8_t *record, struct mission *wait)
{
    wait->is_wait = true;
    wait->start_tick = u64_at(record, WAIT_START_AT);
    wait->instruction = u16_at(record, WAIT_INSTRUCTION_AT);
    wait->slowest_rank = RANK_COUNT - 1;
    for (unsigned rank = RANK_COUNT; rank--;) {
        wait->delays[rank] = u16_at(record, WAIT_DELAYS_AT + (RANK_COUNT - 1 - rank) * sizeof(uint16_t));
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
            .address = {.device = sampling->directory->device, .task = u32_at(record, MISSION_TASK_AT)},
            .end_tick = u64_at(record, LOOP_END_AT),
            .start_tick = u64_at(record, LOOP_START_AT),
            .instruction = u16_at(record, LOOP_INSTRUCTION_AT),
        };
        if (u64_at(record, WAIT_START_AT))
            read_wait(record, &mission);
        if (mission.start_tick)
            task_lookup_add(ccu_of(sampling->samplers)->missions, mission.address, 0, &mission);
        else
            raw_reject(sampling->reader);
    }
}

/* A record of ccuN.stat has an entry for each channel, with tick 0 if it is unused. Delays are in ticks. */
enum {
    CHANNEL_TICK_AT = 0,
    CHANNEL_MEAN_AT = 8,
    CHANNEL_LEAST_AT = 12,
    CHANNEL_GREATEST_AT = 16,
    CHANNEL_SIZE = 20,
    CHANNEL_TABLE_SIZE = 2816
};

/* The entries fill ten large blocks, and then two small ones. */
static size_t channel_offset(size_t channel)
{
    enum { LARGE_SIZE = 256, PER_LARGE = 12, IN_LARGE_BLOCKS = 120 };
    enum { SMALL_BLOCKS_AT = 2560, SMALL_SIZE = 128, PER_SMALL = 4, SMALL_ENTRIES_AT = 24 };
    if (channel < IN_LARGE_BLOCKS)
        return channel / PER_LARGE * LARGE_SIZE + channel % PER_LARGE * CHANNEL_SIZE;
    return SMALL_BLOCKS_AT + (channel - IN_LARGE_BLOCKS) / PER_SMALL * SMALL_SIZE + SMALL_ENTRIES_AT +
           channel % PER_SMALL * CHANNEL_SIZE;
}

/* Returns the MB/s at which a probe of the channel would travel with this delay. */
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
            if (!u64_at(entry, CHANNEL_TICK_AT))
                continue;
            int64_t time_ns = sample_time(sampling, u64_at(entry, CHANNEL_TICK_AT));
            PUT_SAMPLE(sampling, "ccu_channel", time_ns, natural(channel),
                       probe_rate(device, u32_at(entry, CHANNEL_LEAST_AT)),
                       probe_rate(device, u32_at(entry, CHANNEL_GREATEST_AT)),
                       probe_rate(device, u32_at(entry, CHANNEL_MEAN_AT)));
            /* A delay counts only for waits that end after it. */
            struct delay_item *item = sorter_add(ccu_of(sampling->samplers)->by_time, device->device,
                                                 (uint64_t)time_ns + 1, sizeof *item);
            *item = (struct delay_item){
                .key = item->key, .channel = channel, .ticks = u32_at(entry, CHANNEL_MEAN_AT)};
        }
    }
}

/* The host's ccu_group_info (loops) and ccu_wait_signal_info (waits) share the fields that start with CCU. */
enum {
    CCU_STREAM_AT = 58,
    CCU_TASK_AT = 60,
    CCU_DIE_AT = 64,
    CCU_INSTRUCTION_AT = 66,
    LOOP_REDUCTION_AT = 69,
    LOOP_INPUT_TYPE_AT = 70,
    LOOP_OUTPUT_TYPE_AT = 71,
    LOOP_BYTES_AT = 72,
    WAIT_MASK_AT = 76,
    CCU_CHANNELS_AT = 80
};

static void decode_descriptions(struct sampling *sampling, bool is_wait)
{
    for (const uint8_t *record; (record = raw_record(sampling->reader));) {
        struct description description = {
            .known = true,
            .die = record[CCU_DIE_AT],
            .reduction = record[LOOP_REDUCTION_AT],
            .input_type = record[LOOP_INPUT_TYPE_AT],
            .output_type = record[LOOP_OUTPUT_TYPE_AT],
            .bytes = u64_at(record, LOOP_BYTES_AT),
            .mask = u32_at(record, WAIT_MASK_AT),
        };
        memcpy(description.channels, record + CCU_CHANNELS_AT, sizeof description.channels);
        add_instruction(ccu_of(sampling->samplers), u16_at(record, CCU_STREAM_AT),
                        u32_at(record, CCU_TASK_AT), u16_at(record, CCU_INSTRUCTION_AT), is_wait, false)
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
    {.file = "ccu0.instr", .record_size = MISSION_SIZE, .clock = CLOCK_TICK, .decode = decode_missions,
     .needs = HAS_CCU},
    {.file = "ccu1.instr", .record_size = MISSION_SIZE, .clock = CLOCK_TICK, .decode = decode_missions,
     .needs = HAS_CCU},
    {.file = "ccu0.stat", .record_size = CHANNEL_TABLE_SIZE, .clock = CLOCK_TICK, .decode = decode_channels,
     .needs = HAS_CCU},
    {.file = "ccu1.stat", .record_size = CHANNEL_TABLE_SIZE, .clock = CLOCK_TICK, .decode = decode_channels,
     .needs = HAS_CCU},
    {.file = "additional.ccu_group_info", .place = HOST_RECORDS, .decode = decode_loop_descriptions,
     .needs = HAS_CCU},
    {.file = "additional.ccu_wait_signal_info", .place = HOST_RECORDS, .decode = decode_wait_descriptions,
     .needs = HAS_CCU},
    {0},
};
/* clang-format on */

static void put_loop(struct samplers *samplers, const struct mission *loop, const struct description *about)
{
    int64_t start_ns = tick_time(loop->device, loop->start_tick),
            end_ns = tick_time(loop->device, loop->end_tick);
    bool reduces = about->known && about->reduction != NO_REDUCTION;
    PUT_SPAN(samplers, loop->device, "ccu_loop", start_ns, end_ns, natural(loop->address.stream),
             natural(loop->address.task), natural(loop->instruction),
             present_if(about->known, natural(about->die)), present_if(about->known, natural(about->bytes)),
             present_if(about->known && end_ns > start_ns,
                        real(per_second((double)about->bytes, end_ns - start_ns))),
             present_if(reduces, enum_name(samplers, hccl_reduce_ops, about->reduction)),
             present_if(reduces, enum_name(samplers, hccl_data_types, about->input_type)),
             present_if(reduces, enum_name(samplers, hccl_data_types, about->output_type)));
}

static void put_wait(struct samplers *samplers, const struct mission *wait, const struct description *about,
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
    PUT_SPAN(samplers, wait->device, "ccu_wait", tick_time(wait->device, wait->start_tick),
             tick_time(wait->device, wait->end_tick), natural(wait->address.stream),
             natural(wait->address.task), natural(wait->instruction), natural(wait->slowest_rank),
             present_if(about->known, natural(about->die)), present_if(about->known, natural(about->mask)),
             present_if(delay, natural(slowest)), present_if(delay, natural(delay)));
}

static void join_descriptions(struct samplers *samplers, struct ccu *ccu)
{
    struct sort_key described = {0};
    struct description description = {0};
    for (const struct instruction_item *item; (item = sorter_next(ccu->by_instruction));) {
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
            put_loop(samplers, mission, &description);
        }
    }
}

static void join_delays(struct samplers *samplers, struct ccu *ccu)
{
    uint64_t device = NONE;
    uint32_t longest_delays[CHANNEL_COUNT] = {0};
    for (const struct delay_item *item; (item = sorter_next(ccu->by_time));) {
        if (item->key.major != device)
            memset(longest_delays, 0, sizeof longest_delays);
        device = item->key.major;
        if (item->is_wait) {
            const struct wait_item *wait = (const struct wait_item *)item;
            put_wait(samplers, &wait->mission, &wait->description, longest_delays);
        } else {
            longest_delays[item->channel] = MAX(longest_delays[item->channel], item->ticks);
        }
    }
}

void ccu_finish(struct samplers *samplers)
{
    struct ccu *ccu = samplers->ccu;
    if (!ccu)
        return;
    join_descriptions(samplers, ccu);
    join_delays(samplers, ccu);
    sorter_free(ccu->by_instruction);
    sorter_free(ccu->by_time);
    free(ccu);
}
