/* peak_memory: who holds each allocator's memory at its peak, and what is never freed. */
#include "common/analysis/allocations.h"
#include "common/analysis/component_memory.h"
#include "common/stream/device_states.h"
#include "tools/prof-summary/analysis/ranking.h"
#include "tools/prof-summary/registry.h"

enum { KB = 1024 };

enum section { AT_PEAK, NEVER_FREED };

struct peak {
    int64_t time_ns, bytes;
};

struct device_peaks {
    struct peak of[COMPONENT_COUNT];
};

struct held_block {
    struct sort_key key;          /* the device and the allocator; later also the section */
    int64_t start_ns, release_ns; /* the second is 0 if it never came */
    int64_t bytes;
    char name[];
};

struct peak_memory {
    const struct report_context *context;
    struct map peaks; /* by device */
    struct allocations allocations;
    struct sorter *torch_blocks, *held;
    /* A block does not name its allocator, but follows the change that does. */
    uint64_t workspace_address;
    int64_t workspace_ns;
    struct arena scratch;
};

static void begin(void *state, const struct report_context *context)
{
    struct peak_memory *report = state;
    *report = (struct peak_memory){.context = context,
                                   .peaks = MAP_OF(struct device_peaks),
                                   .torch_blocks = sorter_new(0),
                                   .held = sorter_new(0)};
}

static struct peak *peak_of(struct peak_memory *report, uint64_t pool)
{
    struct device_peaks *peaks = state_of_device(&report->peaks, (uint32_t)(pool / COMPONENT_COUNT));
    return &peaks->of[pool % COMPONENT_COUNT];
}

static uint64_t pool_of(uint32_t device, enum memory_component allocator)
{
    return (uint64_t)device * COMPONENT_COUNT + allocator;
}

static void add_level(struct peak_memory *report, const struct timed *timed, enum memory_component allocator,
                      int64_t bytes)
{
    struct peak *peak = peak_of(report, pool_of(timed->device, allocator));
    if (!timed->early && bytes > peak->bytes)
        *peak = (struct peak){timed->start_ns, MIN(bytes, TIME_LIMIT)};
}

static void add_block(struct sorter *blocks, const struct held_block *head, const char *name)
{
    struct held_block *block =
        sorter_add(blocks, head->key.major, head->key.minor, sizeof *block + strlen(name) + 1);
    *block = *head;
    memcpy(block->name, name, strlen(name) + 1);
}

static void add(void *state, const struct record *record)
{
    struct peak_memory *report = state;
    if (record->timed.device == NONE)
        return;
    if (record->type == RECORD_MEMORY) {
        add_level(report, &record->timed, COMPONENT_GE,
                  (int64_t)MIN(record->memory.total_allocated, INT64_MAX));
        allocations_add(&report->allocations, &record->memory);
        return;
    }
    if (record->type == RECORD_TORCH_MEMORY) {
        if (record->torch_memory.is_workspace) {
            report->workspace_address = record->torch_memory.address;
            report->workspace_ns = record->timed.start_ns;
        }
        return;
    }
    const struct torch_block *block = &record->torch_block;
    bool is_workspace =
        block->address == report->workspace_address && block->start_ns == report->workspace_ns;
    enum memory_component allocator = is_workspace ? COMPONENT_WORKSPACE : COMPONENT_PTA;
    add_level(report, &record->timed, allocator, block->at_allocation.allocated);
    struct held_block head = {{pool_of(block->device, allocator), 0},
                              block->start_ns,
                              block->release_ns ? block->release_ns : block->recycle_ns,
                              block->bytes};
    add_block(report->torch_blocks, &head, block->name->bytes);
}

static void file_block(struct peak_memory *report, const struct held_block *block, const char *name)
{
    struct held_block head = *block;
    int64_t peak_ns = peak_of(report, head.key.major)->time_ns;
    head.bytes = MAX(0, MIN(head.bytes, TIME_LIMIT));
    if (head.start_ns == peak_ns ||
        (head.start_ns < peak_ns && (!head.release_ns || head.release_ns > peak_ns))) {
        head.key.minor = AT_PEAK;
        add_block(report->held, &head, name);
    }
    if (!head.release_ns) {
        head.key.minor = NEVER_FREED;
        add_block(report->held, &head, name);
    }
}

static void write_rows(struct peak_memory *report, struct sort_key section, struct ranking *ranking,
                       const struct peak *peak)
{
    const struct ranked_group *group;
    for (uint64_t row = 0; row < report->context->row_limit && (group = ranking_next(ranking)); row++) {
        const struct totals *totals = &group->entry.totals;
        struct table *table = report_row(report->context->output);
        table_device(table, (uint32_t)(section.major / COMPONENT_COUNT));
        table_string(table, memory_component_names[section.major % COMPONENT_COUNT]);
        table_string(table, section.minor == AT_PEAK ? "at peak" : "never freed");
        bool is_remainder = group->entry.lengths[1];
        table_optional_string(table, duration_entry_text(&group->entry, is_remainder));
        table_size(table, (double)totals->total_ns, KB);
        table_share(table, percent_of((double)totals->total_ns, ranking->whole_ns));
        if (is_remainder)
            table_missing(table);
        else
            table_u64(table, totals->count);
        table_size(table, (double)peak->bytes, KB);
        table_time(table, peak->time_ns);
        table_end_row(table);
    }
}

/* The ranking's times are bytes here. */
static void write_section(struct peak_memory *report, struct sort_key section)
{
    struct peak peak = *peak_of(report, section.major);
    struct ranking ranking = {0};
    int64_t unexplained = section.minor == AT_PEAK ? peak.bytes : 0;
    for (const struct held_block *block;
         (block = sorter_peek(report->held)) && block->key.major == section.major &&
         block->key.minor == section.minor;
         sorter_drop(report->held)) {
        ranking_add(&ranking, group_named(&report->scratch, block->name), block->bytes);
        unexplained = MAX(unexplained - block->bytes, 0);
    }
    if (unexplained)
        ranking_add(&ranking,
                    (struct group_texts){&empty_text, text_format(&report->scratch, "(allocated earlier)")},
                    unexplained);
    write_rows(report, section, &ranking, &peak);
    ranking_free(&ranking);
}

static void end(void *state)
{
    struct peak_memory *report = state;
    for (const struct allocation *pair; (pair = allocations_next(&report->allocations));)
        file_block(report,
                   &(struct held_block){{pool_of(pair->device, COMPONENT_GE), 0},
                                        pair->time_ns,
                                        pair->released ? pair->time_ns + pair->held_ns : 0,
                                        pair->bytes},
                   pair->name);
    for (const struct held_block *block; (block = sorter_next(report->torch_blocks));)
        file_block(report, block, block->name);
    for (const struct held_block *first; (first = sorter_peek(report->held));)
        write_section(report, first->key);
    allocations_free(&report->allocations);
    sorter_free(report->torch_blocks);
    sorter_free(report->held);
    map_free(&report->peaks);
    arena_free(&report->scratch);
}

DEFINE_REPORT(peak_memory) = {
    .name = "peak_memory",
    .about = "who holds device memory at its peak, and what is never freed",
    .columns = "Device_id,Component,Held,Name,Size(KB),Share(%),Blocks,Peak(KB),Peak Time(us)",
    .reads = READS(RECORD_MEMORY) | READS(RECORD_TORCH_MEMORY) | READS(RECORD_TORCH_BLOCK),
    .reads_early = true,
    .default_rows = DEFAULT_ROWS,
    .remedy = COLLECT_TASK_MEMORY " (torch_npu: profile_memory=True)",
    .state_size = sizeof(struct peak_memory),
    .begin = begin,
    .add = add,
    .end = end,
};
