#include "tools/prof-db/torch/memory.h"

#include <stdlib.h>

#include "common/analysis/allocations.h"
#include "common/analysis/component_memory.h"

struct torch_memory_tables {
    struct strings *strings;
    struct db_table *records, *blocks;
    struct component_memory components;
    int64_t component_ids[COMPONENT_COUNT]; /* each is an id plus 1, or 0 before its first row */
    struct allocations engine_blocks;
};

/* A row of OP_MEMORY. A time is 0 if that did not happen. */
struct op_memory_row {
    int64_t name_id, bytes, start_ns, release_ns, recycle_ns;
    struct memory_totals at_allocation, at_release;
    const uint64_t *stream; /* NULL if it is unknown */
    uint32_t device;
};

struct torch_memory_tables *torch_memory_new(struct db_export *export)
{
    struct torch_memory_tables *tables = xmalloc(sizeof *tables);
    *tables = (struct torch_memory_tables){.strings = export->strings};
    tables->records =
        database_table(export->database, "MEMORY_RECORD",
                       "component INTEGER, timestamp INTEGER, totalAllocated INTEGER, totalReserved INTEGER, "
                       "totalActive INTEGER, streamPtr INTEGER, deviceId INTEGER");
    tables->blocks = database_table(
        export->database, "OP_MEMORY",
        "name INTEGER, size INTEGER, allocationTime INTEGER, releaseTime INTEGER, activeReleaseTime INTEGER, "
        "duration INTEGER, activeDuration INTEGER, allocationTotalAllocated INTEGER, "
        "allocationTotalReserved INTEGER, allocationTotalActive INTEGER, releaseTotalAllocated INTEGER, "
        "releaseTotalReserved INTEGER, releaseTotalActive INTEGER, streamPtr INTEGER, deviceId INTEGER");
    return tables;
}

static void write_if(struct db_table *table, bool is_known, int64_t value)
{
    if (is_known)
        db_integer(table, value);
    else
        db_null(table);
}

static void write_totals(struct db_table *table, bool is_known, const struct memory_totals *totals)
{
    write_if(table, is_known, totals->allocated);
    write_if(table, is_known, totals->reserved);
    write_if(table, is_known && totals->active >= 0, totals->active);
}

static void write_record(struct torch_memory_tables *tables, const struct component_row *row)
{
    struct db_table *table = tables->records;
    int64_t *id = &tables->component_ids[row->component];
    if (!*id)
        *id = 1 + string_id(tables->strings, memory_component_names[row->component]);
    db_integer(table, *id - 1);
    db_integer(table, row->time_ns);
    write_totals(table, true, &row->totals);
    write_if(table, row->has_stream, (int64_t)row->stream);
    db_integer(table, row->device);
    db_end_row(table);
}

static void write_block(struct db_table *table, const struct op_memory_row *block)
{
    db_integer(table, block->name_id);
    db_integer(table, block->bytes);
    db_integer(table, block->start_ns);
    write_if(table, block->release_ns, block->release_ns);
    write_if(table, block->recycle_ns, block->recycle_ns);
    write_if(table, block->release_ns, block->release_ns - block->start_ns);
    write_if(table, block->recycle_ns, block->recycle_ns - block->start_ns);
    write_totals(table, true, &block->at_allocation);
    write_totals(table, block->release_ns || block->recycle_ns, &block->at_release);
    write_if(table, block->stream, block->stream ? (int64_t)*block->stream : 0);
    db_integer(table, block->device);
    db_end_row(table);
}

static void write_torch_block(struct torch_memory_tables *tables, const struct torch_block *block)
{
    write_block(tables->blocks,
                &(struct op_memory_row){.name_id = torch_name_id(tables->strings, block->name),
                                        .bytes = block->bytes,
                                        .start_ns = block->start_ns,
                                        .release_ns = block->release_ns,
                                        .recycle_ns = block->recycle_ns,
                                        .at_allocation = block->at_allocation,
                                        .at_release = block->at_release,
                                        .stream = &block->stream,
                                        .device = block->device});
}

void torch_memory_add(struct torch_memory_tables *tables, const struct record *record)
{
    struct component_row rows[2];
    size_t count = component_memory_add(&tables->components, record, rows);
    for (size_t i = 0; i < count; i++)
        write_record(tables, &rows[i]);
    if (record->type == RECORD_MEMORY)
        allocations_add(&tables->engine_blocks, &record->memory);
    else if (record->type == RECORD_TORCH_BLOCK)
        write_torch_block(tables, &record->torch_block);
}

static struct memory_totals engine_totals(const struct memory_levels *levels)
{
    return (struct memory_totals){(int64_t)levels->allocated, (int64_t)levels->reserved, .active = -1};
}

static void write_engine_block(struct torch_memory_tables *tables, const struct allocation *block)
{
    write_block(tables->blocks, &(struct op_memory_row){
                                    .name_id = *block->name ? string_id(tables->strings, block->name) : NONE,
                                    .bytes = block->bytes,
                                    .start_ns = block->time_ns,
                                    .release_ns = block->released ? block->time_ns + block->held_ns : 0,
                                    .at_allocation = engine_totals(&block->levels),
                                    .at_release = engine_totals(&block->release_levels),
                                    .device = block->device});
}

void torch_memory_finish(struct torch_memory_tables *tables)
{
    for (const struct allocation *block; (block = allocations_next(&tables->engine_blocks));)
        write_engine_block(tables, block);
    allocations_free(&tables->engine_blocks);
    component_memory_free(&tables->components);
    free(tables);
}
