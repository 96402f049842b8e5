#include "tools/prof-import/database/memory.h"

struct memory_reader {
    struct database_file *file;
    struct strings *strings;
    struct map kinds;     /* the names of ENUM_MEMORY */
    struct map allocated; /* int64_t, by device and component: PyTorch's latest total */
    const struct step_spans *steps;
    bool has_one_device;
};

/* Begins the record of a row that has a time and a device. */
static bool begin_record(struct memory_reader *reader, enum record_type type, union value time,
                         union value device, struct record *record)
{
    strings_trim(reader->strings);
    record_init(record, type);
    record->timed.start_ns = time.number;
    record->timed.device = optional(device);
    return check_moment(reader->file, time, device);
}

static void take_operator_memory(void *context, const union value *row)
{
    enum { TIME, DEVICE, NAME, ADDRESS, KIND, SIZE, THREAD, ALLOCATED, RESERVED };
    struct memory_reader *reader = context;
    struct record record;
    if (!begin_record(reader, RECORD_MEMORY, row[TIME], row[DEVICE], &record))
        return;
    struct memory *memory = &record.memory;
    memory->name = string_of(reader->strings, optional(row[NAME]));
    memory->thread = thread_of(row[THREAD]);
    memory->address = (uint64_t)row[ADDRESS].number;
    memory->bytes = MAX(row[SIZE].number, -INT64_MAX);
    if (memory->bytes > 0 && text_is(name_or_string(reader->strings, &reader->kinds, row[KIND]), "release"))
        memory->bytes = -memory->bytes;
    memory->total_allocated = natural(row[ALLOCATED]);
    memory->total_reserved = natural(row[RESERVED]);
    import_add(reader->file->import, &record);
}

void operator_memory_read(struct database_file *file, struct strings *strings)
{
    struct memory_reader reader = {
        .file = file, .strings = strings, .kinds = names_read(file, "ENUM_MEMORY")};
    file_scan(file, "NPU_OP_MEM",
              "!timestampNs !deviceId operatorName !addr !type !size globalTid !totalAllocate !totalReserve",
              take_operator_memory, &reader);
    map_free(&reader.kinds);
}

/* A process may call device 4 "npu:0", so a capture's only device overrules PyTorch's number. */
static union value torch_device(const struct memory_reader *reader, union value device)
{
    const struct prologue *prologue = &reader->file->import->prologue;
    return reader->has_one_device    ? (union value){prologue->devices.items[0].id}
           : device.number == ABSENT ? (union value){0}
                                     : device;
}

static struct memory_totals totals_of(const union value *cells)
{
    return (struct memory_totals){(int64_t)natural(cells[0]), (int64_t)natural(cells[1]),
                                  MAX(cells[2].number, -1)};
}

/* The table has only totals, so a change is the difference to the row before. The first one's size is
 * unknown. */
static void take_totals(void *context, const union value *row)
{
    enum { TIME, DEVICE, COMPONENT, STREAM, TOTALS };
    struct memory_reader *reader = context;
    struct record record;
    struct torch_memory *change = &record.torch_memory;
    const struct text *component = string_of(reader->strings, optional(row[COMPONENT]));
    bool is_workspace = text_is(component, "WORKSPACE");
    if (!(is_workspace || text_is(component, "PTA")) ||
        !begin_record(reader, RECORD_TORCH_MEMORY, row[TIME], torch_device(reader, row[DEVICE]), &record))
        return;
    bool is_first;
    int64_t *allocated = map_insert(&reader->allocated, change->device, is_workspace, &is_first);
    change->totals = totals_of(row + TOTALS);
    change->bytes = is_first ? 0 : change->totals.allocated - *allocated;
    *allocated = change->totals.allocated;
    change->change = change->bytes > 0   ? MEMORY_ALLOCATE
                     : change->bytes < 0 ? MEMORY_RELEASE
                                         : MEMORY_RECYCLE;
    change->pid = reader->file->import->prologue.capture.pid;
    change->stream = natural(row[STREAM]);
    change->is_workspace = is_workspace;
    import_add(reader->file->import, &record);
}

static int64_t time_or_unknown(union value time)
{
    return time.number < TIME_LIMIT ? (int64_t)natural(time) : 0;
}

/* A block without a stream is the graph engine's, and repeats NPU_OP_MEM. */
static void take_block(void *context, const union value *row)
{
    enum {
        TIME,
        DEVICE,
        NAME,
        SIZE,
        STREAM,
        RELEASE,
        RECYCLE,
        AT_ALLOCATION,
        AT_RELEASE = AT_ALLOCATION + 3
    };
    struct memory_reader *reader = context;
    struct record record;
    struct torch_block *block = &record.torch_block;
    if (row[STREAM].number == ABSENT || row[TIME].number == ABSENT ||
        !begin_record(reader, RECORD_TORCH_BLOCK, row[TIME], torch_device(reader, row[DEVICE]), &record))
        return;
    block->name = string_of(reader->strings, optional(row[NAME]));
    block->bytes = (int64_t)natural(row[SIZE]);
    block->stream = natural(row[STREAM]);
    block->release_ns = time_or_unknown(row[RELEASE]);
    block->recycle_ns = time_or_unknown(row[RECYCLE]);
    block->at_allocation = totals_of(row + AT_ALLOCATION);
    if (block->release_ns || block->recycle_ns)
        block->at_release = totals_of(row + AT_RELEASE);
    const struct step_span *span = step_span_at(reader->steps, block->start_ns, END_INCLUDED);
    block->profiler_step = span ? span->step->number : NONE;
    import_add(reader->file->import, &record);
}

void torch_memory_read(struct database_file *file, struct strings *strings, const struct step_spans *steps)
{
    struct memory_reader reader = {.file = file,
                                   .strings = strings,
                                   .allocated = MAP_OF(int64_t),
                                   .steps = steps,
                                   .has_one_device = file->import->prologue.devices.count == 1};
    file_scan(file, "MEMORY_RECORD",
              "!timestamp deviceId !component streamPtr !totalAllocated !totalReserved totalActive",
              take_totals, &reader);
    file_scan(file, "OP_MEMORY",
              "!allocationTime deviceId name !size streamPtr releaseTime activeReleaseTime "
              "allocationTotalAllocated "
              "allocationTotalReserved allocationTotalActive releaseTotalAllocated releaseTotalReserved "
              "releaseTotalActive",
              take_block, &reader);
    map_free(&reader.allocated);
}
