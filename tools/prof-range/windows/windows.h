/* The ways of naming windows of time, behind one interface. */
#ifndef PROF_RANGE_WINDOWS_WINDOWS_H
#define PROF_RANGE_WINDOWS_WINDOWS_H

#include "common/analysis/record_filter.h"
#include "tools/prof-range/spans.h"

/* The first member of each kind's own structure. */
struct finder {
    bool on_host; /* device work is selected by its launch */
    /* Sees each host call and annotation of a capture. NULL if the windows do not depend on them. */
    void (*observe)(struct finder *finder, const struct record *record);
    /*
     * The capture's windows, unsealed and for the caller to free, or NULL with the reason. The finder is then
     * ready for the next capture.
     */
    struct spans *(*conclude)(struct finder *finder, const struct capture *capture, struct failure *why);
    /* Releases what the finder holds, but for itself; may be NULL. */
    void (*release)(struct finder *finder);
};

/* The arguments must outlive the finder. A bad one is fatal. */
struct finder *time_finder(const char *from_to);
struct finder *control_finder(const char *path);
struct finder *mark_finder(const char *name);
/* `stop` may be NULL. */
struct finder *switch_finder(const char *start, const char *stop);

/* Shows the finder a record, if it is one for `observe`. Names count only where the exports show them. */
void finder_show(struct finder *finder, const struct record *record);
/* The sealed windows of the capture that the finder has been shown, or NULL after noting the omission. */
struct spans *finder_windows(struct finder *finder, const struct capture *capture,
                             struct omissions *omissions);
void finder_free(struct finder *finder);

bool is_range(const struct mark *mark);

/* Starts and stops, in order of time. A start while started and a stop while stopped have no effect. */
struct toggle {
    bool started;
    int64_t since_ns;
};

void toggle_start(struct toggle *toggle, int64_t time_ns);
/* Adds the window that it closes. */
void toggle_stop(struct toggle *toggle, int64_t time_ns, struct spans *windows);

#endif
