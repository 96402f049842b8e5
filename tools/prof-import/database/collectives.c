#include "tools/prof-import/database/collectives.h"

#include <stdlib.h>

#include "tools/prof-import/database/vocabularies.h"

struct member_item {
    struct sort_key key;
    struct membership membership;
    uint64_t task; /* its globalTaskId */
};

/* What a collective needs to know of a run of its tasks. The major key is the opId. */
struct member_run {
    struct sort_key key;
    int64_t start_ns, end_ns;
    uint32_t device, stream, model, local_rank, remote_rank;
};

struct collectives {
    struct database_file *file;
    struct strings *strings;
    struct vocabularies vocabularies;
    struct sorter *ops;     /* struct collective, by connection and then by opId */
    struct sorter *members; /* struct member_item, by opId and then by task and its collective's start */
    struct sorter *member_runs, *held; /* by opId */
};

/* The runtime's hash, which raw records have in place of the name. A nameless group shows its hash. */
static uint64_t group_id(const struct text *name)
{
    size_t length = name->length - (text_ends_with(name, " Aicpu") ? strlen(" Aicpu") : 0);
    if (length && strspn(name->bytes, "0123456789") == length)
        return strtoull(name->bytes, NULL, 10);
    uint32_t high = 0, low = 0;
    for (size_t i = 0; i < length; i++) {
        high = high * 29 + (unsigned char)name->bytes[i];
        low = low * 131 + (unsigned char)name->bytes[i];
    }
    return (uint64_t)high << 32 | low;
}

static void take_op(void *context, const union value *row)
{
    enum {
        START,
        END,
        ID,
        CONNECTION,
        NAME,
        TYPE,
        GROUP,
        RELAY,
        RETRY,
        DATA_TYPE,
        ALGORITHM,
        COUNT,
        DEVICE,
        RANKS
    };
    struct collectives *collectives = context;
    if (!check_span(collectives->file, row[START].number, row[END].number))
        return;
    strings_trim(collectives->strings);
    const struct text *group_name = known_string_of(collectives->strings, optional(row[GROUP]));
    struct collective *op = sorter_add(collectives->ops, connection_key(row[CONNECTION]), 0, 0);
    *op = (struct collective){.key = op->key,
                              .start_ns = row[START].number,
                              .end_ns = row[END].number,
                              .last_task_ns = row[START].number,
                              .id = (uint64_t)row[ID].number,
                              .count = row[COUNT].number < 0 ? NONE : natural(row[COUNT]),
                              .group = group_id(group_name),
                              .data_type =
                                  vocabulary_word(&collectives->vocabularies, DATA_TYPES, row[DATA_TYPE]),
                              .name = optional(row[NAME]),
                              .type = optional(row[TYPE]),
                              .algorithm = optional(row[ALGORITHM]),
                              .group_name = optional(row[GROUP]),
                              .device = optional(row[DEVICE]),
                              .rank_size = optional(row[RANKS]),
                              .model = NONE,
                              .relay = row[RELAY].number == 1,
                              .retry = row[RETRY].number == 1,
                              .fused = text_ends_with(group_name, " Aicpu")};
}

static void take_member(void *context, const union value *row)
{
    enum {
        TASK,
        OP,
        NAME,
        PLANE,
        NOTIFY,
        RDMA,
        SOURCE,
        TARGET,
        TRANSPORT,
        SIZE,
        DATA_TYPE,
        LINK,
        MASTER,
        RATE
    };
    struct collectives *collectives = context;
    struct vocabularies *words = &collectives->vocabularies;
    strings_trim(collectives->strings);
    struct member_item *item = sorter_add(collectives->members, (uint64_t)row[OP].number, 0, 0);
    item->task = (uint64_t)row[TASK].number;
    item->membership =
        (struct membership){.bytes = row[SIZE].number == NONE ? 0 : natural(row[SIZE]),
                            .notify_id = row[NOTIFY].number == ABSENT ? 0 : (uint64_t)row[NOTIFY].number,
                            .bandwidth = row[RATE].real,
                            .transport = vocabulary_word(words, TRANSPORT_TYPES, row[TRANSPORT]),
                            .link = vocabulary_word(words, LINK_TYPES, row[LINK]),
                            .data_type = vocabulary_word(words, DATA_TYPES, row[DATA_TYPE]),
                            .rdma_type = vocabulary_word(words, RDMA_TYPES, row[RDMA]),
                            .name = optional(row[NAME]),
                            .plane = optional(row[PLANE]),
                            .local_rank = optional(row[SOURCE]),
                            .remote_rank = optional(row[TARGET]),
                            .master = optional(row[MASTER])};
}

static void join_calls(struct collectives *collectives, const struct calls *calls)
{
    struct sorter *by_id = sorter_new(sizeof(struct collective));
    sorter_retain(by_id);
    for (const struct collective *op; (op = sorter_next(collectives->ops));) {
        struct collective *copy = add_copy(by_id, op->id, 0, op, sizeof *op);
        copy->call = calls_find(calls, op->key.major);
    }
    if (sorter_count(by_id))
        sorter_rewind(calls->by_id);
    sorter_free(collectives->ops);
    collectives->ops = by_id;
}

/* A task whose collective is not in the database stays a plain task. */
static void join_members(struct collectives *collectives)
{
    struct sorter *by_task = sorter_new(sizeof(struct member_item));
    for (const struct member_item *item; (item = sorter_next(collectives->members));) {
        const struct collective *op = seek(collectives->ops, item->key.major);
        if (!op)
            continue;
        struct member_item *copy = add_copy(by_task, item->task, (uint64_t)op->start_ns, item, sizeof *item);
        copy->membership.op = *op;
    }
    sorter_rewind(collectives->ops);
    sorter_free(collectives->members);
    collectives->members = by_task;
}

struct collectives *collectives_read(struct database_file *file, struct strings *strings,
                                     const struct calls *calls)
{
    struct collectives *collectives = xmalloc(sizeof *collectives);
    *collectives = (struct collectives){file,
                                        strings,
                                        vocabularies_read(file, strings),
                                        sorter_new(sizeof(struct collective)),
                                        sorter_new(sizeof(struct member_item)),
                                        sorter_new(sizeof(struct member_run)),
                                        sorter_new(0)};
    file_scan(file, "COMMUNICATION_OP",
              "!startNs !endNs opId connectionId opName opType groupName relay retry dataType algType count "
              "deviceId rankSize",
              take_op, collectives);
    file_scan(
        file, "COMMUNICATION_TASK_INFO",
        "!globalTaskId !opId taskType planeId notifyId rdmaType srcRank dstRank transportType size dataType "
        "linkType isMaster ~bandwidth",
        take_member, collectives);
    if (sorter_count(collectives->members) && !sorter_count(collectives->ops))
        import_note_missing(file->import, "COMMUNICATION_OP",
                            "it has none of the collectives whose tasks COMMUNICATION_TASK_INFO describes");
    join_calls(collectives, calls);
    join_members(collectives);
    return collectives;
}

/*
 * A graph's task has a row for each execution, and these go to its runs in order. The window may have cut off
 * a run or a row, which shows in a run that lies outside the execution whose turn it is.
 */
bool collectives_claim(struct collectives *collectives, const struct run *run, bool is_replayed,
                       struct membership *membership)
{
    const struct member_item *item = seek(collectives->members, run->task);
    if (!item || (is_replayed && run->end_ns < item->membership.op.start_ns))
        return false;
    do {
        *membership = item->membership;
        sorter_drop(collectives->members);
        item = seek(collectives->members, run->task);
    } while (item && membership->op.end_ns < run->start_ns && item->membership.op.start_ns <= run->end_ns);
    return true;
}

struct described_run *collectives_hold(struct collectives *collectives, const struct run *run,
                                       const struct membership *membership, size_t size)
{
    struct member_run *member = sorter_add(collectives->member_runs, membership->op.id, 0, 0);
    *member = (struct member_run){member->key,
                                  run->start_ns,
                                  run->end_ns,
                                  run->device,
                                  run->stream,
                                  run->model,
                                  membership->local_rank,
                                  membership->remote_rank};
    return sorter_add(collectives->held, membership->op.id, 0, size);
}

/* What the runs of its tasks show of a collective. */
struct evidence {
    uint32_t main_stream, local_rank, least_size;
};

static struct evidence complete_op(struct collective *op, struct sorter *member_runs)
{
    struct evidence evidence = {NONE, NONE, 0};
    for (const struct member_run *run; (run = seek(member_runs, op->key.major)); sorter_drop(member_runs)) {
        op->last_task_ns = MAX(op->last_task_ns, run->start_ns);
        op->device = op->device == NONE ? run->device : op->device;
        op->model = MIN(op->model, run->model);
        if (run->end_ns == op->end_ns || (run->start_ns == op->start_ns && evidence.main_stream == NONE))
            evidence.main_stream = run->stream;
        evidence.local_rank = MIN(evidence.local_rank, run->local_rank);
        /* NONE + 1 is 0. */
        evidence.least_size = MAX(evidence.least_size, MAX(run->local_rank + 1, run->remote_rank + 1));
    }
    return evidence;
}

static void describe_group(struct collectives *collectives, const struct collective *op,
                           struct evidence evidence)
{
    strings_trim(collectives->strings);
    const struct text *name = known_string_of(collectives->strings, op->group_name);
    char *plain = xasprintf("%.*s", (int)(name->length - (op->fused ? strlen(" Aicpu") : 0)), name->bytes);
    struct group *group = import_group(collectives->file->import, op->device, op->group, plain);
    free(plain);
    if (!group)
        return;
    if (op->rank_size && op->rank_size != NONE)
        group->size = op->rank_size;
    if (evidence.local_rank != NONE)
        group->local_rank = evidence.local_rank;
    group->least_size = MAX(group->least_size, evidence.least_size);
}

/* Where the schema does not name the masters, they are the tasks on the stream that ends the collective. */
static void release_runs(struct sorter *held, const struct collective *op, uint32_t main_stream,
                         struct sorter *runs)
{
    for (const struct described_run *run; (run = seek(held, op->key.major)); sorter_drop(held)) {
        struct described_run *copy =
            add_copy(runs, (uint64_t)run->run.start_ns, run->run.task, run, run->size);
        struct membership *membership = (struct membership *)(copy + 1);
        membership->op = *op;
        if (membership->master == NONE)
            membership->master = run->run.stream == main_stream && run->run.start_ns >= op->start_ns &&
                                 run->run.end_ns <= op->end_ns;
    }
}

struct sorter *collectives_finish(struct collectives *collectives, struct sorter *runs)
{
    struct import *import = collectives->file->import;
    struct sorter *by_start = sorter_new(sizeof(struct collective));
    sorter_retain(by_start);
    for (const struct collective *next; (next = sorter_next(collectives->ops));) {
        struct collective op = *next;
        struct evidence evidence = complete_op(&op, collectives->member_runs);
        op.id = sorter_count(by_start) + 1;
        if (op.device == NONE)
            op.device = import->prologue.devices.count ? import->prologue.devices.items[0].id : 0;
        import_note_span(import, op.device, op.start_ns, op.end_ns);
        describe_group(collectives, &op, evidence);
        release_runs(collectives->held, &op, evidence.main_stream, runs);
        add_copy(by_start, (uint64_t)op.start_ns, op.id, &op, sizeof op);
    }
    import->prologue.capture.lacks_comm_tasks = sorter_count(by_start) && !sorter_count(collectives->held);
    vocabularies_free(&collectives->vocabularies);
    sorter_free(collectives->ops);
    sorter_free(collectives->members);
    sorter_free(collectives->member_runs);
    sorter_free(collectives->held);
    free(collectives);
    return by_start;
}
