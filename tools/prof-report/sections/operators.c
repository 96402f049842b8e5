#include "tools/prof-report/sections/operators.h"

enum { ROW_LIMIT = 12 };

#define TIMES "Total Time(us),Share(%),Count,p50(us)=Median,p99(us)=99th percentile"
#define HOST_TIMES "Total Time(us),Self Time(us),Count,p50(us)=Median,p99(us)=99th percentile"

static struct rows rank(struct page *page, const char *command)
{
    struct filter_table table = ask_featured(page, format_label("%s -n %d", command, ROW_LIMIT).text);
    return first_rows(&page->filters, &table, ROW_LIMIT);
}

static void write_bounds(struct page *page)
{
    struct rows rows = rank(page, "prof-summary bound --by type");
    bool known = false, counted = false;
    for (const struct row *row = rows.items; row != rows.items + rows.count; row++) {
        known |= strcmp(row_text(row, "Bound"), "not collected") != 0 || *row_text(row, "GB/s") ||
                 *row_text(row, "Cores Used");
        counted |= *row_text(row, "Scalar(%)") != '\0';
    }
    html_element(page->out, "h3", "What bounds them");
    if (!known) {
        html_element(page->out, "p", "That is unknown without the counters of the cores.");
        return;
    }
    if (counted)
        html_element(page->out, "p",
                     "A percentage is the share of the cycles in which that part of the cores was busy. "
                     "The busiest is the bound, if it reaches half. MTE1 feeds the cube.");
    html_table(
        page->out, rows,
        "OP Type=Type,Bound,Cores Used,Cores,Cube(%),Vector(%),Scalar(%),Memory In(%),Memory Out(%),MTE1(%),"
        "GB/s,TFLOPS,Cube Peak(%)=Of the cube's peak,Doubt");
}

static void write_collectives(struct page *page)
{
    struct filter_table table = ask_featured(page, "prof-summary communication_statistic");
    if (!table.row_count)
        return;
    html_element(page->out, "h3", "Collectives");
    html_element(page->out, "p", "Their times include the wait for other ranks.");
    html_table(page->out, first_rows(&page->filters, &table, ROW_LIMIT),
               "OP Type=Type,Device_id=Device,Total Time(us),Count,Avg Time(us)=Mean,Max Time(us)=Longest");
}

void write_operators(struct page *page)
{
    struct rows types = rank(page, "prof-summary top --by type");
    if (!types.count)
        return;
    begin_section(page, "Top operators");
    name_featured(page);
    html_element(page->out, "p",
                 "Operators are grouped by type. A share is of the time of all compute operators.");
    html_table(page->out, types, "OP Type=Type," TIMES);
    write_bounds(page);
    if (page->featured->has_torch_operators) {
        html_element(page->out, "h3", "By the PyTorch operator that launched them");
        html_table(page->out, rank(page, "prof-summary top --by operator"), "Operator," TIMES);
    }
    if (page->survey->communicates)
        write_collectives(page);
}

static void write_layer(struct page *page, const struct filter_table *calls, const char *layer,
                        const char *title, const char *columns)
{
    struct label query =
        format_label("SELECT row FROM output WHERE " CELL("Layer") " = ?1 LIMIT %d", ROW_LIMIT);
    struct rows rows = select_rows(&page->filters, calls, query.text, layer);
    if (rows.count)
        html_element(page->out, "h3", "%s", title);
    html_table(page->out, rows, columns);
}

void write_host(struct page *page)
{
    struct filter_table calls = ask_featured(page, "prof-summary top --host -n 0");
    if (!calls.row_count)
        return;
    begin_section(page, "The host");
    name_featured(page);
    html_element(
        page->out, "p",
        "These times are the host's, summed over its threads. The total includes inner calls, and the self "
        "time does not.");
    write_layer(page, &calls, "PyTorch", "PyTorch's operators", "API Name=Operator," HOST_TIMES);
    write_layer(page, &calls, "CANN", "Calls of CANN", "API Name=Call," HOST_TIMES);
}
