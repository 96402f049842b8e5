#include "tools/prof-decode/join/run_counters.h"

static void add_block_run(struct run_counters *counters, const struct counter_record *record)
{
    size_t side = record->vector;
    int64_t end_ns = (int64_t)record->key.minor;
    struct block_run block = {MAX(end_ns - record->duration_ps / 1000, 1), end_ns, record->count};
    if (!counters->has_block_runs[side] || block.start_ns < counters->first_block[side].start_ns)
        counters->first_block[side] = block;
    if (!counters->has_block_runs[side] || block.start_ns >= counters->last_block[side].start_ns)
        counters->last_block[side] = block;
    counters->has_block_runs[side] = true;
}

void run_counters_add(struct run_counters *counters, const struct counter_record *record, uint32_t mix_blocks)
{
    size_t index = record->vector;
    struct side *side = &counters->sides[index];
    if (record->kind == COUNTERS_OF_BLOCK_SPAN) {
        add_block_run(counters, record);
        return;
    }
    if (record->kind == COUNTERS_OF_BLOCK) {
        /* Blocks come before the record that tells which side is the main one, so both are summed. */
        if ((counters->has_main && counters->main_vector == record->vector) ||
            counters->blocks[index] >= mix_blocks)
            return;
        if (counters->blocks[index]++) {
            side->cycles += record->cycles;
            for (size_t i = 0; i < record->count; i++)
                side->values[i] += record->values[i];
            return;
        }
    }
    side->cycles = record->cycles;
    memcpy(side->values, record->values, record->count * sizeof(uint64_t));
    counters->counts[index] = record->count;
    counters->given_ps[index] = record->duration_ps;
    if (record->kind == COUNTERS_OF_TASK) {
        counters->has_main = true;
        counters->mixed = record->mixed;
        counters->main_vector = record->vector;
        counters->time_ns = (int64_t)record->key.minor;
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

void run_counters_finish(struct run_counters *counters, const struct core_clock *cores,
                         const struct operator_description *op, struct run *run)
{
    if (!counters->has_main)
        return;
    run->has_counters = true;
    double mhz =
        cores->frequency ? core_frequency_at(cores->frequency, counters->time_ns) : cores->device->core_mhz;
    for (size_t i = 0; i < 2; i++) {
        bool is_main = i == counters->main_vector;
        if (!counters->counts[i] || !(is_main || counters->mixed))
            continue;
        struct side *side = &counters->sides[i];
        run->counts[i] = counters->counts[i];
        side->time_ps = counters->given_ps[i] >= 0
                            ? (uint64_t)counters->given_ps[i]
                            : core_time_ps(side->cycles, mhz, is_main ? op->blocks : op->mix_blocks,
                                           cores->device->cores[i]);
    }
}
