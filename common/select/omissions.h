/*
 * A filter leaves out the captures and devices that lack what was asked for. Each omission is a warning if
 * something else was kept, and the last one is a failure if nothing was.
 */
#ifndef COMMON_SELECT_OMISSIONS_H
#define COMMON_SELECT_OMISSIONS_H

#include "common/stream/stream.h"

/* Start with all members zero. */
struct omissions {
    struct failure last; /* not yet reported, since it may turn out to be fatal */
    bool any;
    bool anything_kept; /* set by the caller */
};

void omissions_add(struct omissions *omissions, const struct failure *why);
/* Dies if there are omissions and nothing was kept, so call it before stream_finish. */
int omissions_exit_status(const struct omissions *omissions);

/* Returns the name by which a message refers to the capture. */
const char *capture_label(const struct capture *capture);

#endif
