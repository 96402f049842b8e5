#include "tools/prof-import/result/import.h"

#include <inttypes.h>
#include <stdlib.h>

#include "common/stream/record_sort.h"

/* A real device is in a few dozen groups. */
enum { GROUP_LIMIT = 1 << 14, GROUP_NAME_LIMIT = 256 };

void import_begin(struct import *import, const char *path, enum made_from made_from)
{
    *import = (struct import){.path = path,
                              .records = sorter_new(0),
                              .device_index = MAP_OF(size_t),
                              .group_index = MAP_OF(size_t),
                              .first_ns = TIME_LIMIT};
    struct record record;
    record_init(&record, RECORD_CAPTURE);
    record.capture.made_from = made_from;
    record.capture.imported_file = text_intern_string(&import->texts, basename(path));
    record.capture.recorded_rank = -1;
    record.capture.lacks_launches = true;
    prologue_add(&import->prologue, &record);
}

bool import_fail(struct import *import, const char *format, ...)
{
    if (import->failed)
        return false;
    va_list arguments;
    size_t length;
    va_start(arguments, format);
    char *reason = xvasprintf(&length, format, arguments);
    va_end(arguments);
    if (import->held_failure)
        fail(import->held_failure, "%s", reason);
    else
        warning("%s: %s", import->path, reason);
    free(reason);
    import->failed = true;
    return false;
}

void import_note_device(struct import *import, uint32_t device)
{
    if (device == NONE || map_find(&import->device_index, device, 0))
        return;
    if (import->device_index.count == MAX_DEVICES) {
        import_fail(import, "it has more than %d devices, which is the limit", MAX_DEVICES);
        return;
    }
    *(size_t *)map_insert(&import->device_index, device, 0, NULL) = import->prologue.devices.count;
    struct record record;
    record_init(&record, RECORD_DEVICE);
    record.device.id = device;
    record.device.directory = text_format(&import->texts.arena, "device_%" PRIu32, device);
    record.device.recorded_rank = -1;
    prologue_add(&import->prologue, &record);
}

void import_note_span(struct import *import, uint32_t device, int64_t start_ns, int64_t end_ns)
{
    import->first_ns = MIN(import->first_ns, start_ns);
    import->last_ns = MAX(import->last_ns, end_ns);
    import_note_device(import, device);
}

struct group *import_group(struct import *import, uint32_t device, uint64_t id, const char *name)
{
    if (import->group_index.count == GROUP_LIMIT) {
        import_fail(import, "it has %d communication groups or more, which is the limit", GROUP_LIMIT);
        return NULL;
    }
    bool added;
    size_t *index = map_insert(&import->group_index, device, id, &added);
    if (added) {
        struct record record;
        record_init(&record, RECORD_GROUP);
        record.group.id = id;
        record.group.name = text_intern(&import->texts, name, strnlen(name, GROUP_NAME_LIMIT));
        record.group.device = device;
        *index = import->prologue.groups.count;
        prologue_add(&import->prologue, &record);
    }
    return &import->prologue.groups.items[*index];
}

void import_add(struct import *import, const struct record *record)
{
    const struct timed *timed = &record->timed;
    import_note_span(import, timed->device, timed->start_ns, timed->start_ns + timed->duration_ns);
    sorter_add_record(import->records, (uint64_t)timed->start_ns, 0, record);
}

struct source *import_source(struct import *import, const char *name)
{
    struct record record;
    record_init(&record, RECORD_SOURCE);
    record.source.file = text_intern_string(&import->texts, name);
    prologue_add(&import->prologue, &record);
    return &import->prologue.sources.items[import->prologue.sources.count - 1];
}

void import_note_missing(struct import *import, const char *name, const char *what)
{
    struct source *source = NULL;
    for (size_t i = 0; i < import->prologue.sources.count; i++)
        if (text_is(import->prologue.sources.items[i].file, name))
            source = &import->prologue.sources.items[i];
    if (!source)
        source = import_source(import, name);
    import->lacks_work = true;
    if (import->failed || source->damage->length)
        return;
    source->decoded = true;
    source->damage = text_intern_string(&import->texts, what);
    warning("%s: %s: %s", import->path, name, what);
}

static int by_id(const void *a, const void *b)
{
    uint32_t left = ((const struct device *)a)->id, right = ((const struct device *)b)->id;
    return (left > right) - (left < right);
}

void import_close_window(struct import *import)
{
    struct prologue *prologue = &import->prologue;
    prologue->capture.start_ns = import->last_ns ? import->first_ns : 0;
    prologue->capture.end_ns = import->last_ns;
    if (prologue->devices.count)
        qsort(prologue->devices.items, prologue->devices.count, sizeof(struct device), by_id);
    for (size_t i = 0; i < prologue->devices.count; i++) {
        struct device *device = &prologue->devices.items[i];
        device->start_ns = prologue->capture.start_ns;
        device->end_ns = prologue->capture.end_ns;
        *(size_t *)map_insert(&import->device_index, device->id, 0, NULL) = i;
    }
}

void import_free(struct import *import)
{
    sorter_free(import->records);
    prologue_free(&import->prologue);
    map_free(&import->device_index);
    map_free(&import->group_index);
    text_pool_free(&import->texts);
}
