#include "common/select/omissions.h"

#include <stdlib.h>

static void report_omission(const struct omissions *omissions)
{
    if (omissions->any)
        warning("left out: %s", omissions->last.reason);
}

void omissions_add(struct omissions *omissions, const struct failure *why)
{
    report_omission(omissions);
    omissions->last = *why;
    omissions->any = true;
}

int omissions_exit_status(const struct omissions *omissions)
{
    if (omissions->any && !omissions->anything_kept)
        die("%s", omissions->last.reason);
    report_omission(omissions);
    return omissions->any ? EXIT_PARTIAL : EXIT_SUCCESS;
}

const char *capture_label(const struct capture *capture)
{
    return text_is_empty(capture->directory) ? "capture" : capture->directory->bytes;
}
