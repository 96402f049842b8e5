#include "tools/prof-summary/reports/registry.h"

enum { DEVICE_LIMIT = 4096 };

static const struct report *const reports[] = {
    &top_report,
    &gaps_report,
    &health_report,
    &query_report,
    &op_summary_report,
    &op_statistic_report,
    &api_statistic_report,
    &task_time_report,
    &communication_statistic_report,
    &step_trace_report,
    &msprof_tx_report,
    &memory_record_report,
    &operator_memory_report,
};

bool report_at(size_t index, struct report *report)
{
    if (index >= COUNT_OF(reports))
        return sample_report(index - COUNT_OF(reports), report);
    *report = *reports[index];
    return true;
}

void *begin_plain_report(const struct assignment *assignment)
{
    sheet_columns(assignment->sheet, assignment->report->detail);
    return assignment->sheet;
}

void end_plain_report(void *sheet)
{
    (void)sheet;
}

const struct selection *model_selection(const struct prologue *prologue)
{
    const struct selection *selection = prologue->selections.items;
    return prologue->selections.count && selection->model != NONE ? selection : NULL;
}

void *state_of_device(struct map *devices, uint32_t device)
{
    void *state = map_insert(devices, device, 0, NULL);
    if (devices->count > DEVICE_LIMIT)
        die("a capture has records of more than %d devices, which is the limit", DEVICE_LIMIT);
    return state;
}
