#include "tools/prof-import/database/session.h"

enum { NAME_LIMIT = 256, NOTE_BYTES_LIMIT = 4 << 20, NOTE_COUNT_LIMIT = 1 << 12 };

static struct text *keep_name(struct import *import, const char *name)
{
    return text_intern(&import->texts, name, strnlen(name, NAME_LIMIT));
}

/* A session that was cut off has no end, or an impossible one. */
static void take_window(void *context, const union value *row)
{
    struct import *import = context;
    for (size_t i = 0; i < 2; i++)
        if (row[i].number > 0 && row[i].number < TIME_LIMIT)
            import_note_span(import, NONE, row[i].number, row[i].number);
}

static void take_host(void *context, const union value *row)
{
    struct import *import = context;
    struct capture *capture = &import->prologue.capture;
    if (capture->host_name->length)
        return;
    capture->host_name = keep_name(import, row[0].string);
    capture->host_uid = keep_name(import, strcmp(row[1].string, "0") == 0 ? "" : row[1].string);
}

static void take_chip(void *context, const union value *row)
{
    struct import *import = context;
    import_note_device(import, optional(row[0]));
    if (!import->prologue.capture.chip->length)
        import->prologue.capture.chip = keep_name(import, row[1].string);
}

static void take_rank(void *context, const union value *row)
{
    struct capture *capture = context;
    if (capture->rank == NONE)
        capture->rank = optional(row[0]);
}

/* The schema's version describes the file and not the run. */
static void take_note(void *context, const union value *row)
{
    struct import *import = context;
    if (strncmp(row[0].string, "SCHEMA_VERSION", strlen("SCHEMA_VERSION")) == 0 ||
        import->texts.arena.total > NOTE_BYTES_LIMIT ||
        import->prologue.framework_notes.count == NOTE_COUNT_LIMIT)
        return;
    *ARRAY_PUSH(import->prologue.framework_notes) =
        (struct framework_note){keep_name(import, row[0].string),
                                text_new(&import->texts.arena, row[1].string, strlen(row[1].string))};
}

void session_read(struct database_file *file)
{
    struct import *import = file->import;
    file_scan(file, "SESSION_TIME_INFO", "startTimeNs endTimeNs", take_window, import);
    file_scan(file, "HOST_INFO", "$hostName $hostUid", take_host, import);
    file_scan(file, "NPU_INFO", "id $name", take_chip, import);
    file_scan(file, "RANK_DEVICE_MAP", "rankId", take_rank, &import->prologue.capture);
    file_scan(file, "META_DATA", "$name $value", take_note, import);
}
