#include "tools/prof-decode/join/run_counters.h"

static void add_block_run(struct run_counters *counters, const struct counter_record *record)
{
    size_t core_kind = record->vector;
    int64_t end_ns = (int64_t)record->key.minor;
    struct block_run block = {MAX(end_ns - record->duration_ps / 1000, 1), end_ns, record->count};
    if (!counters->has_block_runs[core_kind] || block.start_ns < counters->first_block[core_kind].start_ns)
        counters->first_block[core_kind] = block;
    if (!counters->has_block_runs[core_kind] || block.start_ns >= counters->last_block[core_kind].start_ns)
        counters->last_block[core_kind] = block;
    counters->has_block_runs[core_kind] = true;
}

void run_counters_add(struct run_counters *counters, const struct counter_record *record, uint32_t mix_blocks)
{
    size_t core_kind = record->vector;
    struct core_totals *totals = &counters->totals[core_kind];
    if (record->kind == COUNTERS_OF_BLOCK_SPAN) {
        add_block_run(counters, record);
        return;
    }
    if (record->kind == COUNTERS_OF_BLOCK) {
        /* Until the main record tells the main kind of core, the blocks of both kinds are summed. */
        if ((counters->has_main && counters->main_vector == record->vector) ||
            counters->blocks[core_kind] >= mix_blocks)
            return;
        if (counters->blocks[core_kind]++) {
            totals->cycles += record->cycles;
            for (size_t i = 0; i < record->count; i++)
                totals->values[i] += record->values[i];
            return;
        }
    }
    totals->cycles = record->cycles;
    for (size_t i = 0; i < record->count; i++)
        totals->values[i] = record->values[i];
    counters->counts[core_kind] = record->count;
    counters->given_ps[core_kind] = record->duration_ps;
    if (record->kind == COUNTERS_OF_TASK) {
        counters->has_main = true;
        counters->mixed = record->mixed;
        counters->main_vector = record->vector;
        counters->time_ns = (int64_t)record->key.minor;
    }
}

/*
 * Returns a kernel's time on the cores, from the cycles of all its blocks. Blocks run in waves of one on each
 * core, so 50 blocks on 24 cores take three times as long as the average block.
 */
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
        struct core_totals *totals = &counters->totals[i];
        run->counts[i] = counters->counts[i];
        totals->time_ps = counters->given_ps[i] >= 0
                              ? (uint64_t)counters->given_ps[i]
                              : core_time_ps(totals->cycles, mhz, is_main ? op->blocks : op->mix_blocks,
                                             cores->device->cores[i]);
    }
}
