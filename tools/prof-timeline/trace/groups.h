/* The groups of tracks that a trace can have, and the --reports switches that choose among them. */
#ifndef PROF_TIMELINE_TRACE_GROUPS_H
#define PROF_TIMELINE_TRACE_GROUPS_H

#include <stdbool.h>
#include <stdint.h>

/* The first rows of the table. Those of sampled metrics follow, and are found by name. */
enum group_id {
    GROUP_ANNOTATIONS,
    GROUP_CALLS,
    GROUP_HARDWARE,
    GROUP_STEPS,
    GROUP_DEVICE_MARKS,
    GROUP_COMMUNICATION,
    GROUP_OVERLAP,
};

enum { SORT_INDEX_LIMIT = 64, GROUP_LIMIT = 64 };

struct track_group {
    const char *name;        /* of its process; empty for the application's own */
    uint32_t sort_index;     /* groups of one name and index share a process */
    const char *switch_name; /* NULL if it is always drawn */
    bool unsorted;           /* its threads have no sort index */
    const char *title;       /* what its process is shown as, if that is not its name */
    const char *unit;        /* what its device numbers count, if not NPUs */
};

extern const struct track_group track_groups[];

/* Returns the first group of that name, which must exist. */
enum group_id group_named(const char *name);

/*
 * The groups that a --reports file turns off, a bit for each. A file that cannot be read is fatal; one with
 * bad content gets a warning, and turns off none.
 */
uint64_t read_hidden_groups(const char *path);

#endif
