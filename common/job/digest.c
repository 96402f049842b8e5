#include "common/job/digest.h"

#include <stdlib.h>
#include <string.h>

#include "common/collectives/open_ops.h"
#include "common/job/capture_time.h"
#include "common/stream/device_states.h"

struct device_sums {
    struct digest_record total;
    int64_t computing_until_ns, busy_until_ns;
    int64_t busy_ns; /* in which it computed or communicated */
    bool communicates;
};

/* What only the comm_op record tells of an open operator. */
struct op_notes {
    int64_t computed_before_ns;
    uint32_t step;
    bool fused;
};

/* Its key is its series (see add_calls) and its number. */
struct op_call {
    struct sort_key key;
    struct digest_record record;
    uint32_t name_length;
    char name[];
};

struct digest {
    digest_consumer *consume;
    void *context;
    struct map devices;     /* to struct device_sums */
    struct map memberships; /* (device, group) to its index in this map */
    struct open_ops *ops;
    struct map notes; /* (device, operator) to struct op_notes */
    struct sorter *calls;
    struct traffic_sums links; /* major key: membership and transport; minor key: remote rank */
    bool is_passed_on;         /* the capture is a digest already */
};

/* A membership is one device in one group. Each costs memory, and a real device has a few dozen. */
enum { MEMBERSHIP_LIMIT = 1 << 16 };

struct digest *digest_new(digest_consumer *consume, void *context)
{
    struct digest *digest = xmalloc(sizeof *digest);
    *digest = (struct digest){.consume = consume,
                              .context = context,
                              .devices = MAP_OF(struct device_sums),
                              .memberships = MAP_OF(size_t),
                              .ops = open_ops_new(),
                              .notes = MAP_OF(struct op_notes),
                              .calls = sorter_new(0)};
    return digest;
}

static struct device_sums *sums_of(struct digest *digest, uint32_t device)
{
    return state_of_device_or_die(&digest->devices, device,
                                  "a capture has more than %d devices, which is the limit");
}

static size_t membership_of(struct digest *digest, const struct analysis *analysis)
{
    bool added;
    size_t *membership = map_insert(&digest->memberships, analysis->device, analysis->group, &added);
    if (added)
        *membership = digest->memberships.count - 1;
    if (*membership >= MEMBERSHIP_LIMIT)
        die("a capture has more than %d communication groups, which is the limit", MEMBERSHIP_LIMIT);
    return *membership;
}

static void extend_work(struct device_sums *sums, int64_t start_ns, int64_t end_ns)
{
    sums->total.start_ns = sums->total.start_ns ? MIN(sums->total.start_ns, start_ns) : start_ns;
    sums->total.end_ns = MAX(sums->total.end_ns, MIN(end_ns, TIME_LIMIT - 1));
}

/* Streams overlap, and that time counts once. Returns what a record adds to those that started before it. */
static int64_t cover(int64_t *until_ns, int64_t start_ns, int64_t duration_ns)
{
    int64_t from_ns = MAX(start_ns, *until_ns);
    *until_ns = MAX(*until_ns, MIN(start_ns + duration_ns, TIME_LIMIT - 1));
    return MAX(0, *until_ns - from_ns);
}

static void add_kernel(struct digest *digest, const struct task *task)
{
    struct device_sums *sums = sums_of(digest, task->device);
    extend_work(sums, task->start_ns, task->start_ns + task->duration_ns);
    sums->total.compute_ns += cover(&sums->computing_until_ns, task->start_ns, task->duration_ns);
    sums->busy_ns += cover(&sums->busy_until_ns, task->start_ns, task->duration_ns);
}

/* No kernel that starts after that time may have been added. */
static int64_t computed_before(const struct device_sums *sums, int64_t time_ns)
{
    return MAX(0, sums->total.compute_ns - MAX(0, sums->computing_until_ns - time_ns));
}

static void begin_operator(struct digest *digest, const struct comm_op *op)
{
    struct device_sums *sums = sums_of(digest, op->device);
    sums->busy_ns += cover(&sums->busy_until_ns, op->start_ns, op->duration_ns);
    open_ops_begin(digest->ops, op);
    *(struct op_notes *)map_insert(&digest->notes, op->device, op->id, NULL) = (struct op_notes){
        computed_before(sums, op->start_ns), step_of_work(&op->origin, &op->owner), op->fused};
}

/* Takes "_123" off the end of the first `*length` bytes. */
static bool cut_number(const char *name, uint32_t *length, int64_t *number)
{
    enum { DIGIT_LIMIT = 18 };
    uint32_t start = *length;
    while (start > 0 && name[start - 1] >= '0' && name[start - 1] <= '9')
        start--;
    if (start == 0 || start == *length || *length - start > DIGIT_LIMIT || name[start - 1] != '_')
        return false;
    *number = strtoll(name + start, NULL, 10);
    *length = start - 1;
    return true;
}

static struct digest_record call_of(struct digest *digest, const struct analysis *analysis)
{
    struct digest_record call = {
        .kind = analysis->point_to_point ? DIGEST_EXCHANGE : DIGEST_COLLECTIVE,
        .device = analysis->device,
        .group = analysis->group,
        .op = (int64_t)(analysis->id % TIME_LIMIT),
        .step = NONE,
        .start_ns = analysis->start_ns,
        .elapse_ns = analysis->times.elapse_ns,
        .wait_ns = analysis->times.wait_ns,
        .remote_rank = NONE,
        .detailed_ops = analysis->has_details && analysis->has_waits,
    };
    const struct op_notes *notes = map_find(&digest->notes, analysis->device, analysis->id);
    struct device_sums *sums = sums_of(digest, call.device);
    /* A fused operator's kernel runs even while it waits. An operator without a record is not in busy_ns. */
    if (notes && !notes->fused)
        call.hidden_ns =
            MAX(0, computed_before(sums, call.start_ns + call.elapse_ns) - notes->computed_before_ns);
    else
        add_capped(&sums->total.exposed_ns, call.elapse_ns);
    if (notes) {
        call.step = notes->step;
        map_remove(&digest->notes, analysis->device, analysis->id);
    }
    return call;
}

/* An operator's name ends in its number within the group, and its run. */
static void add_calls(struct digest *digest, const struct analysis *analysis, size_t membership)
{
    struct digest_record record = call_of(digest, analysis);
    const char *name = analysis->name->bytes;
    uint32_t length = analysis->name->length;
    if (cut_number(name, &length, &record.run))
        cut_number(name, &length, &record.own_number);
    if (length >= strlen("_-1") && memcmp(name + length - strlen("_-1"), "_-1", strlen("_-1")) == 0)
        return; /* it began before the capture, and has no number to be matched by */
    uint64_t series = SERIES_COUNT * membership + series_of(analysis->name);
    for (size_t i = 0; i < MAX(analysis->legs.count, 1); i++) {
        if (analysis->legs.count)
            record.remote_rank = analysis->legs.items[i].peer;
        if (analysis->legs.count > 1) {
            const struct leg *leg = &analysis->legs.items[i];
            record.start_ns = leg->start_ns;
            record.elapse_ns = leg->end_ns - leg->start_ns;
            record.wait_ns = leg->wait_ns;
        }
        struct op_call *call =
            sorter_add(digest->calls, series, (uint64_t)record.own_number, sizeof *call + length);
        call->record = record;
        call->name_length = length;
        memcpy(call->name, name, length);
    }
}

static void add_links(struct digest *digest, struct analysis *analysis, size_t membership)
{
    traffic_sums_rewind(&analysis->pairs);
    for (const struct traffic_sum *pair; (pair = traffic_sums_next(&analysis->pairs));)
        if (pair->transport != TRANSPORT_LOCAL) {
            struct traffic_sum link = *pair;
            link.key.major = membership * TRANSPORT_COUNT + pair->transport;
            traffic_sums_add(&digest->links, &link);
        }
}

static void finish_operators(struct digest *digest, int64_t now_ns)
{
    for (struct analysis *analysis; (analysis = open_ops_next_done(digest->ops, now_ns));) {
        struct device_sums *sums = sums_of(digest, analysis->device);
        sums->communicates = true;
        sums->total.detailed_ops += analysis->has_details;
        add_capped(&sums->total.wait_ns, analysis->times.wait_ns);
        add_capped(&sums->total.transit_ns, analysis->times.transit_ns);
        extend_work(sums, analysis->start_ns, analysis->start_ns + analysis->times.elapse_ns);
        size_t membership = membership_of(digest, analysis);
        add_calls(digest, analysis, membership);
        add_links(digest, analysis, membership);
    }
}

void digest_add(struct digest *digest, const struct record *record)
{
    if (!digest_reads(record->type) || (record->timed.early && record->type != RECORD_SAMPLE))
        return;
    finish_operators(digest, record->timed.start_ns);
    struct digest_record stored;
    if (record->type == RECORD_TASK && record->task.computing) {
        add_kernel(digest, &record->task);
    } else if (record->type == RECORD_COMM_OP) {
        begin_operator(digest, &record->comm_op);
    } else if (record->type == RECORD_COMM_TASK) {
        open_ops_add(digest->ops, &record->comm_task);
    } else if (record->type == RECORD_SAMPLE && digest_record_read(&record->sample, &stored)) {
        digest->is_passed_on = true;
        digest->consume(digest->context, &stored);
    }
}

static void emit_totals(struct digest *digest)
{
    for (size_t i = 0; i < digest->devices.count; i++) {
        struct device_sums *sums = map_value_at(&digest->devices, i);
        sums->total.kind = DIGEST_TOTAL;
        add_capped(&sums->total.exposed_ns, MAX(0, sums->busy_ns - sums->total.compute_ns));
        sums->total.device = (uint32_t)map_key_at(&digest->devices, i)[0];
        if (sums->communicates)
            digest->consume(digest->context, &sums->total);
    }
}

/*
 * All members of a group call its collectives in the same order, but each has its own sends and receives in
 * between, which use up numbers too. Subtracting those makes the numbers agree across the members.
 */
static void emit_calls(struct digest *digest)
{
    struct arena texts = {0};
    struct sort_key last_skipped = {UINT64_MAX, 0};
    uint64_t skipped = 0;
    for (const struct op_call *call; (call = sorter_next(digest->calls));) {
        if (call->key.major != last_skipped.major)
            skipped = 0;
        struct digest_record record = call->record;
        if (record.kind == DIGEST_EXCHANGE) {
            skipped += !skipped || call->key.minor != last_skipped.minor; /* runs and legs repeat a number */
            last_skipped = call->key;
        } else {
            record.number = (int64_t)(call->key.minor - MIN(skipped, call->key.minor));
        }
        arena_clear(&texts);
        record.name = text_new(&texts, call->name, call->name_length);
        digest->consume(digest->context, &record);
    }
    arena_free(&texts);
}

static void emit_links(struct digest *digest)
{
    traffic_sums_rewind(&digest->links);
    for (const struct traffic_sum *link; (link = traffic_sums_next(&digest->links));) {
        const uint64_t *key = map_key_at(&digest->memberships, (size_t)(link->key.major / TRANSPORT_COUNT));
        struct digest_record record = {.kind = DIGEST_LINK, .device = (uint32_t)key[0], .group = key[1]};
        record.remote_rank = (int64_t)link->key.minor;
        record.transport = link->transport;
        record.traffic = link->traffic;
        digest->consume(digest->context, &record);
    }
}

void digest_finish(struct digest *digest)
{
    finish_operators(digest, INT64_MAX);
    if (!digest->is_passed_on) {
        emit_totals(digest);
        emit_calls(digest);
        emit_links(digest);
    }
    open_ops_free(digest->ops);
    map_free(&digest->notes);
    map_free(&digest->devices);
    map_free(&digest->memberships);
    sorter_free(digest->calls);
    traffic_sums_free(&digest->links);
    free(digest);
}
