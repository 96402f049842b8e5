#include "tools/prof-import/database/marks.h"

#include "common/torch/owner_lookups.h"

/* All of aclprof's stamps have this connection id. Those of mstx's marks follow it. */
#define STAMP_CONNECTION UINT64_C(4000000000)

struct host_mark {
    struct sort_key key; /* that of its connection */
    int64_t start_ns, end_ns;
    string_id message, domain;
    uint32_t event, category, pid, thread;
};

struct mark_reader {
    struct database_file *file;
    struct strings *strings;
    struct sorter *marks;
};

static void take_mark(void *context, const union value *row)
{
    enum { START, END, EVENT, CATEGORY, MESSAGE, THREAD, DOMAIN, CONNECTION };
    struct mark_reader *reader = context;
    int64_t end_ns = row[END].number > 0 ? row[END].number : row[START].number;
    if (!check_span(reader->file, row[START].number, end_ns))
        return;
    struct host_mark *mark = sorter_add(reader->marks, connection_key(row[CONNECTION]), 0, 0);
    *mark = (struct host_mark){mark->key,
                               row[START].number,
                               end_ns,
                               optional(row[MESSAGE]),
                               optional(row[DOMAIN]),
                               optional(row[EVENT]) <= MARK_MARKER_EX ? optional(row[EVENT]) : MARK_MARKER,
                               optional(row[CATEGORY]),
                               process_of(row[THREAD]),
                               thread_of(row[THREAD])};
}

static uint64_t mark_id(uint64_t key)
{
    uint64_t first = connection_key((union value){STAMP_CONNECTION + 1});
    return key >= first ? key - first : 0;
}

static void describe(struct strings *strings, const struct host_mark *host, struct mark *mark)
{
    strings_trim(strings);
    mark->message = string_of(strings, host->message);
    mark->domain = string_of(strings, host->domain);
    mark->event = host->event;
    mark->pid = host->pid;
    mark->thread = host->thread;
    mark->is_stamp = host->key.major == connection_key((union value){STAMP_CONNECTION});
    mark->category = mark->is_stamp ? host->category : 0;
}

/* Adds the device marks up to the host's, which is NULL after the last. Returns whether that has any. */
static bool add_device_marks(struct mark_reader *reader, struct sorter *runs, const struct host_mark *host)
{
    bool has_any = false;
    for (const struct run *run; (run = sorter_peek(runs)) && (!host || run->key.major <= host->key.major);
         sorter_drop(runs)) {
        struct record record;
        record_init(&record, RECORD_DEVICE_MARK);
        struct mark *mark = &record.device_mark;
        if (host && run->key.major == host->key.major && run->has_connection) {
            describe(reader->strings, host, mark);
            mark->host_start_ns = host->start_ns;
            mark->host_end_ns = host->end_ns;
            has_any = true;
        }
        mark->start_ns = run->start_ns;
        mark->duration_ns = run->end_ns - run->start_ns;
        mark->device = run->device;
        mark->id = mark_id(run->key.major);
        mark->stream = run->stream;
        mark->task = run->id;
        mark->model = run->model;
        import_add(reader->file->import, &record);
    }
    return has_any;
}

void marks_read(struct database_file *file, struct strings *strings, struct sorter *device_marks,
                struct sorter *lookups)
{
    struct mark_reader reader = {file, strings, sorter_new(sizeof(struct host_mark))};
    file_scan(file, "MSTX_EVENTS",
              "!startNs endNs eventType category message globalTid domainId connectionId", take_mark,
              &reader);
    for (const struct host_mark *host; (host = sorter_next(reader.marks));) {
        struct record record;
        record_init(&record, RECORD_MARK);
        struct mark *mark = &record.mark;
        mark->on_device = add_device_marks(&reader, device_marks, host);
        describe(strings, host, mark);
        mark->start_ns = host->start_ns;
        mark->duration_ns = host->end_ns - host->start_ns;
        mark->id = mark_id(host->key.major);
        import_add(file->import, &record);
        if (lookups && !mark->is_stamp)
            owner_lookup_add(lookups, OWNER_OF_MARK, mark->thread, mark->start_ns, 0)->number = mark->id;
    }
    add_device_marks(&reader, device_marks, NULL);
    sorter_free(reader.marks);
}
