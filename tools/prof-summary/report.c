#include "tools/prof-summary/report.h"

const struct selection *model_selection(const struct prologue *prologue)
{
    const struct selection *selection = prologue->selections.items;
    return prologue->selections.count && selection->model != NONE ? selection : NULL;
}

void end_row_with_npu(struct table *table, uint32_t device)
{
    char name[2 * NUMBER_TEXT_LIMIT];
    *put_u64(stpcpy(name, "NPU:"), device) = '\0';
    table_string(table, name);
    table_end_row(table);
}
