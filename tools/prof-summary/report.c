#include "tools/prof-summary/report.h"

const struct selection *model_selection(const struct prologue *prologue)
{
    const struct selection *selection = prologue->selections.items;
    return prologue->selections.count && selection->model != NONE ? selection : NULL;
}

void *state_of_device(struct map *devices, uint32_t device)
{
    void *state = map_insert(devices, device, 0, NULL);
    if (devices->count > MAX_DEVICES)
        die("a capture has records of more than %d devices, which is the limit", MAX_DEVICES);
    return state;
}

void end_row_with_npu(struct table *table, uint32_t device)
{
    char name[2 * NUMBER_TEXT_LIMIT];
    *put_u64(stpcpy(name, "NPU:"), device) = '\0';
    table_string(table, name);
    table_end_row(table);
}
