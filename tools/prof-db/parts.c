#include "tools/prof-db/parts.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/base/output_dir.h"
#include "tools/prof-db/export.h"

enum { PART_LIMIT = 64 }; /* devices, each of which has an open database */

struct parts {
    struct output_dir dir;
    const struct prologue *prologue;
    struct map exports; /* by device; NONE is the host */
};

static struct db_export *part_of(struct parts *parts, uint32_t device)
{
    struct db_export **part = map_insert(&parts->exports, device, 0, NULL);
    if (*part)
        return *part;
    if (parts->exports.count > 1 + PART_LIMIT)
        die("%s: has more than %d devices; use prof-db FILE", parts->prologue->capture.directory->bytes,
            PART_LIMIT);
    char name[sizeof "device_4294967295"] = "host";
    if (device != NONE)
        snprintf(name, sizeof name, "device_%" PRIu32, device);
    char *path = output_dir_file(&parts->dir, name, NOT_SLICED, "db");
    *part = db_export_new(path, parts->prologue);
    free(path);
    return *part;
}

struct parts *parts_new(const char *directory, const struct prologue *prologue)
{
    struct parts *parts = xmalloc(sizeof *parts);
    *parts = (struct parts){{.path = directory}, prologue, MAP_OF(struct db_export *)};
    if (prologue->capture.has_host)
        part_of(parts, NONE);
    for (size_t i = 0; i < prologue->devices.count; i++)
        part_of(parts, prologue->devices.items[i].id);
    return parts;
}

void parts_add(struct parts *parts, const struct record *record, const double *counters)
{
    /* These name a device, but it is the host that records them. */
    bool is_from_host = record->type == RECORD_MEMORY || record->type == RECORD_MARK ||
                        record->type == RECORD_TORCH_MEMORY || record->type == RECORD_TORCH_BLOCK;
    if (record->type != RECORD_LAUNCH)
        db_export_add(part_of(parts, is_from_host ? NONE : record->timed.device), record, counters);
}

void parts_finish(struct parts *parts)
{
    for (size_t i = 0; i < parts->exports.count; i++)
        db_export_finish(*(struct db_export **)map_value_at(&parts->exports, i));
    map_free(&parts->exports);
    output_dir_make(&parts->dir);
    free(parts);
}
