/* Gathers the core counters of a run. */
#include "tools/prof-decode/join/join.h"

static void add_block_run(struct run_counters *measures, const struct counter_record *reading)
{
    size_t side = reading->vector;
    int64_t end_ns = (int64_t)reading->key.minor;
    struct block_run block = {MAX(end_ns - reading->duration_ps / 1000, 1), end_ns, reading->count};
    if (!measures->has_block_runs[side] || block.start_ns < measures->first_block[side].start_ns)
        measures->first_block[side] = block;
    if (!measures->has_block_runs[side] || block.start_ns >= measures->last_block[side].start_ns)
        measures->last_block[side] = block;
    measures->has_block_runs[side] = true;
}

void run_counters_add(struct run_counters *measures, const struct counter_record *reading,
                      uint32_t mix_blocks)
{
    size_t index = reading->vector;
    struct side *side = &measures->sides[index];
    if (reading->kind == COUNTERS_OF_BLOCK_SPAN) {
        add_block_run(measures, reading);
        return;
    }
    if (reading->kind == COUNTERS_OF_BLOCK) {
        /* Blocks come before the reading that tells which side is the main one, so both are summed. */
        if ((measures->has_main && measures->main_vector == reading->vector) ||
            measures->blocks[index] >= mix_blocks)
            return;
        if (measures->blocks[index]++) {
            side->cycles += reading->cycles;
            for (size_t i = 0; i < reading->count; i++)
                side->values[i] += reading->values[i];
            return;
        }
    }
    side->cycles = reading->cycles;
    memcpy(side->values, reading->values, reading->count * sizeof(uint64_t));
    measures->counts[index] = reading->count;
    measures->given_ps[index] = reading->duration_ps;
    if (reading->kind == COUNTERS_OF_TASK) {
        measures->has_main = true;
        measures->mixed = reading->mixed;
        measures->main_vector = reading->vector;
        measures->time_ns = (int64_t)reading->key.minor;
    }
}

/* Blocks run in waves, as many at a time as there are cores. */
static uint64_t core_time_ps(uint64_t cycles, double mhz, uint64_t blocks, uint64_t cores)
{
    if (!blocks || !cores || !(mhz > 0))
        return 0;
    uint64_t waves = (blocks + cores - 1) / cores;
    double time_ps = (double)cycles * 1e6 / mhz / (double)blocks * (double)waves;
    return time_ps < (double)TIME_LIMIT ? (uint64_t)(time_ps + 0.5) : 0;
}

void run_counters_finish(const struct join *join, struct slot *slot, struct run *run)
{
    struct run_counters *measures = &slot->measures;
    const struct decoder *decoder = join->decoder;
    if (!measures->has_main)
        return;
    run->has_counters = true;
    double mhz = decoder->chip->two_core_kinds ? frequency_at(decoder, join->device, measures->time_ns)
                                               : join->device->core_mhz;
    for (size_t i = 0; i < 2; i++) {
        bool is_main = i == measures->main_vector;
        if (!measures->counts[i] || !(is_main || measures->mixed))
            continue;
        struct side *side = &measures->sides[i];
        const struct description *op = &slot->launch.op;
        run->counts[i] = measures->counts[i];
        side->time_ps = measures->given_ps[i] >= 0
                            ? (uint64_t)measures->given_ps[i]
                            : core_time_ps(side->cycles, mhz, is_main ? op->blocks : op->mix_blocks,
                                           join->device->cores[i]);
    }
}
