#include "common/analysis/component_memory.h"

const char *const memory_component_names[COMPONENT_COUNT] = {
    [COMPONENT_PTA] = "PTA", [COMPONENT_WORKSPACE] = "WORKSPACE",
    [COMPONENT_GE] = "GE",   [COMPONENT_BOTH] = "PTA+GE",
    [COMPONENT_APP] = "APP", [COMPONENT_DEVICE] = "Device",
};

static struct component_row row_of(const struct record *record)
{
    struct component_row row = {.device = record->timed.device, .time_ns = record->timed.start_ns};
    if (record->type == RECORD_MEMORY) {
        row.component = COMPONENT_GE;
        row.totals.allocated = (int64_t)MIN(record->memory.total_allocated, INT64_MAX);
        row.totals.reserved = (int64_t)MIN(record->memory.total_reserved, INT64_MAX);
    } else {
        row.component = record->torch_memory.is_workspace ? COMPONENT_WORKSPACE : COMPONENT_PTA;
        row.totals = record->torch_memory.totals;
        row.has_stream = true;
        row.stream = record->torch_memory.stream;
    }
    return row;
}

static int64_t add_bytes(int64_t a, int64_t b)
{
    int64_t sum;
    return __builtin_add_overflow(a, b, &sum) ? INT64_MAX : sum;
}

/* GE's active bytes are 0, so where PTA's are unknown (-1) the sum's are too. */
static void add_other(struct component_row *sum, const struct component_row *other)
{
    sum->totals.allocated = add_bytes(sum->totals.allocated, other->totals.allocated);
    sum->totals.reserved = add_bytes(sum->totals.reserved, other->totals.reserved);
    sum->totals.active += other->totals.active;
    if (!sum->stream) {
        sum->has_stream = other->has_stream;
        sum->stream = other->stream;
    }
}

size_t component_memory_add(struct component_memory *memory, const struct record *record,
                            struct component_row rows[2])
{
    if ((record->type != RECORD_MEMORY && record->type != RECORD_TORCH_MEMORY) || record->timed.early ||
        record->timed.device == NONE)
        return 0;
    struct component_row row = rows[0] = row_of(record);
    if (row.component == COMPONENT_WORKSPACE)
        return 1;

    memory->latest.value_size = sizeof row;
    *(struct component_row *)map_insert(&memory->latest, row.device, row.component, NULL) = row;
    if (memory->latest.count > 2 * (size_t)MAX_DEVICES)
        die("a capture has memory records of more than %d devices, which is the limit", MAX_DEVICES);
    const struct component_row *other =
        map_find(&memory->latest, row.device, row.component == COMPONENT_GE ? COMPONENT_PTA : COMPONENT_GE);
    if (other)
        add_other(&row, other);
    row.component = COMPONENT_BOTH;
    rows[1] = row;
    return 2;
}

void component_memory_free(struct component_memory *memory)
{
    map_free(&memory->latest);
}
