/* The reading of one result. All of it is read before any is written, so a bad one can be left out. */
#ifndef PROF_IMPORT_RESULT_IMPORT_H
#define PROF_IMPORT_RESULT_IMPORT_H

#include "common/sort/sorter.h"
#include "common/stream/stream.h"

struct import {
    const char *path;
    struct prologue prologue;
    struct text_pool texts;  /* those of the prologue */
    struct sorter *records;  /* the timed records that are complete */
    struct map device_index; /* size_t, by id: a device's place in the prologue */
    struct map group_index;  /* size_t, by device and id */
    int64_t first_ns, last_ns;
    bool lacks_work; /* the result itself shows that kernels or collectives are missing from it */
    bool failed;
    struct failure *held_failure; /* if not NULL, it takes the reason, which is then not printed */
};

void import_begin(struct import *import, const char *path, enum made_from made_from);
/* Reports the first failure, and returns false. The readers stop soon after it. */
bool import_fail(struct import *import, const char *format, ...) PRINTF_LIKE(2);

/* Widens the capture's window, and adds the device unless it is NONE. */
void import_note_span(struct import *import, uint32_t device, int64_t start_ns, int64_t end_ns);
void import_note_device(struct import *import, uint32_t device);
/* Adds the group if it is new. Returns NULL after a failure; the address lasts until the next call. */
struct group *import_group(struct import *import, uint32_t device, uint64_t id, const char *name);
/* Adds a timed record to `records`. */
void import_add(struct import *import, const struct record *record);
/* Adds a source record for the file, or for a table in it. `name` is copied. */
struct source *import_source(struct import *import, const char *name);
/* Warns that work is missing from that source, and records it as damage, unless the source has some. */
void import_note_missing(struct import *import, const char *name, const char *what);

/* Sets the windows, and puts the devices in order. Call it once, when all has been read. */
void import_close_window(struct import *import);
void import_free(struct import *import);

#endif
