#include "tools/prof-decode/host/calls.h"

#include <stdlib.h>

#include "tools/prof-decode/capture/dictionary.h"
#include "tools/prof-decode/capture/raw_reader.h"

/* api_event.data. A record whose end is all ones is an event, and its begin is its time. */
enum { LEVEL_AT = 2, TYPE_AT = 4, THREAD_AT = 8, REQUEST_AT = 12, BEGIN_AT = 16, END_AT = 24, ITEM_AT = 32 };

static const struct layout api_layout = {.size = 40, .recognize = has_host_magic, .checks_suspects = true};

static const char *const acl_families[] = {
    [1] = "ACL_OP",     [2] = "ACL_MODEL",   [3] = "ACL_RTS",   [4] = "ACL_OTHERS",
    [5] = "ACL_NN",     [6] = "ACL_ASCENDC", [7] = "HOST_HCCL", [9] = "ACL_DVPP",
    [10] = "ACL_GRAPH", [11] = "ACL_ATB",    [12] = "ACL_HIXL",
};

static struct call_kind describe_kind(struct calls *calls, uint32_t level, uint32_t type)
{
    struct text *name = type_name(calls->files, level, type);
    struct call_kind kind = {
        .level = level,
        .name = name,
        .mode = name,
        .is_step_info = level == LEVEL_NODE && text_is(name, "step_info"),
        .is_model_load = level == LEVEL_MODEL && text_is(name, "ModelLoad"),
        .wait = wait_of_call(name),
        .is_master = text_is(name, "master"),
        .orders_streams = text_is(name, "aclrtRecordEvent") || text_is(name, "aclrtStreamWaitEvent"),
    };
    kind.item_is_number = level == LEVEL_MODEL || kind.is_step_info;
    if (level == LEVEL_ACL) {
        uint32_t family = type >> 16;
        bool named = family < COUNT_OF(acl_families) && acl_families[family];
        kind.mode = intern_name(calls->files, named ? acl_families[family] : "ACL_OTHERS");
        kind.id = name;
    }
    return kind;
}

static uint32_t kind_number(struct calls *calls, const uint8_t *record)
{
    bool added;
    uint32_t *number =
        map_insert(&calls->kind_numbers, u32_at(record, TYPE_AT), u16_at(record, LEVEL_AT), &added);
    if (added) {
        *number = (uint32_t)calls->kinds.count;
        *ARRAY_PUSH(calls->kinds) = describe_kind(calls, u16_at(record, LEVEL_AT), u32_at(record, TYPE_AT));
    }
    return *number;
}

/* Returns false if the times cannot be those of a call. */
static bool add_call(struct calls *calls, const uint8_t *record, uint64_t begin, uint64_t end)
{
    const struct clock *clock = &calls->files->host->clocks[CLOCK_STAMP];
    int64_t begin_ns = clock_time(clock, begin);
    int64_t end_ns = clock_time(clock, end);
    uint64_t duration_ns = (uint64_t)(end_ns - begin_ns);
    if (duration_ns >> CALL_DURATION_BITS)
        return false;
    uint32_t number = kind_number(calls, record);
    const struct call_kind *kind = &calls->kinds.items[number];
    uint64_t item = u64_at(record, ITEM_AT);
    uint64_t minor = ~((uint64_t)kind->level << CALL_DURATION_BITS | duration_ns);
    struct call *call = sorter_add(calls->sorted, (uint64_t)begin_ns, minor, sizeof *call);
    call->thread = u32_at(record, THREAD_AT);
    call->kind = number;
    call->item = !item                  ? NULL
                 : kind->item_is_number ? decimal_text(calls->files, item)
                                        : hashed_name(calls->files, item);
    if (kind->wait != WAITS_NOT)
        *(struct call *)sorter_add(calls->waits, call->key.major, minor, sizeof *call) = *call;
    if (kind->level == LEVEL_MODEL) {
        struct call_request *request =
            sorter_add(calls->requests, (uint64_t)begin_ns, minor, sizeof *request);
        request->id = u32_at(record, REQUEST_AT);
    }
    calls->last_ns = MAX(calls->last_ns, end_ns);
    return true;
}

/* Two events that agree in everything but their time are the two ends of a call. */
static bool add_event(struct calls *calls, struct map *open_events, const uint8_t *record)
{
    uint64_t identity = hash_bytes(record, BEGIN_AT);
    uint64_t item = u64_at(record, ITEM_AT);
    bool added;
    uint64_t *begin = map_insert(open_events, identity, item, &added);
    if (added) {
        *begin = u64_at(record, BEGIN_AT);
        return true;
    }
    bool valid = !*begin || add_call(calls, record, *begin, u64_at(record, BEGIN_AT));
    map_remove(open_events, identity, item);
    return valid;
}

/*
 * Judges a record that damage follows. The item is its last field, so damage reaches it first. An item of
 * 0 may have been zeroed, and is accepted only at the levels whose calls need none.
 */
static bool looks_whole(const struct calls *calls, const uint8_t *record)
{
    uint64_t item = u64_at(record, ITEM_AT);
    uint32_t level = u16_at(record, LEVEL_AT);
    return item ? hash_is_known(calls->files, item)
                : (level == LEVEL_ACL || level == LEVEL_RUNTIME) && u64_at(record, END_AT);
}

struct calls *calls_read(const struct capture_files *files)
{
    struct calls *calls = xmalloc(sizeof *calls);
    *calls = (struct calls){.files = files,
                            .sorted = sorter_new(sizeof(struct call)),
                            .requests = sorter_new(sizeof(struct call_request)),
                            .waits = sorter_new(sizeof(struct call)),
                            .kind_numbers = MAP_OF(uint32_t),
                            .load_ends = MAP_OF(int64_t)};
    sorter_retain(calls->sorted);

    struct map open_events = MAP_OF(uint64_t);
    struct host_reader reader = {.host = calls->files->host, .name = "api_event.data", .layout = &api_layout};
    for (const uint8_t *record; (record = host_record(&reader));) {
        uint64_t begin = u64_at(record, BEGIN_AT);
        uint64_t end = u64_at(record, END_AT);
        bool valid = !raw_suspect(reader.raw) || looks_whole(calls, record);
        /* The item of a launch is the name of its operator. */
        if (!u64_at(record, ITEM_AT) && raw_is_zeroed_from(reader.raw, ITEM_AT) &&
            u16_at(record, LEVEL_AT) == LEVEL_NODE)
            valid = valid && !text_is(type_name(files, LEVEL_NODE, u32_at(record, TYPE_AT)), "launch");
        if (valid && end == UINT64_MAX)
            valid = add_event(calls, &open_events, record);
        else if (valid && begin)
            valid = add_call(calls, record, begin, end);
        if (!valid)
            raw_reject(reader.raw);
    }
    map_free(&open_events);
    return calls;
}

/* A model's load, and the calls of its thread inside it, are shown even if they precede the collection. */
static bool belongs_to_load(struct calls *calls, const struct call *call)
{
    if (calls->kinds.items[call->kind].is_model_load) {
        int64_t *latest = map_insert(&calls->load_ends, call->thread, 0, NULL);
        *latest = MAX(*latest, call_end(call));
    }
    const int64_t *load_end = map_find(&calls->load_ends, call->thread, 0);
    return load_end && call_end(call) <= *load_end;
}

void call_to_record(struct calls *calls, const struct call *call, uint64_t connection, struct record *record)
{
    const struct call_kind *kind = &calls->kinds.items[call->kind];
    int64_t window_ns = calls->files->host->start_ns;
    bool in_load = call_begin(call) < window_ns && belongs_to_load(calls, call);
    record_init(record, RECORD_API);
    struct api *api = &record->api;
    api->start_ns = call_begin(call);
    api->duration_ns = call_end(call) - call_begin(call);
    api->early = call_end(call) < window_ns && !in_load;
    api->name = kind->level == LEVEL_COMMUNICATION && call->item ? call->item : kind->name;
    api->level = kind->level;
    api->thread = call->thread;
    api->connection = connection;
    api->mode = kind->mode;
    api->id = kind->id;
    api->item = call->item;
}

void calls_prepare(struct calls *calls)
{
    /* The count is kept apart until the end, since other threads read the members beside it. */
    uint64_t count = 0;
    calls->prepared = prepared_new(RECORD_API);
    sorter_rewind_once(calls->sorted);
    for (const struct call *call; (call = sorter_peek(calls->sorted)); sorter_drop(calls->sorted), count++) {
        struct record record;
        call_to_record(calls, call, count + 1, &record);
        if (!prepared_add(calls->prepared, &record))
            break;
    }
    calls->prepared_count = count;
}

void calls_free(struct calls *calls)
{
    prepared_free(calls->prepared);
    sorter_free(calls->waits);
    sorter_free(calls->sorted);
    sorter_free(calls->requests);
    free(calls->kinds.items);
    map_free(&calls->kind_numbers);
    map_free(&calls->load_ends);
    free(calls);
}
