#include "tools/prof-summary/reports/registry.h"

#include "tools/prof-summary/reports/samples.h"

/* --list starts with these. Other reports follow by name, and those that are made from samples come last. */
static const char *const listed_first[] = {
    "top",
    "gaps",
    "health",
    "query",
    "op_summary",
    "op_statistic",
    "api_statistic",
    "task_time",
    "communication_statistic",
    "step_trace",
    "msprof_tx",
    "memory_record",
    "operator_memory",
};

static ARRAY(struct report) reports;

static size_t place_in_list(const struct report *report)
{
    size_t place = 0;
    while (place < COUNT_OF(listed_first) && strcmp(listed_first[place], report->name) != 0)
        place++;
    return place;
}

static bool comes_before(const struct report *a, const struct report *b)
{
    size_t place_a = place_in_list(a), place_b = place_in_list(b);
    return place_a != place_b ? place_a < place_b : strcmp(a->name, b->name) < 0;
}

/* The linker decides the order of these calls, so each report is inserted at its place. */
void register_report(const struct report *report)
{
    ARRAY_RESERVE(reports, reports.count + 1);
    size_t at = reports.count++;
    for (; at > 0 && comes_before(report, &reports.items[at - 1]); at--)
        reports.items[at] = reports.items[at - 1];
    reports.items[at] = *report;
}

bool report_at(size_t index, struct report *report)
{
    if (index >= reports.count)
        return sample_report(index - reports.count, report);
    *report = reports.items[index];
    return true;
}
