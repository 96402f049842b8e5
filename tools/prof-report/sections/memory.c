#include "tools/prof-report/sections/memory.h"

#include <math.h>

#include "tools/prof-report/sections/lanes.h"

enum { PEAK_LIMIT = 40, HOLDER_LIMIT = 8, MB = 1 << 20 };

/* The component that tells most about the program comes first. */
static const struct {
    const char *name, *brief, *meaning;
} components[] = {
    {"APP", "of the process", "all that the process holds on the device, as sampled"},
    {"PTA", "of PyTorch's tensors", "the tensors in PyTorch's caching allocator"},
    {"GE", "of CANN's operators", "what CANN's graph engine allocates for its operators"},
    {"WORKSPACE", "of scratch memory", "the scratch memory of PyTorch's operators"},
    {"Device", "of all processes", "what all processes hold on the device, as sampled"},
};

/* clang-format off */
/* Each row of memory_over_time is the peak of its bucket. */
#define PEAK(heading) "max(nullif(" CELL(heading) ", 'N/A'))"
#define PEAKS \
    "SELECT json_object('Device', device, 'Component', " CELL("Component") ", " \
    "  'Allocated(MB)', " PEAK("Allocated(MB)") ", 'Reserved(MB)', " PEAK("Reserved(MB)") "), rank, device " \
    "FROM output GROUP BY device, " CELL("Component") " ORDER BY min(place)"
#define HIGHEST_FIRST "ORDER BY coalesce(" CELL("Allocated(MB)") ", " CELL("Reserved(MB)") ") DESC, place"
#define HOLDERS \
    "SELECT row FROM output WHERE " CELL("Held") " = 'at peak' ORDER BY " CELL("Size(KB)") " DESC, place LIMIT %d"
/* clang-format on */

static void write_peak(struct page *page, size_t component, const struct row *row, bool is_fact)
{
    double allocated = row_number(row, "Allocated(MB)") * MB, reserved = row_number(row, "Reserved(MB)") * MB;
    struct label peak = size_label(isnan(allocated) ? reserved : allocated);
    const char *name = components[component].name, *device = row_text(row, "Device");
    html_element(page->out, "p", "%s: %s. The peak is %s%s, on %s.", name, components[component].meaning,
                 peak.text, isnan(allocated) ? "" : " allocated", device);
    if (is_fact)
        add_fact(page, "Peak memory", peak.text,
                 format_label("%s, on %s", components[component].brief, device).text);
}

static void write_peaks(struct page *page, const struct filter_table *levels)
{
    struct filter_table peaks = derive_table(&page->filters, levels, PEAKS);
    bool is_first = true;
    for (size_t i = 0; i < COUNT_OF(components); i++) {
        struct rows highest =
            select_rows(&page->filters, &peaks,
                        "SELECT row FROM output WHERE " CELL("Component") " = ?1 " HIGHEST_FIRST " LIMIT 1",
                        components[i].name);
        if (highest.count) {
            write_peak(page, i, highest.items, is_first);
            is_first = false;
        }
    }
    html_element(page->out, "p",
                 "Allocated memory is in use. Reserved memory is taken from the device, in use or not.");
    struct label query = format_label(
        "SELECT row FROM (SELECT * FROM output " HIGHEST_FIRST " LIMIT %d) ORDER BY place", PEAK_LIMIT);
    struct rows rows = select_rows(&page->filters, &peaks, query.text, NULL);
    html_table(page->out, rows, "Device,Component,Allocated(MB)=Peak allocated,Reserved(MB)=Peak reserved");
    note_cut(page, rows.count, peaks.row_count, "peaks, the highest");
}

static void write_holders(struct page *page)
{
    struct filter_table table =
        ask_featured(page, format_label("prof-summary peak_memory -n %d", HOLDER_LIMIT).text);
    struct label query = format_label(HOLDERS, HOLDER_LIMIT);
    struct rows rows = select_rows(&page->filters, &table, query.text, NULL);
    if (!rows.count)
        return;
    html_element(page->out, "h3", "Who holds most at the peak");
    name_featured(page);
    html_table(page->out, rows,
               "Name=Allocated by,Device_id=Device,Component,Size(KB),Share(%)=Share of its peak,Blocks");
}

bool write_memory(struct page *page)
{
    static const struct series levels[] = {{"Reserved(MB)", "Reserved", "pale", NULL},
                                           {"Allocated(MB)", "Allocated", "compute", NULL}};
    struct filter_table table = ask_all(page, "prof-summary memory_over_time -n 200");
    if (!table.row_count)
        return false;
    begin_section(page, "Memory");
    write_peaks(page, &table);
    draw_lanes(page, &table, "Component", (struct series_list){levels, COUNT_OF(levels)}, UNIT_MEGABYTES);
    write_holders(page);
    return true;
}
