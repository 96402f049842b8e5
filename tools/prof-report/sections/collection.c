#include "tools/prof-report/sections/collection.h"

/* clang-format off */
#define SETTINGS \
    "SELECT json_object('Item', CASE " CELL("Topic") " WHEN 'capture' THEN " CELL("Item") \
    "  ELSE 'window of ' || replace(" CELL("Item") ", '_', ' ') END, 'Value', trim(" CELL("Value") " || " \
    "  CASE " CELL("Note") " WHEN '' THEN '' ELSE ', ' || " CELL("Note") " END)) FROM output " \
    "WHERE " CELL("Topic") " IN ('capture', 'window') AND " CELL("Item") " != 'finished' " \
    "AND " CELL("Value") " != 'N/A' LIMIT 40"
#define UNCERTAINTY \
    "SELECT row FROM output WHERE " CELL("Topic") " = 'clock uncertainty' AND " IS_NUMBER("Value") \
    " ORDER BY " CELL("Value") " DESC LIMIT 1"
#define LACK_OF_ITEM \
    "SELECT row FROM output WHERE " CELL("Item") " = ?1 AND " CELL("Topic") " IN ('not collected', 'lost') LIMIT 1"
#define NOT_IN_SOURCE "SELECT row FROM output WHERE " CELL("Topic") " = 'not in source' LIMIT 20"
/* clang-format on */

#define LEVEL_1 "--task-time=l1", "profiler_level=ProfilerLevel.Level1"

/* Those of health's subjects that the page would show, and how each collector is told to record them. */
static const struct subject {
    const char *item; /* as health names it */
    const char *name, *msprof, *torch_npu;
} subjects[] = {
    {"task_time", "The tasks of the devices", "--task-time=l1",
     "ProfilerActivity.NPU and a profiler_level of Level0 or higher"},
    {"api_statistic", "The host's calls of CANN", "--ascendcl=on --runtime-api=on",
     "ProfilerActivity.NPU and profiler_level=ProfilerLevel.Level1"},
    {"op_summary", "The operators", LEVEL_1},
    {"op_summary: OP Type, OP State, Task Type", "The operators' cores and exact types", LEVEL_1},
    {"op_summary: HF32, Shapes, Data Types, Formats", "The shapes of tensors", LEVEL_1},
    {"op_summary: core counters", "The counters of the cores",
     "--ai-core=on --aic-mode=task-based --aic-metrics=PipeUtilization",
     "profiler_level=ProfilerLevel.Level1 and aic_metrics=AiCMetrics.PipeUtilization"},
    {"collectives: transfers and waits", "The transfers and waits of collectives", LEVEL_1},
    {"memory_record, operator_memory", "Device memory", "--task-memory=on or --sys-hardware-mem=on",
     "profile_memory=True"},
};

static const struct subject *const memory = &subjects[COUNT_OF(subjects) - 1];

/* Returns how many captures are of that source. */
static size_t name_source(struct page *page, enum made_from source, const char *kind)
{
    const struct survey *survey = page->survey;
    const char *file = NULL;
    size_t count = 0;
    for (size_t i = 0; i < survey->captures.count; i++)
        if (survey->captures.items[i].made_from == source && !count++)
            file = survey->captures.items[i].imported_file;
    if (count == 1 && !has_several_captures(page))
        html_element(page->out, "p", "The records come from %s, an exported %s, and not from raw data.", file,
                     kind);
    else if (count)
        html_element(page->out, "p",
                     "The records of %s %zu captures come from an exported %s, such as %s, "
                     "and not from raw data.",
                     count < survey->captures.count ? format_label("%zu of the", count).text : "all",
                     survey->captures.count, kind, file);
    return count;
}

void write_provenance(struct page *page)
{
    const struct survey *survey = page->survey;
    size_t databases = name_source(page, FROM_DATABASE, "database");
    size_t tables = name_source(page, FROM_TABLE, "table of kernels");
    bool is_mixed = MAX(databases, tables) < survey->captures.count;
    const struct {
        bool holds;
        const char *sentence;
    } lacks[] = {
        {survey->lacks_calls, "What the host did is unknown, and so is the cause of idle time. "},
        {survey->lacks_launches && !survey->lacks_calls,
         "The time of each launch is estimated from its call. "},
        {survey->lacks_other_tasks, "Copies and waits for events are unknown, and count as idle time. "},
        {survey->lacks_comm_tasks && survey->communicates,
         "Of a collective only the length is known, and not its transfers, waits or links. "},
        {survey->lacks_device_ids, "Which device ran the work is unknown; it is called device 0. "},
    };
    struct label unknown = {{0}};
    for (size_t i = 0; i < COUNT_OF(lacks); i++)
        if (lacks[i].holds)
            unknown = format_label("%s%s", unknown.text, lacks[i].sentence);
    if (*unknown.text)
        html_element(page->out, "p class=warning", "%s%s",
                     is_mixed ? "The following holds for some of the captures. " : "", unknown.text);
}

/* A bare PROF_* directory does not tell who collected it, so it gets the advice for both collectors. */
static struct label remedy(struct page *page, const struct subject *subject, const struct row *row)
{
    static const char no_switch[] = "no switch: ";
    const char *note = row_text(row, "Note");
    if (strcmp(row_text(row, "Topic"), "lost") == 0)
        return format_label("Lost with a damaged file.");
    if (strncmp(note, no_switch, strlen(no_switch)) == 0)
        return format_label("%s No setting of the profiler changes that.",
                            plain_sentences(&page->filters.arena, note + strlen(no_switch)));
    if (page->featured->has_framework)
        return format_label("In torch_npu's profiler, use %s.", subject->torch_npu);
    return format_label("With msprof, use %s. In torch_npu's profiler, use %s.", subject->msprof,
                        subject->torch_npu);
}

static void write_lacks(struct page *page, const struct filter_table *health, bool has_memory)
{
    struct out *list = out_in_memory(), *out = page->out;
    for (const struct subject *subject = subjects; subject != subjects + COUNT_OF(subjects); subject++) {
        struct rows rows = select_rows(&page->filters, health, LACK_OF_ITEM, subject->item);
        if (rows.count && !(subject == memory && has_memory))
            html_item(list, subject->name, remedy(page, subject, rows.items).text);
    }
    struct rows unknowns = select_rows(&page->filters, health, NOT_IN_SOURCE, NULL);
    for (const struct row *row = unknowns.items; row != unknowns.items + unknowns.count; row++)
        html_item(list, "Unknown",
                  format_label("%s. %s", row_text(row, "Item"),
                               plain_sentences(&page->filters.arena, row_text(row, "Note")))
                      .text);
    const struct surveyed_capture *capture = page->featured;
    if (capture->has_framework && !capture->has_torch_operators && capture->made_from == FROM_RAW_DATA)
        html_item(list, "PyTorch's operators",
                  "In torch_npu's profiler, use ProfilerActivity.CPU among the activities.");
    if (out_size(list)) {
        html_element(out, "h3", "What the records lack");
        out_string(out, "<ul>\n");
        out_bytes(out, list->buffer, out_size(list));
        out_string(out, "</ul>\n");
    }
    out_close(list);
}

void write_collection(struct page *page, bool has_memory)
{
    struct filter_table health =
        has_several_captures(page) ? ask_featured(page, "prof-summary health") : page->health;
    begin_section(page, "How it was collected");
    name_featured(page);
    html_table(page->out, select_rows(&page->filters, &health, SETTINGS, NULL), "Item,Value");
    struct rows clocks = select_rows(&page->filters, &health, UNCERTAINTY, NULL);
    if (clocks.count)
        html_element(page->out, "p",
                     "The offset between the device's clock and the host's is uncertain by %s. That much of "
                     "each late launch may really be launch latency.",
                     duration_label(row_number(clocks.items, "Value")).text);
    write_lacks(page, &health, has_memory);
}
