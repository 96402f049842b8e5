#include "tools/prof-range/windows/toggle.h"

void toggle_start(struct toggle *toggle, int64_t time_ns)
{
    if (!toggle->started)
        *toggle = (struct toggle){true, time_ns};
}

void toggle_stop(struct toggle *toggle, int64_t time_ns, struct spans *windows)
{
    if (toggle->started)
        spans_add(windows, toggle->since_ns, time_ns);
    toggle->started = false;
}
