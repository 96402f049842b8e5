#include "tools/prof-range/windows/windows.h"

#include <stdlib.h>

void finder_show(struct finder *finder, const struct record *record)
{
    if (finder->observe && (record->type == RECORD_API || record->type == RECORD_MARK) &&
        !record->timed.early)
        finder->observe(finder, record);
}

static bool misses_capture(struct spans *windows, const struct capture *capture)
{
    struct span first;

    return !spans_find(windows, capture->start_ns, &first) ||
           (capture->end_ns && first.start_ns > capture->end_ns);
}

struct spans *finder_windows(struct finder *finder, const struct capture *capture,
                             struct omissions *omissions)
{
    struct failure why, labelled;
    struct spans *windows = finder->conclude(finder, capture, &why);

    if (!windows) {
        fail(&labelled, "%s: %s", capture_label(capture), why.reason);
        omissions_add(omissions, &labelled);
        return NULL;
    }
    omissions->anything_kept = true;
    spans_seal(windows);
    if (misses_capture(windows, capture))
        warning("%s: no window falls in the time of the capture; prof-range --list shows that time",
                capture_label(capture));
    return windows;
}

void finder_free(struct finder *finder)
{
    if (finder && finder->release)
        finder->release(finder);
    free(finder);
}

bool is_range(const struct mark *mark)
{
    return mark->event == MARK_PUSH_POP || mark->event == MARK_START_END;
}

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
