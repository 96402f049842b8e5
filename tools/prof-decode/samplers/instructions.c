/*
 * What --instr-profiling records of single AI Cores: on platform 5 their pipes and bus interface (BIU) at a
 * fixed period, and on platforms 15 and 16 each moment at which a pipe turns busy or idle.
 */
#include <stdlib.h>

#include "tools/prof-decode/samplers/internal.h"

/* A group is a cube core and its two vector cores. Each core has a file, whose name says which it is. */
enum core_place { CUBE, FIRST_VECTOR, SECOND_VECTOR, CORES_IN_GROUP };

static const char *const core_types[CORES_IN_GROUP] = {"aic", "aiv0", "aiv1"};

struct group_core {
    uint64_t group;
    enum core_place place;
};

static struct group_core core_of(const struct raw_file *file)
{
    struct group_core core = {strtoull(strpbrk(file->stem, "0123456789"), NULL, 10), CUBE};
    while (core.place < SECOND_VECTOR && strcmp(strrchr(file->stem, '_') + 1, core_types[core.place]) != 0)
        core.place++;
    return core;
}

/* Both kinds of file count core cycles, which are no times without the frequency. */
static bool knows_frequency(const struct sampling *sampling)
{
    bool is_known = is_clock_rate(sampling->directory->core_mhz);
    if (!is_known)
        raw_damage(sampling->file, "left out, because info.json has no usable aic_frequency");
    return is_known;
}

/* Returns a field of at most 32 bits. It reads the eight bytes from the field's first on. */
static uint64_t bits_at(const uint8_t *block, unsigned first_bit, unsigned width)
{
    return u64_at(block, first_bit / 8) >> first_bit % 8 & ((UINT64_C(1) << width) - 1);
}

/*
 * A vector core's record has a block of pipe counters after its head. A cube core's also has a block about
 * the bus, and the two alternate in pieces, beginning with the bus.
 */
enum { MONITOR_BLOCKS_AT = 32, MONITOR_BLOCK_SIZE = 32, MONITOR_PIECE_SIZE = 8 };
enum { VECTOR_MONITOR_SIZE = 64, CUBE_MONITOR_SIZE = 96 };

/* The block of the bus has fields of 24 bits: the latency of reads and of writes, and then their traffic. */
enum { BUS_FLOWS_AT = 4, BUS_FLOW_BITS = 24, BUS_TICK_AT = 22 };

/* The block of the pipes has fields of 12 bits. The first are running totals of busy cycles. */
enum { PIPE_FIELD_BITS = 12, PIPE_TICK_LOW_FIELD = 7, PIPE_TICK_MIDDLE_FIELD = 14, PIPE_TICK_HIGH_AT = 30 };
enum { VECTOR_PIPE = 0, CUBE_PIPE = 2, MONITORED_PIPE_COUNT = 6 };

struct monitor_record {
    uint8_t bus[MONITOR_BLOCK_SIZE], pipes[MONITOR_BLOCK_SIZE];
    uint64_t tick;
};

static struct monitor_record split_monitor_record(const uint8_t *record, enum core_place place)
{
    struct monitor_record split = {0};
    const uint8_t *blocks = record + MONITOR_BLOCKS_AT;
    if (place == CUBE) {
        for (size_t at = 0; at < MONITOR_BLOCK_SIZE; at += MONITOR_PIECE_SIZE) {
            memcpy(split.bus + at, blocks + 2 * at, MONITOR_PIECE_SIZE);
            memcpy(split.pipes + at, blocks + 2 * at + MONITOR_PIECE_SIZE, MONITOR_PIECE_SIZE);
        }
        split.tick = u64_at(split.bus, BUS_TICK_AT); /* a cube core leaves that of its pipes invalid */
    } else {
        const unsigned bits = 2 * PIPE_FIELD_BITS;
        memcpy(split.pipes, blocks, MONITOR_BLOCK_SIZE);
        split.tick = bits_at(split.pipes, PIPE_TICK_LOW_FIELD * PIPE_FIELD_BITS, bits) |
                     bits_at(split.pipes, PIPE_TICK_MIDDLE_FIELD * PIPE_FIELD_BITS, bits) << bits |
                     (uint64_t)u16_at(split.pipes, PIPE_TICK_HIGH_AT) << 2 * bits;
    }
    return split;
}

/* In core cycles. */
static uint32_t monitor_period(const struct directory *device)
{
    enum { USUAL_PERIOD = 1000 };
    double cycles = json_number(&device->sample, "instrProfilingFreq",
                                json_number(&device->sample, "instr_profiling_freq", 0));
    return cycles >= 1 && cycles <= UINT32_MAX ? (uint32_t)cycles : USUAL_PERIOD;
}

/* The vendor numbers the cube cores first. */
static uint64_t core_number(struct group_core core)
{
    enum { CUBE_CORE_COUNT = 25 };
    return core.place == CUBE ? core.group : CUBE_CORE_COUNT + 2 * core.group + (core.place - FIRST_VECTOR);
}

static struct value bus_flow(const struct monitor_record *record, unsigned index)
{
    return natural(bits_at(record->bus + BUS_FLOWS_AT, index * BUS_FLOW_BITS, BUS_FLOW_BITS));
}

/* Returns the cycles for which a pipe was busy between two records. The totals wrap. */
static struct value busy_cycles(const struct monitor_record *from, const struct monitor_record *to,
                                enum core_place place, unsigned pipe)
{
    if (pipe == (place == CUBE ? VECTOR_PIPE : CUBE_PIPE))
        return natural(0);
    uint64_t cycles = bits_at(to->pipes, pipe * PIPE_FIELD_BITS, PIPE_FIELD_BITS) -
                      bits_at(from->pipes, pipe * PIPE_FIELD_BITS, PIPE_FIELD_BITS);
    return natural(cycles % (1U << PIPE_FIELD_BITS));
}

static void decode_monitor(struct sampling *sampling)
{
    if (!knows_frequency(sampling))
        return;
    enum { HEAD_VALUE_COUNT = 5 };
    const struct directory *device = sampling->directory;
    struct group_core core = core_of(sampling->file);
    uint32_t period = monitor_period(device);
    int64_t period_ns = llround(period * 1000.0 / device->core_mhz);
    struct value values[HEAD_VALUE_COUNT + MONITORED_PIPE_COUNT] = {
        natural(core.group), natural(core_number(core)), string(core_types[core.place]), natural(period),
        real(device->core_mhz)};

    struct monitor_record last = {0};
    unsigned gaps = 0;
    for (const uint8_t *bytes; (bytes = raw_record(sampling->reader));) {
        struct monitor_record record = split_monitor_record(bytes, core.place);
        int64_t end_ns = sample_time(sampling, record.tick), start_ns = MAX(end_ns - period_ns, 1);
        if (!accept_time(sampling, end_ns))
            continue;
        if (core.place == CUBE)
            PUT_SAMPLE(sampling, "biu_flow", start_ns, natural(core.group), bus_flow(&record, 0),
                       bus_flow(&record, 1), bus_flow(&record, 2), bus_flow(&record, 3));
        for (unsigned pipe = 0; pipe < MONITORED_PIPE_COUNT; pipe++)
            values[HEAD_VALUE_COUNT + pipe] = busy_cycles(&last, &record, core.place, pipe);
        if (raw_gaps(sampling->reader) == gaps)
            put_values(sampling->samplers, device, "pipe_cycles", start_ns, end_ns, values, COUNT_OF(values));
        last = record;
        gaps = raw_gaps(sampling->reader);
    }
}

/*
 * A trace is a series of words, each of two u16: the cycles since the previous word, and a kind above 12 bits
 * of data. A kind that is the number of a pipe is a checkpoint on it. In a state, bit i says that pipe i is
 * busy. A stamp takes four words, which have the tick in place of cycles, and the block in their first two
 * low bytes of data.
 */
enum { WORD_CYCLES_AT = 0, WORD_DATA_AT = 2, WORD_SIZE = 4, WORD_DATA_BITS = 12 };
enum { WORD_STAMP = 14, WORD_STATE = 15, STAMP_WORD_COUNT = 4, BLOCK_WORD_COUNT = 2 };

/* The hardware ends each burst of words with the first of these, and pads it with the second. */
static const uint32_t end_word = 0xEFFFFFFF, padding_word = 0xDDDDDDDD;

static const char *const traced_pipes[] = {"SU", "VEC", "CUBE", "MTE1", "MTE2", "MTE3", "FIXP"};

/* What the words since the last gap have said. It starts zeroed. */
struct trace_state {
    unsigned stamp_words; /* of the latest stamp; there is no time until it has all */
    uint64_t tick, block;
    struct clock clock; /* of the cycles since that stamp */
    uint64_t cycles;
    int64_t busy_since_ns[COUNT_OF(traced_pipes)]; /* 0 for an idle pipe */
};

struct pipe_trace {
    struct sampling *sampling;
    struct group_core core;
    unsigned lane; /* its place among the device's traces */
    struct trace_state state;
};

static void add_stamp_word(struct pipe_trace *trace, const uint8_t *word)
{
    struct trace_state *state = &trace->state;
    if (state->stamp_words == STAMP_WORD_COUNT)
        state->tick = state->block = state->cycles = state->stamp_words = 0;
    state->tick |= (uint64_t)u16_at(word, WORD_CYCLES_AT) << 16 * state->stamp_words;
    if (state->stamp_words < BLOCK_WORD_COUNT)
        state->block |= (uint64_t)word[WORD_DATA_AT] << 8 * state->stamp_words;
    if (++state->stamp_words < STAMP_WORD_COUNT)
        return;
    int64_t time_ns = sample_time(trace->sampling, state->tick);
    if (accept_time(trace->sampling, time_ns))
        state->clock = make_clock(0, time_ns, trace->sampling->directory->core_mhz);
}

static void put_pipe(const struct pipe_trace *trace, size_t pipe, int64_t start_ns, int64_t end_ns,
                     struct value checkpoint)
{
    PUT_SPAN(trace->sampling->samplers, trace->sampling->directory, "pipe_busy", start_ns, end_ns,
             natural(trace->core.group), string(core_types[trace->core.place]), natural(trace->lane),
             natural(trace->state.block), string(traced_pipes[pipe]), checkpoint);
}

static void add_event_word(struct pipe_trace *trace, unsigned kind, const uint8_t *word)
{
    struct trace_state *state = &trace->state;
    unsigned data = u16_at(word, WORD_DATA_AT) % (1U << WORD_DATA_BITS);
    state->cycles += u16_at(word, WORD_CYCLES_AT);
    int64_t now_ns = clock_time(&state->clock, state->cycles);
    if (kind < COUNT_OF(traced_pipes))
        put_pipe(trace, kind, now_ns, now_ns, natural(data));
    for (size_t pipe = 0; kind == WORD_STATE && pipe < COUNT_OF(traced_pipes); pipe++) {
        int64_t *since_ns = &state->busy_since_ns[pipe];
        bool is_busy = data >> pipe & 1;
        if (is_busy && !*since_ns) {
            *since_ns = now_ns;
        } else if (!is_busy && *since_ns) {
            put_pipe(trace, pipe, *since_ns, now_ns, ABSENT);
            *since_ns = 0;
        }
    }
}

#define TRACE_PREFIX "instr.biu_perf_group"

static unsigned traces_before(const struct sampling *sampling)
{
    unsigned count = 0;
    for (const struct raw_file *file = sampling->directory->files.items; file < sampling->file; file++)
        count += file->bytes && strncmp(file->stem, TRACE_PREFIX, strlen(TRACE_PREFIX)) == 0;
    return count;
}

static void decode_trace(struct sampling *sampling)
{
    if (!knows_frequency(sampling))
        return;
    struct pipe_trace trace = {
        .sampling = sampling, .core = core_of(sampling->file), .lane = traces_before(sampling)};
    unsigned gaps = 0;
    for (const uint8_t *word; (word = raw_record(sampling->reader));) {
        if (raw_gaps(sampling->reader) != gaps)
            trace.state = (struct trace_state){0};
        gaps = raw_gaps(sampling->reader);
        if (u32_at(word, 0) == end_word || u32_at(word, 0) == padding_word)
            continue;
        unsigned kind = u16_at(word, WORD_DATA_AT) >> WORD_DATA_BITS;
        if (kind == WORD_STAMP)
            add_stamp_word(&trace, word);
        else if (trace.state.stamp_words == STAMP_WORD_COUNT)
            add_event_word(&trace, kind, word);
        else
            raw_reject(sampling->reader);
    }
}

/* clang-format off */
const struct sampler instruction_samplers[] = {
    {.file = "instr.group_[0-9]*_aic", .record_size = CUBE_MONITOR_SIZE, .clock = CLOCK_TICK,
     .decode = decode_monitor},
    {.file = "instr.group_[0-9]*_aiv[01]", .record_size = VECTOR_MONITOR_SIZE, .clock = CLOCK_TICK,
     .decode = decode_monitor},
    {.file = TRACE_PREFIX "[0-9]*_aic", .record_size = WORD_SIZE, .clock = CLOCK_TICK,
     .decode = decode_trace},
    {.file = TRACE_PREFIX "[0-9]*_aiv[01]", .record_size = WORD_SIZE, .clock = CLOCK_TICK,
     .decode = decode_trace},
    {0},
};
/* clang-format on */
