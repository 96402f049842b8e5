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
