#include "common/job/straggler.h"

#include <inttypes.h>
#include <stdlib.h>

#include "common/base/search.h"
#include "common/job/meetings.h"
#include "common/job/verdicts.h"

/* More than this many waits that get ever shorter are rare, and the latest of them matter least. */
enum { REMEMBERED_WAITS = 32 };

/* An arrival, keyed by its meeting's time and number. Its peer is the other member of a pair, or NONE. */
struct visit {
    struct arrival arrival;
    uint32_t absent_source; /* an index into the blame's ranks, or NONE */
};

struct past_wait {
    int64_t end_ns, idle_ns;
    uint32_t source;
};

struct history {
    int64_t idle_until_ns;
    struct past_wait *waits; /* each is the longest since the one before it */
    size_t count;
};

/* How a member stood after its latest meeting with the same partners. */
struct standing {
    int64_t time_ns, idle_ns;
};

struct tracer {
    struct job *job;
    struct blame blame; /* its ranks begin with the members, in their order */
    struct sorter *visits;
    uint64_t meeting_count;
    struct map missing;   /* a rank, or NONE, to its index in the blame */
    struct map standings; /* by member and partners_of */
    struct history *histories;
};

static uint32_t missing_source(struct tracer *tracer, uint32_t rank)
{
    bool added;
    uint32_t *index = map_insert(&tracer->missing, rank, 0, &added);
    if (added) {
        *index = (uint32_t)tracer->blame.ranks.count;
        *ARRAY_PUSH(tracer->blame.ranks) = (struct rank_blame){.rank = rank, .verdict = STRAGGLER_UNKNOWN};
    }
    return *index;
}

/* Counts the meeting, and queues it, since a wait can be followed only after those before it. */
static void queue_meeting(void *context, const struct meeting *meeting)
{
    struct tracer *tracer = context;
    uint32_t absent = meeting->last == NONE && meeting->absence == ABSENT_RANK
                          ? missing_source(tracer, meeting->missing_rank)
                          : NONE;
    const struct arrival *last = &meeting->arrivals[meeting->last == NONE ? 0 : meeting->last];
    struct sort_key key = {time_key(job_time(&tracer->job->clocks, last->capture,
                                             MIN(last->start_ns + last->lead_ns, TIME_LIMIT - 1))),
                           tracer->meeting_count++};
    bool any_waited = false;
    for (const struct arrival *arrival = meeting->arrivals; arrival < meeting->arrivals + meeting->count;
         arrival++) {
        struct visit *visit = sorter_add(tracer->visits, key.major, key.minor, sizeof *visit);
        *visit = (struct visit){*arrival, absent};
        visit->arrival.key = key;
        visit->arrival.peer =
            meeting->count == 2 ? meeting->arrivals[arrival == meeting->arrivals].member : NONE;
        any_waited |= arrival->lead_ns > 0;
        struct rank_blame *rank = &tracer->blame.ranks.items[arrival->member];
        rank->compared += meeting->count > 1;
        if (meeting->hides_waits)
            add_capped(meeting->absence == ABSENT_NOBODY ? &rank->unsure_ns : &rank->unseen_ns,
                       MAX(0, arrival->elapse_ns - arrival->lead_ns - arrival->hidden_ns));
    }
    uint32_t latest = meeting->last == NONE ? absent : last->member;
    if (any_waited && latest != NONE)
        tracer->blame.ranks.items[latest].arrived_last++;
}

static void remember_wait(struct history *history, struct past_wait wait)
{
    if (!history->waits)
        history->waits = xcalloc(REMEMBERED_WAITS, sizeof *history->waits);
    while (history->count &&
           (history->count == REMEMBERED_WAITS || history->waits[history->count - 1].idle_ns <= wait.idle_ns))
        history->count--;
    history->waits[history->count++] = wait;
    history->idle_until_ns = MAX(history->idle_until_ns, wait.end_ns);
}

static uint32_t source_of_longest_wait(const struct history *history, int64_t since_ns)
{
    size_t index = LOWER_BOUND(i, history->count, history->waits[i].end_ns <= since_ns);
    return index < history->count ? history->waits[index].source : NONE;
}

/* Two ranks are level after any meeting of just the two, in whichever group and direction. */
static uint64_t partners_of(const struct arrival *arrival)
{
    return arrival->peer != NONE ? (uint64_t)1 << 32 | arrival->peer : arrival->series;
}

static struct standing standing_of(const struct tracer *tracer, const struct arrival *arrival)
{
    const struct standing *standing = map_find(&tracer->standings, arrival->member, partners_of(arrival));
    return standing ? *standing : (struct standing){0};
}

static int64_t idle_since_last_meeting(const struct tracer *tracer, const struct arrival *arrival)
{
    return tracer->blame.ranks.items[arrival->member].idle_ns - standing_of(tracer, arrival).idle_ns;
}

/* A delay that comes back to the rank where it began is no wait of another. */
static void charge(struct tracer *tracer, uint32_t source, const struct arrival *waiter, int64_t wait_ns,
                   int64_t idle_ns)
{
    if (source == waiter->member)
        return;
    if (source >= tracer->job->members.count)
        add_capped(&tracer->blame.ranks.items[waiter->member].unseen_ns, idle_ns);
    if (source == NONE)
        return;
    struct rank_blame *blamed = &tracer->blame.ranks.items[source];
    add_capped(&blamed->caused_wait_ns, wait_ns);
    add_capped(&blamed->caused_idle_ns, idle_ns);
    struct text *group = tracer->job->instances.items[waiter->instance].name;
    if (wait_ns > blamed->worst.ns)
        blamed->worst =
            (struct worst_wait){wait_ns, waiter->step, waiter->name, group, waiter->own_number, waiter->run};
}

static void complete_name(struct worst_wait *worst, struct arena *arena)
{
    if (worst->run)
        worst->name =
            text_format(arena, "%s_%" PRId64 "_%" PRId64, worst->name->bytes, worst->number, worst->run);
}

static struct past_wait follow_wait(struct tracer *tracer, const struct visit *visits,
                                    const struct visit *visit)
{
    const struct arrival *waiter = &visit->arrival;
    struct past_wait wait = {.end_ns = MIN(waiter->start_ns + waiter->lead_ns, TIME_LIMIT - 1),
                             .idle_ns = MAX(0, waiter->lead_ns - waiter->hidden_ns),
                             .source = visit->absent_source};
    if (waiter->start_ns) /* several calls of a rank may wait at once */
        wait.idle_ns =
            MIN(wait.idle_ns, MAX(0, wait.end_ns - tracer->histories[waiter->member].idle_until_ns));
    if (waiter->awaited == NONE) {
        charge(tracer, wait.source, waiter, waiter->lead_ns, wait.idle_ns);
        return wait;
    }
    const struct arrival *late = &visits[waiter->awaited].arrival;
    int64_t passed_ns = idle_since_last_meeting(tracer, late) - idle_since_last_meeting(tracer, waiter);
    passed_ns = waiter->start_ns && late->start_ns ? MAX(0, MIN(passed_ns, waiter->lead_ns)) : 0;
    int64_t passed_idle_ns = MIN(passed_ns, wait.idle_ns);
    uint32_t upstream =
        source_of_longest_wait(&tracer->histories[late->member], standing_of(tracer, late).time_ns);
    charge(tracer, upstream, waiter, passed_ns, passed_idle_ns);
    charge(tracer, late->member, waiter, waiter->lead_ns - passed_ns, wait.idle_ns - passed_idle_ns);
    wait.source = passed_ns > waiter->lead_ns / 2 ? upstream : late->member;
    return wait;
}

static void follow_meeting(struct tracer *tracer, const struct visit *visits, size_t count)
{
    struct past_wait *waits = xcalloc(count, sizeof *waits);
    for (size_t i = 0; i < count; i++)
        waits[i] = follow_wait(tracer, visits, &visits[i]);
    for (size_t i = 0; i < count; i++) {
        const struct arrival *arrival = &visits[i].arrival;
        int64_t *idle_ns = &tracer->blame.ranks.items[arrival->member].idle_ns;
        add_capped(idle_ns, waits[i].idle_ns);
        if (waits[i].idle_ns)
            remember_wait(&tracer->histories[arrival->member], waits[i]);
        *(struct standing *)map_insert(&tracer->standings, arrival->member, partners_of(arrival), NULL) =
            (struct standing){waits[i].end_ns, *idle_ns};
    }
    free(waits);
}

static void follow_meetings(struct tracer *tracer)
{
    ARRAY(struct visit) present = {0};
    for (const struct visit *next = sorter_next(tracer->visits); next;) {
        *ARRAY_PUSH(present) = *next;
        next = sorter_next(tracer->visits);
        if (!next || next->arrival.key.minor != present.items->arrival.key.minor) {
            follow_meeting(tracer, present.items, present.count);
            present.count = 0;
        }
    }
    free(present.items);
}

struct blame blame_ranks(struct job *job)
{
    size_t count = job->members.count;
    struct tracer tracer = {
        .job = job,
        .visits = sorter_new(sizeof(struct visit)),
        .missing = MAP_OF(uint32_t),
        .standings = MAP_OF(struct standing),
        .histories = xcalloc(count, sizeof(struct history)),
    };
    for (const struct job_member *member = job->members.items; member != job->members.items + count; member++)
        *ARRAY_PUSH(tracer.blame.ranks) = (struct rank_blame){.member = member, .rank = member->rank};
    job_meet(job, queue_meeting, &tracer);
    follow_meetings(&tracer);
    for (size_t i = 0; i < tracer.blame.ranks.count; i++)
        complete_name(&tracer.blame.ranks.items[i].worst, &job->texts.arena);
    give_verdicts(&tracer.blame, job);
    tracer.blame.doubt = job->doubts.count ? job->doubts.items[0]->bytes : NULL;

    for (size_t i = 0; i < count; i++)
        free(tracer.histories[i].waits);
    free(tracer.histories);
    map_free(&tracer.standings);
    map_free(&tracer.missing);
    sorter_free(tracer.visits);
    return tracer.blame;
}
