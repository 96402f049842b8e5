#include "tools/prof-import/database/memory.h"

#include <strings.h>

#include "common/metrics/metrics.h"

struct memory_reader {
    struct database_file *file;
    struct strings *strings;
    struct map kinds,
        modules;          /* the names of ENUM_MEMORY, which only the first schema has, and of ENUM_MODULE */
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
    return check_span(reader->file, record->timed.device == NONE ? 0 : time.number, time.number);
}

static const struct text *kind_of(struct memory_reader *reader, union value kind)
{
    const struct text *name = name_of(&reader->kinds, kind.number);
    return name ? name : string_of(reader->strings, optional(kind));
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
    if (memory->bytes > 0 && text_is(kind_of(reader, row[KIND]), "release"))
        memory->bytes = -memory->bytes;
    memory->total_allocated = natural(row[ALLOCATED]);
    memory->total_reserved = natural(row[RESERVED]);
    import_add(reader->file->import, &record);
}

static struct cell number_cell(uint64_t number)
{
    return (struct cell){.kind = CELL_INTEGER, .integer = (int64_t)MIN(number, INT64_MAX)};
}

/* The cells are the metric's first values, in its order. */
static void add_sample(struct import *import, struct record *record, const char *metric, struct cell *cells,
                       size_t count)
{
    const char *const *names = metric_find(metric)->values;
    for (size_t i = 0; i < count; i++)
        cells[i].name = text_intern_string(&import->texts, names[i]);
    record->sample.metric = text_intern_string(&import->texts, metric);
    record->sample.values = (struct cells){cells, count};
    import_add(import, record);
}

static void take_usage(void *context, const union value *row)
{
    enum { TIME, DEVICE, KIND, DDR, HBM };
    struct memory_reader *reader = context;
    struct import *import = reader->file->import;
    struct record record;
    if (!begin_record(reader, RECORD_SAMPLE, row[TIME], row[DEVICE], &record))
        return;
    bool is_app = strcasecmp(kind_of(reader, row[KIND])->bytes, "app") == 0;
    struct cell cells[] = {
        {.kind = CELL_TEXT, .text = text_intern_string(&import->texts, is_app ? "APP" : "Device")},
        number_cell(natural(row[DDR])),
        number_cell(natural(row[HBM])),
        number_cell(natural(row[DDR]) + natural(row[HBM]))};
    add_sample(import, &record, "npu_mem", cells, COUNT_OF(cells));
}

static void take_module_usage(void *context, const union value *row)
{
    enum { TIME, DEVICE, MODULE, RESERVED };
    struct memory_reader *reader = context;
    struct import *import = reader->file->import;
    struct record record;
    if (!begin_record(reader, RECORD_SAMPLE, row[TIME], row[DEVICE], &record))
        return;
    struct text *name = name_of(&reader->modules, row[MODULE].number);
    struct cell cells[] = {
        number_cell(natural(row[MODULE])),
        {.kind = CELL_TEXT, .text = name ? name : text_intern_string(&import->texts, "UNKNOWN")},
        number_cell(natural(row[RESERVED]))};
    add_sample(import, &record, "npu_module_mem", cells, COUNT_OF(cells) - (row[RESERVED].number < 0));
}

void device_memory_read(struct database_file *file, struct strings *strings)
{
    struct memory_reader reader = {.file = file,
                                   .strings = strings,
                                   .kinds = names_read(file, "ENUM_MEMORY"),
                                   .modules = names_read(file, "ENUM_MODULE")};
    file_scan(file, "NPU_OP_MEM",
              "!timestampNs !deviceId operatorName !addr !type !size globalTid !totalAllocate !totalReserve",
              take_operator_memory, &reader);
    file_scan(file, "NPU_MEM", "!timestampNs !deviceId !type !ddr|ddrUsage !hbm|hbmUsage", take_usage,
              &reader);
    file_scan(file, "NPU_MODULE_MEM", "!timestampNs !deviceId !moduleId totalReserved", take_module_usage,
              &reader);
    map_free(&reader.kinds);
    map_free(&reader.modules);
}

/* A process may call device 4 "npu:0", so if the capture has only one device, the capture's number is used.
 */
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
