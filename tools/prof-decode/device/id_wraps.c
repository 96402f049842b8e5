#include "tools/prof-decode/device/id_wraps.h"

#include <stdlib.h>
#include <string.h>

#include "common/base/search.h"

/* A flip may be reported a few tasks after its wrap. */
static const int64_t LATE_FLIP_LIMIT_NS = 50000000;
/* No stream uses up its ids faster than this. */
static const int64_t SHORTEST_BATCH_NS = 1000000;

struct logged_stream {
    int64_t last_ns; /* the start of the latest task, or 0 */
    uint32_t last_id;
    bool jumped; /* the id before the latest was a low one, and the latest is near the wrap */
    uint16_t gaps;
    int64_t resumed_ns; /* where the log began, or resumed after a gap; 0 once its ids are no longer low */
};

void flips_init(struct flips *flips)
{
    *flips = (struct flips){MAP_OF(flip_list), MAP_OF(struct logged_stream)};
}

static flip_list *list_of(struct flips *flips, struct task_address address)
{
    return map_insert(&flips->streams, address.device, address.stream, NULL);
}

static size_t count_before(const flip_list *list, int64_t time_ns)
{
    return LOWER_BOUND(i, list->count, list->items[i].time_ns < time_ns);
}

static void insert(flip_list *list, struct flip flip)
{
    size_t place = count_before(list, flip.time_ns + 1);
    ARRAY_RESERVE(*list, list->count + 1);
    memmove(list->items + place + 1, list->items + place, (list->count++ - place) * sizeof flip);
    list->items[place] = flip;
}

void flip_report(struct flips *flips, struct task_address address, uint16_t count, int64_t time_ns)
{
    insert(list_of(flips, address), (struct flip){time_ns, time_ns, count, (uint16_t)address.task,
                                                  address.task == UINT16_MAX ? FLIP_DESTROY : FLIP_WRAP});
}

/* The last of the first `count` flips that is no gap, or NULL. */
static struct flip *last_real(const flip_list *list, size_t count)
{
    while (count && list->items[count - 1].kind == FLIP_GAP)
        count--;
    return count ? &list->items[count - 1] : NULL;
}

/* The ids wrapped at this task. Returns whether it is the flip's own. */
static bool observe_wrap(struct flips *flips, const struct logged_stream *stream, struct task_address address,
                         int64_t time_ns)
{
    int64_t previous_ns = stream->last_ns;
    flip_list *list = list_of(flips, address);
    size_t place = count_before(list, time_ns);
    struct flip *last = last_real(list, place);
    if (last && last->time_ns >= previous_ns)
        return address.task == 0 && last->task == 0;
    if (last && last->reported_ns > previous_ns && !stream->jumped) {
        /* The wrap before had no report, and took this one's for its own. */
        struct flip own = *last;
        *last = (struct flip){.time_ns = last->time_ns};
        own.time_ns = time_ns - 1;
        insert(list, own);
        return address.task == 0 && own.task == 0;
    }

    struct flip *next =
        place < list->count && list->items[place].kind == FLIP_WRAP ? &list->items[place] : NULL;
    int64_t delay_ns = next ? next->time_ns - time_ns : INT64_MAX;
    bool is_own_task = next && next->task == 0 && address.task == 0;
    if (is_own_task && delay_ns < SHORTEST_BATCH_NS)
        return true;
    /* One stray id is likelier than another wrap so soon. */
    if (stream->jumped && last && last->kind == FLIP_WRAP && time_ns - last->time_ns < SHORTEST_BATCH_NS)
        return false;
    if (next && (delay_ns < LATE_FLIP_LIMIT_NS || (next->task && next->task >= address.task))) {
        next->time_ns = time_ns - 1;
        return is_own_task;
    }
    insert(list, (struct flip){.time_ns = time_ns - 1});
    return false;
}

/* The log may begin between a wrap and its late report. The tasks before the report then have the new count.
 */
static void follow_first_ids(struct flips *flips, struct logged_stream *stream, struct task_address address,
                             int64_t time_ns)
{
    flip_list *list = map_find(&flips->streams, address.device, address.stream);
    size_t place = list ? count_before(list, stream->resumed_ns) : 0;
    struct flip *next = list && place < list->count ? &list->items[place] : NULL;
    bool may_be_late = next && next->kind == FLIP_WRAP && next->task;
    bool is_reached = may_be_late && (next->time_ns < time_ns || address.task == next->task) &&
                      next->time_ns - time_ns < SHORTEST_BATCH_NS;
    if (is_reached)
        next->time_ns = stream->resumed_ns - 1;
    if (is_reached || !may_be_late || address.task > next->task)
        stream->resumed_ns = 0;
}

static struct logged_stream *logged_stream(struct flips *flips, struct task_address address, int64_t time_ns,
                                           uint16_t gaps)
{
    bool added;
    struct logged_stream *stream = map_insert(&flips->logged, address.device, address.stream, &added);
    if (stream->gaps != gaps && !added)
        insert(list_of(flips, address), (struct flip){.time_ns = time_ns - 1, .kind = FLIP_GAP});
    if (stream->gaps != gaps || added)
        stream->resumed_ns = time_ns;
    stream->gaps = gaps;
    return stream;
}

void flips_follow_gaps(struct flips *flips, struct task_address address, int64_t time_ns, uint16_t gaps)
{
    logged_stream(flips, address, time_ns, gaps);
}

bool flips_follow_start(struct flips *flips, struct task_address address, int64_t time_ns, uint16_t gaps)
{
    struct logged_stream *stream = logged_stream(flips, address, time_ns, gaps);
    bool is_flip = false;
    if (ids_wrap(stream->last_id, address.task)) {
        is_flip = observe_wrap(flips, stream, address, time_ns);
        stream->resumed_ns = 0;
    } else if (stream->resumed_ns) {
        follow_first_ids(flips, stream, address, time_ns);
    }
    stream->jumped = stream->last_ns && ids_wrap(address.task, stream->last_id);
    stream->last_ns = time_ns;
    stream->last_id = address.task;
    return is_flip;
}

void flips_free(struct flips *flips)
{
    for (size_t i = 0; i < flips->streams.count; i++)
        free(((flip_list *)map_value_at(&flips->streams, i))->items);
    map_free(&flips->streams);
    map_free(&flips->logged);
}
