#include "tools/prof-range/windows/windows.h"

#include <stdlib.h>

void window_source_observe(struct window_source *source, const struct record *record)
{
    bool has_name =
        record->type == RECORD_API || record->type == RECORD_MARK || record->type == RECORD_TORCH_OP;

    if (source->observe && has_name && !record->timed.early)
        source->observe(source, record);
}

static bool misses_capture(struct spans *windows, const struct capture *capture)
{
    struct span first;

    return !spans_find(windows, capture->start_ns, &first) ||
           (capture->end_ns && first.start_ns > capture->end_ns);
}

struct spans *window_source_finish_capture(struct window_source *source, const struct capture *capture,
                                           struct omissions *omissions)
{
    struct failure why, labelled;
    struct spans *windows = source->finish_capture(source, capture, &why);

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

void window_source_free(struct window_source *source)
{
    if (source && source->release)
        source->release(source);
    free(source);
}

bool is_range(const struct mark *mark)
{
    return mark->event == MARK_PUSH_POP || mark->event == MARK_START_END;
}

bool is_user_range(const struct torch_op *op)
{
    return op->scope == SCOPE_USER_RANGE || op->is_step;
}
