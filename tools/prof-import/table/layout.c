#include "tools/prof-import/table/layout.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>

/* A title or a spreadsheet's "sep=;" may stand above the headings. */
enum { ROWS_SEARCHED = 20, REQUIRED_COUNT = DURATION + 1 };

/* Where there are two, torch_npu's heading comes before msprof's, and a newer before an older one. */
static const char *const spellings[HEADING_COUNT][2] = {
    [NAME] = {"Name", "Op Name"},
    [START] = {"Start Time(us)", "Task Start Time(us)"},
    [DURATION] = {"Duration(us)", "Task Duration(us)"},
    [STEP] = {"Step Id"},
    [DEVICE] = {"Device_id"},
    [MODEL] = {"Model ID"},
    [TASK_ID] = {"Task ID"},
    [STREAM] = {"Stream ID"},
    [ITERATION] = {"Infer ID"},
    [TYPE] = {"Type", "OP Type"},
    [STATE] = {"OP State"},
    [CORE] = {"Accelerator Core", "Task Type"},
    [BLOCKS] = {"Block Num", "Block Dim"},
    [MIX_BLOCKS] = {"Mix Block Num", "Mix Block Dim"},
    [HF32] = {"HF32 Eligible"},
    [INPUT_SHAPES] = {"Input Shapes"},
    [INPUT_TYPES] = {"Input Data Types"},
    [INPUT_FORMATS] = {"Input Formats"},
    [OUTPUT_SHAPES] = {"Output Shapes"},
    [OUTPUT_TYPES] = {"Output Data Types"},
    [OUTPUT_FORMATS] = {"Output Formats"},
    [CONTEXT] = {"Context ID"},
};

/* People add columns of their own, so a metric must be named as the vendor names them. */
static const char metric_pattern[] =
    "@(ai[cv]_*|total_cycles|*_@(time|ratio)?(_extra)|*_rate|*_bw*|*_fops|*_datas|"
    "*_hit|*_miss*|*_victim|memory_bound|cube_utilization|r+([0-9a-f]))";

/* Compares the letters and digits, in any case. */
static bool is_spelled(const char *cell, const char *heading)
{
    for (;; cell++, heading++) {
        while (*cell && !isalnum((unsigned char)*cell))
            cell++;
        while (*heading && !isalnum((unsigned char)*heading))
            heading++;
        if (!*cell || tolower((unsigned char)*cell) != tolower((unsigned char)*heading))
            return !*cell && !*heading;
    }
}

static size_t place_of(const struct csv *csv, const char *heading, size_t from)
{
    for (size_t i = from; heading && i < csv->starts.count; i++)
        if (is_spelled(csv_cell(csv, i), heading))
            return i;
    return NO_COLUMN;
}

/* Returns how many of the required headings the row has. */
static unsigned match_headings(const struct csv *csv, struct layout *layout)
{
    unsigned required = 0;
    for (size_t i = 0; i < HEADING_COUNT; i++) {
        layout->headings[i] = spellings[i][place_of(csv, spellings[i][0], 0) == NO_COLUMN && spellings[i][1]];
        layout->places[i] = place_of(csv, layout->headings[i], 0);
        required += i < REQUIRED_COUNT && layout->places[i] != NO_COLUMN;
    }
    return required;
}

static bool find_headings(struct csv *csv, struct layout *layout)
{
    size_t missing = NAME;
    for (unsigned rows = 0, most = 0; rows < ROWS_SEARCHED; rows++) {
        csv_guess_separator(csv);
        unsigned required = csv_next(csv) ? match_headings(csv, layout) : 0;
        if (required == REQUIRED_COUNT)
            return true;
        if (required > most)
            for (most = required, missing = NAME; layout->places[missing] != NO_COLUMN;)
                missing++;
    }
    return import_fail(
        csv->import,
        "it has no column %s or %s, so it is neither a kernel_details.csv nor an op_summary_*.csv; "
        "those are read, and ascend_pytorch_profiler*.db and msprof_*.db",
        spellings[missing][0], spellings[missing][1]);
}

/* Spells a heading as a database names the metric, without the unit. The caller frees it. */
static char *metric_name(const char *heading)
{
    char *name = xstrdup(heading), *end = name;
    bool keeps_case = strstr(heading, "_datas") != NULL; /* such as GM_to_L1_datas */
    for (; isalnum((unsigned char)*heading) || *heading == '_' || *heading == ' '; heading++)
        if (*heading != ' ')
            *end++ = (char)(keeps_case ? *heading : tolower((unsigned char)*heading));
        else if (end > name && isalnum((unsigned char)heading[1]))
            *end++ = '_';
    *end = '\0';
    return name;
}

static void find_metrics(struct csv *csv, bool is_first, struct layout *layout)
{
    struct import *import = csv->import;
    size_t count = 0;
    for (size_t i = 0; i < layout->width && count < COLUMN_LIMIT; i++) {
        char *name = metric_name(csv_cell(csv, i));
        bool is_time_of_task = strstr(name, "start") || strstr(name, "wait") || strstr(name, "end_time");
        if (!is_time_of_task && fnmatch(metric_pattern, name, FNM_EXTMATCH) == 0) {
            struct column column = column_named(&import->texts, name);
            if (is_first)
                *ARRAY_PUSH(import->prologue.columns) = column;
            else if (count == import->prologue.columns.count ||
                     import->prologue.columns.items[count].name != column.name)
                count = COLUMN_LIMIT - 1;
            layout->metric_places[count++] = i;
        }
        free(name);
    }
    if (count != import->prologue.columns.count)
        import_fail(import, "it has other metrics than the slice before it");
}

bool layout_read(struct csv *csv, bool is_first, struct layout *layout)
{
    if (!find_headings(csv, layout))
        return false;
    for (size_t i = 0; i < REQUIRED_COUNT; i++)
        if (place_of(csv, layout->headings[i], layout->places[i] + 1) != NO_COLUMN)
            return import_fail(csv->import, "it has two columns %s; remove one", layout->headings[i]);
    layout->is_torch = layout->headings[NAME] == spellings[NAME][0];
    for (layout->width = csv->starts.count; is_spelled(csv_cell(csv, layout->width - 1), "");)
        layout->width--;
    find_metrics(csv, is_first, layout);
    return !csv->import->failed;
}

bool is_row_of_headings(const struct csv *csv, const struct layout *layout)
{
    return is_spelled(csv_cell(csv, layout->places[START]), layout->headings[START]);
}
