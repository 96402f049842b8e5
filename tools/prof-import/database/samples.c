#include "tools/prof-import/database/samples.h"

#include "common/metrics/metrics.h"

/* Every table's row begins with these. */
enum { TIME, DEVICE, FIRST_VALUE };

struct sample_reader {
    struct database_file *file;
    struct strings *strings;
    struct map users, modules; /* the names of ENUM_MEMORY and of ENUM_MODULE */
};

static struct cell number_cell(uint64_t number)
{
    return (struct cell){.kind = CELL_INTEGER, .integer = (int64_t)MIN(number, INT64_MAX)};
}

static struct cell text_cell(const struct sample_reader *reader, const char *string)
{
    return (struct cell){.kind = CELL_TEXT, .text = text_intern_string(&reader->file->import->texts, string)};
}

/* The cells are the metric's first values, in its order. */
static void add_sample(struct sample_reader *reader, const union value *row, const char *metric,
                       struct cell *cells, size_t count)
{
    struct import *import = reader->file->import;
    if (!check_moment(reader->file, row[TIME], row[DEVICE]))
        return;
    const char *const *names = metric_find(metric)->values;
    for (size_t i = 0; i < count; i++)
        cells[i].name = text_intern_string(&import->texts, names[i]);
    struct record record;
    record_init(&record, RECORD_SAMPLE);
    record.sample.start_ns = row[TIME].number;
    record.sample.device = optional(row[DEVICE]);
    record.sample.metric = text_intern_string(&import->texts, metric);
    record.sample.values = (struct cells){cells, count};
    import_add(import, &record);
}

static void take_usage(void *context, const union value *row)
{
    enum { USER = FIRST_VALUE, DDR, HBM };
    struct sample_reader *reader = context;
    strings_trim(reader->strings);
    bool is_app = text_is(name_or_string(reader->strings, &reader->users, row[USER]), "app");
    struct cell cells[] = {text_cell(reader, is_app ? "APP" : "Device"), number_cell(natural(row[DDR])),
                           number_cell(natural(row[HBM])),
                           number_cell(natural(row[DDR]) + natural(row[HBM]))};
    add_sample(reader, row, "npu_mem", cells, COUNT_OF(cells));
}

static void take_module_usage(void *context, const union value *row)
{
    enum { MODULE = FIRST_VALUE, RESERVED };
    struct sample_reader *reader = context;
    const struct text *name = name_of(&reader->modules, row[MODULE].number);
    struct cell cells[] = {number_cell(natural(row[MODULE])),
                           text_cell(reader, name ? name->bytes : "UNKNOWN"),
                           number_cell(natural(row[RESERVED]))};
    add_sample(reader, row, "npu_module_mem", cells, COUNT_OF(cells) - (row[RESERVED].number < 0));
}

static void take_frequency(void *context, const union value *row)
{
    struct cell cell = number_cell(natural(row[FIRST_VALUE]));
    if (cell.integer)
        add_sample(context, row, "core_frequency", &cell, 1);
}

void samples_read(struct database_file *file, struct strings *strings)
{
    struct sample_reader reader = {file, strings, names_read(file, "ENUM_MEMORY"),
                                   names_read(file, "ENUM_MODULE")};
    file_scan(file, "NPU_MEM", "!timestampNs !deviceId !type ddr|ddrUsage hbm|hbmUsage", take_usage, &reader);
    file_scan(file, "NPU_MODULE_MEM", "!timestampNs !deviceId !moduleId totalReserved", take_module_usage,
              &reader);
    file_scan(file, "AICORE_FREQ", "!timestampNs !deviceId freq", take_frequency, &reader);
    map_free(&reader.users);
    map_free(&reader.modules);
}
