#include "tools/prof-import/database/calls.h"

struct call_reader {
    struct database_file *file;
    struct sorter *sorted;
};

uint64_t connection_key(union value id)
{
    return id.number < 0 || id.number == NONE ? 0 : (uint64_t)id.number + 1;
}

static void take_call(void *context, const union value *row)
{
    enum { START, END, LEVEL, THREAD, CONNECTION, NAME };
    struct call_reader *reader = context;
    if (!check_span(reader->file, row[START].number, row[END].number))
        return;
    struct import *import = reader->file->import;
    import_note_span(import, NONE, row[START].number, row[END].number);
    if (!import->prologue.capture.pid)
        import->prologue.capture.pid = process_of(row[THREAD]);
    /* Of two calls that start together, the outer one comes first. */
    struct call *call =
        sorter_add(reader->sorted, (uint64_t)row[START].number, ~(uint64_t)row[END].number, 0);
    *call = (struct call){call->key,
                          row[START].number,
                          row[END].number,
                          connection_key(row[CONNECTION]),
                          optional(row[NAME]),
                          (uint32_t)natural(row[LEVEL]),
                          thread_of(row[THREAD])};
}

struct calls calls_read(struct database_file *file)
{
    struct calls calls = {sorter_new(sizeof(struct call)), sorter_new(sizeof(struct call))};
    sorter_retain(calls.by_start);
    sorter_retain(calls.by_id);
    file_scan(file, "CANN_API", "!startNs !endNs type globalTid connectionId name", take_call,
              &(struct call_reader){file, calls.by_start});
    uint64_t number = 0;
    for (const struct call *call; (call = sorter_next(calls.by_start));) {
        struct call *copy = sorter_add(calls.by_id, call->id_key, ++number, 0);
        *copy = *call;
        copy->key = (struct sort_key){call->id_key, number};
    }
    sorter_rewind(calls.by_start);
    return calls;
}

struct caller calls_find(const struct calls *calls, uint64_t key)
{
    const struct call *call;
    while ((call = sorter_peek(calls->by_id)) && call->key.major < key)
        sorter_drop(calls->by_id);
    if (!key || !call || call->key.major != key)
        return (struct caller){0};
    return (struct caller){call->key.minor, call->start_ns, call->end_ns, call->thread, call->name};
}

void call_to_record(struct strings *strings, const struct call *call, uint64_t connection,
                    struct record *record)
{
    record_init(record, RECORD_API);
    record->api.start_ns = call->start_ns;
    record->api.duration_ns = call->end_ns - call->start_ns;
    record->api.name = string_of(strings, call->name);
    record->api.level = call->level;
    record->api.thread = call->thread;
    record->api.connection = connection;
}

void calls_free(struct calls *calls)
{
    sorter_free(calls->by_start);
    sorter_free(calls->by_id);
}
