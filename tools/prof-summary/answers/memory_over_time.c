/* memory_over_time: the most memory that each component held, over time. */
#include "common/analysis/component_memory.h"
#include "tools/prof-summary/analysis/buckets.h"
#include "tools/prof-summary/registry.h"

enum { MB = 1 << 20 };

/* In bytes, and negative where unknown. */
struct level {
    double allocated, reserved;
};

struct reading {
    struct sort_key key; /* the curve, which is a device and a component, and the time */
    struct level level;
};

struct curves {
    const struct report_context *context;
    struct sorter *readings;
    int64_t start_ns, end_ns;
};

static void begin(void *state, const struct report_context *context)
{
    struct curves *curves = state;
    *curves = (struct curves){context, sorter_new(sizeof(struct reading)), INT64_MAX, 0};
}

static void add_reading(struct curves *curves, const struct timed *timed, enum memory_component component,
                        struct level level)
{
    if (timed->device == NONE)
        return;
    uint64_t curve = (uint64_t)timed->device * COMPONENT_COUNT + component;
    struct reading *reading = sorter_add(curves->readings, curve, (uint64_t)timed->start_ns, sizeof *reading);
    reading->level = level;
    curves->start_ns = MIN(curves->start_ns, timed->start_ns);
    curves->end_ns = timed->start_ns + 1;
}

static void add_sample(struct curves *curves, const struct record *record)
{
    const struct sample *sample = &record->sample;
    if (!text_is(sample->metric, "npu_mem"))
        return;
    const struct text *user = NULL;
    double bytes = -1;
    for (size_t i = 0; i < sample->values.count; i++) {
        const struct cell *cell = &sample->values.items[i];
        if (cell->kind == CELL_TEXT && text_is(cell->name, "user"))
            user = cell->text;
        else if (cell->kind == CELL_INTEGER && text_is(cell->name, "memory(B)"))
            bytes = (double)cell->integer;
    }
    add_reading(curves, &record->timed, text_is(user, "APP") ? COMPONENT_APP : COMPONENT_DEVICE,
                (struct level){-1, bytes});
}

static void add(void *state, const struct record *record)
{
    if (record->type == RECORD_MEMORY) {
        const struct memory *memory = &record->memory;
        add_reading(state, &record->timed, COMPONENT_GE,
                    (struct level){(double)memory->total_allocated, (double)memory->total_reserved});
    } else if (record->type == RECORD_TORCH_MEMORY) {
        const struct torch_memory *memory = &record->torch_memory;
        add_reading(state, &record->timed, memory->is_workspace ? COMPONENT_WORKSPACE : COMPONENT_PTA,
                    (struct level){(double)memory->totals.allocated, (double)memory->totals.reserved});
    } else {
        add_sample(state, record);
    }
}

static void add_size(struct table *table, double bytes)
{
    if (bytes < 0)
        table_missing(table);
    else
        table_size(table, bytes, MB);
}

/* A level holds until the next reading. Buckets before the first reading have no row. */
static void write_curve(struct curves *curves, uint64_t curve)
{
    struct buckets buckets = buckets_over(curves->start_ns, curves->end_ns, curves->context->row_limit);
    struct level level = {-1, -1};
    for (int64_t at_ns = buckets.start_ns; at_ns < buckets.end_ns; at_ns = bucket_end(&buckets, at_ns)) {
        int64_t end_ns = bucket_end(&buckets, at_ns);
        struct level peak = level;
        for (const struct reading *reading;
             (reading = sorter_peek(curves->readings)) && reading->key.major == curve &&
             (int64_t)reading->key.minor < end_ns;
             sorter_drop(curves->readings)) {
            level = reading->level;
            peak = (struct level){MAX(peak.allocated, level.allocated), MAX(peak.reserved, level.reserved)};
        }
        if (peak.allocated < 0 && peak.reserved < 0)
            continue;
        struct table *table = report_row(curves->context->output);
        table_device(table, (uint32_t)(curve / COMPONENT_COUNT));
        table_string(table, memory_component_names[curve % COMPONENT_COUNT]);
        bucket_cells(table, curves->context, at_ns);
        table_duration(table, end_ns - at_ns);
        add_size(table, peak.allocated);
        add_size(table, peak.reserved);
        table_end_row(table);
    }
}

static void end(void *state)
{
    struct curves *curves = state;
    for (const struct reading *first; (first = sorter_peek(curves->readings));)
        write_curve(curves, first->key.major);
    sorter_free(curves->readings);
}

DEFINE_REPORT(memory_over_time) = {
    .name = "memory_over_time",
    .about = "the peaks of allocated and reserved device memory, over time",
    .columns = "Device_id,Component,Start(us),Offset(us),Span(us),Allocated(MB),Reserved(MB)",
    .reads = READS(RECORD_MEMORY) | READS(RECORD_TORCH_MEMORY) | READS(RECORD_SAMPLE),
    .default_rows = DEFAULT_BUCKETS,
    .remedy = COLLECT_TASK_MEMORY " or --sys-hardware-mem=on (torch_npu: profile_memory=True)",
    .state_size = sizeof(struct curves),
    .begin = begin,
    .add = add,
    .end = end,
};
