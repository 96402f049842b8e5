#include "tools/prof-generate/counters.h"

#include "tools/prof-generate/device.h"
#include "tools/prof-generate/metadata.h"

enum { RECORD_SIZE = 128, CONTEXT_RECORD = 0x28, BLOCK_RECORD = 0x29, WIDE_TASK_RECORD = 0x2A };

/* Thousandths of the cycles, by the counter's place in the event list. */
static const uint64_t cube_shares[] = {610, 20, 150, 330, 720, 110, 50, 1, 80, 0};
static const uint64_t vector_shares[] = {540, 7, 130, 11, 470, 290, 40, 2, 60, 0};

/* What one kind of core did for a kernel. */
struct side {
    bool vector;
    uint32_t blocks;
    uint64_t block_cycles;
    struct span busy;
};

static struct side side_of(const struct capture *capture, const struct task *task, struct span run, bool main)
{
    const struct platform *platform = capture->platform;
    bool main_is_vector = task->type == KERNEL_AIVEC || task->type == KERNEL_MIX_AIV;
    struct side side = {.vector = main == main_is_vector,
                        .blocks = task->op->blocks * (main ? 1 : MIX_RATIO)};
    uint32_t cores = side.vector ? platform->vector_cores : platform->cube_cores;
    uint32_t waves = (side.blocks + cores - 1) / cores;
    int64_t busy = (run.end - run.start) * (main ? 9 : 5) / 10;
    side.block_cycles = (uint64_t)busy * platform->core_mhz / 1000 / waves;
    side.busy = (struct span){run.start, round_up_to_unit(capture, run.start + busy)};
    return side;
}

static void put_counts(uint8_t *to, size_t count, const struct side *side, uint32_t blocks)
{
    for (size_t i = 0; i < count; i++)
        put(to, 8 * i, 8,
            side->block_cycles * (side->vector ? vector_shares : cube_shares)[i] / 1000 * blocks);
}

static void queue_profile(const struct capture *capture, const struct task *task, uint8_t *record,
                          struct span busy)
{
    put(record, 112, 8, device_tick(capture, busy.start));
    put(record, 120, 8, device_tick(capture, busy.end));
    queue_record(task->stream->device, "ffts_profile.data", busy.end, record, RECORD_SIZE, STARS_SEQUENCE);
}

static void log_hwts(const struct task *task, struct span run, const struct side *side)
{
    uint8_t record[RECORD_SIZE] = {0};
    put(record, 2, 2, 0x6BD3);
    put(record, 6, 2, task->id);
    put(record, 16, 8, side->block_cycles * side->blocks);
    put_counts(record + 32, 8, side, side->blocks);
    put(record, 96, 4, task->stream->id);
    queue_record(task->stream->device, "aicore.data", run.end, record, RECORD_SIZE, HWTS_SEQUENCE);
}

static void log_stars(const struct capture *capture, const struct task *task, const struct side *side,
                      bool main)
{
    unsigned context_type = !is_mixed(task) ? 0 : task->type == KERNEL_MIX_AIC ? 6 : 7;
    unsigned ffts_type = is_mixed(task) ? 4 : capture->platform->cube_cores == 1 ? 5 : side->vector;
    uint32_t records = main ? 1 : side->blocks, blocks = side->blocks / records;
    for (uint32_t block = 0; block < records; block++) {
        uint8_t record[RECORD_SIZE] = {0};
        put_stars_head(capture, record, main ? CONTEXT_RECORD : BLOCK_RECORD, 0, task);
        put(record, 16, 2, context_type);
        put(record, 20, 2, ffts_type << 13 | (main ? 0 : block << 1 | side->vector));
        put(record, 30, 2, block);
        put(record, 32, 8, side->block_cycles * blocks);
        put_counts(record + 48, 8, side, blocks);
        queue_profile(capture, task, record, side->busy);
    }
}

static void log_wide(const struct capture *capture, const struct task *task, const struct side *side,
                     bool main)
{
    uint8_t record[RECORD_SIZE] = {0};
    put_stars_head(capture, record, WIDE_TASK_RECORD, 0, task);
    put(record, 8, 8, side->block_cycles * side->blocks);
    put(record, 17, 1, (is_mixed(task) ? 2u : 0u) | main);
    put(record, 20, 1, side->vector);
    put_counts(record + 32, 10, side, side->blocks);
    queue_profile(capture, task, record, side->busy);
}

void log_counters(struct capture *capture, const struct task *task, struct span run)
{
    const char *group = capture->options->metrics.group;
    if (capture->options->level == 0 || (group && !*group) || task->type == KERNEL_AICPU)
        return;
    for (int i = 0; i <= is_mixed(task); i++) {
        struct side side = side_of(capture, task, run, i == 0);
        if (capture->platform->log == LOG_HWTS)
            log_hwts(task, run, &side);
        else if (capture->platform->log == LOG_STARS)
            log_stars(capture, task, &side, i == 0);
        else
            log_wide(capture, task, &side, i == 0);
    }
}
