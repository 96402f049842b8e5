/* The ways of naming windows of time, behind one interface. */
#ifndef PROF_RANGE_WINDOWS_WINDOWS_H
#define PROF_RANGE_WINDOWS_WINDOWS_H

#include "common/select/omissions.h"
#include "tools/prof-range/spans.h"

/* Each kind of source has this as the first member of its own structure. */
struct window_source {
    bool selects_by_launch; /* device work is kept if it was launched in a window, wherever it ran */
    /*
     * The windows are moments in PyTorch's program. Work then counts as launched when its operator asked for
     * it, not when the task queue got to it. It may change with each finish_capture.
     */
    bool precedes_queue;
    /* Sees each host call, annotation and operator. It is NULL if no window depends on them. */
    void (*observe)(struct window_source *source, const struct record *record);
    /*
     * Returns the capture's windows, unsealed and for the caller to free, or NULL with the reason. The source
     * is then ready for the next capture.
     */
    struct spans *(*finish_capture)(struct window_source *source, const struct capture *capture,
                                    struct failure *why);
    /* Frees what the source holds, but not the source itself. It may be NULL. */
    void (*release)(struct window_source *source);
};

/* Passes calls, marks and operators on to `observe`. Like the exports, it leaves out early ones. */
void window_source_observe(struct window_source *source, const struct record *record);
/* Returns the sealed windows of the capture just observed. If there are none, adds an omission and returns
 * NULL. */
struct spans *window_source_finish_capture(struct window_source *source, const struct capture *capture,
                                           struct omissions *omissions);
void window_source_free(struct window_source *source);

bool is_range(const struct mark *mark);
/* Whether it is a record_function range or a ProfilerStep. */
bool is_user_range(const struct torch_op *op);

#endif
