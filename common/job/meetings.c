#include "common/job/meetings.h"

#include <inttypes.h>
#include <stdlib.h>

#include "common/base/search.h"
#include "common/job/mismatches.h"

enum {
    TOGETHER_NS = 200000,  /* ends that are this close count as one moment */
    DRIFT_DIVISOR = 10000, /* clocks drift apart by up to one part in so many */
    /* Two exchanges are paired by their ends only if any other end is this many times as far away. */
    CLEARANCE = 3,
    /* Even the last member waits a little, for handshakes and for the data of its peers. */
    HANDSHAKE_NS = 50000,
    USUAL_WAIT_DIVISOR = 5,
};

struct matcher {
    struct job *job;
    meeting_visitor *visit;
    void *context;
    ARRAY(struct arrival) present;
    int64_t together_ns;
    int64_t transfers_ns, transfer_count; /* of the exchanges whose two ends were captured */
    struct sorter *loose;                 /* the exchanges that order cannot pair, by series and end */
    uint64_t unpaired;
};

static int64_t end_of(const struct arrival *arrival)
{
    return MIN(arrival->start_ns + arrival->elapse_ns, TIME_LIMIT - 1);
}

static int64_t job_start_of(const struct job *job, const struct arrival *arrival)
{
    return job_time(&job->clocks, arrival->capture, arrival->start_ns);
}

static int64_t job_end_of(const struct job *job, const struct arrival *arrival)
{
    return job_time(&job->clocks, arrival->capture, end_of(arrival));
}

static bool same_key(const struct arrival *a, const struct arrival *b)
{
    return a->key.major == b->key.major && a->key.minor == b->key.minor;
}

static int by_rank(const void *left, const void *right, void *job)
{
    const struct job_member *members = ((const struct job *)job)->members.items;
    const struct job_member *a = &members[((const struct arrival *)left)->member];
    const struct job_member *b = &members[((const struct arrival *)right)->member];
    return a->rank != b->rank ? (a->rank > b->rank) - (a->rank < b->rank) : (a > b) - (a < b);
}

/*
 * Takes the arrivals of the next key, by rank, so that the order of the captures does not matter. A member
 * that has the key twice counts once.
 */
static bool gather(struct matcher *matcher)
{
    struct sorter *arrivals = matcher->job->arrivals;
    matcher->present.count = 0;
    for (const struct arrival *next; (next = sorter_peek(arrivals)); sorter_drop(arrivals)) {
        const struct arrival *previous =
            matcher->present.count ? &matcher->present.items[matcher->present.count - 1] : NULL;
        if (previous && !same_key(previous, next))
            break;
        if (!previous || previous->member != next->member)
            *ARRAY_PUSH(matcher->present) = *next;
    }
    if (matcher->present.count > 1)
        qsort_r(matcher->present.items, matcher->present.count, sizeof(struct arrival), by_rank,
                matcher->job);
    return matcher->present.count > 0;
}

static bool is_loose(const struct job *job, const struct arrival *arrival)
{
    const struct channel *channel = job_channel_of(job, arrival);
    return channel && (arrival->peer == NONE || channel->counts[0] != channel->counts[1]);
}

/*
 * Two captured members that make equally many exchanges without peers are likely each other's. That is good
 * enough to set their clocks by, since each pair must still be found by its ends.
 */
static bool is_likely_pair(const struct job *job, const struct arrival *arrival)
{
    const struct channel *channel = job_channel_of(job, arrival);
    return job->instances.items[arrival->instance].captured == 2 && !job->missing_count &&
           channel->counts[0] == channel->counts[1];
}

/* A first pass over the arrivals sets the clocks, and measures what is usual in this job. */
static void survey(struct matcher *matcher)
{
    struct job *job = matcher->job;
    job->clocks = clocks_new(job->capture_count);
    while (gather(matcher)) {
        const struct arrival *first = matcher->present.items;
        if (is_loose(job, first) && !is_likely_pair(job, first))
            continue;
        if (matcher->present.count == 2 && job_channel_of(job, first)) {
            add_capped(&matcher->transfers_ns, MIN(first[0].elapse_ns, first[1].elapse_ns));
            matcher->transfer_count++;
        }
        for (const struct arrival *other = first + 1; other < first + matcher->present.count; other++)
            if (first->start_ns && other->start_ns)
                clocks_observe(&job->clocks, first->capture, end_of(first), other->capture, end_of(other),
                               first->holds_all);
            else
                clocks_observe(&job->clocks, first->capture, 0, other->capture, 0, false);
    }
    clocks_solve(&job->clocks);
    sorter_rewind(job->arrivals);

    int64_t longest_ns = 0;
    for (size_t i = 0; i < job->members.count; i++)
        longest_ns = MAX(longest_ns, job->members.items[i].end_ns - job->members.items[i].start_ns);
    matcher->together_ns = TOGETHER_NS + longest_ns / DRIFT_DIVISOR;
}

/* Who waited for whom. */

static bool leave_together(const struct matcher *matcher, const struct meeting *meeting)
{
    int64_t first_ns = INT64_MAX, last_ns = INT64_MIN;
    for (const struct arrival *arrival = meeting->arrivals; arrival < meeting->arrivals + meeting->count;
         arrival++) {
        if (arrival->holds_all || !arrival->start_ns)
            return true;
        first_ns = MIN(first_ns, job_end_of(matcher->job, arrival));
        last_ns = MAX(last_ns, job_end_of(matcher->job, arrival));
    }
    return last_ns - first_ns <= matcher->together_ns;
}

static void compare_lengths(struct meeting *meeting)
{
    struct arrival *arrivals = meeting->arrivals;
    for (uint32_t i = 0; i < meeting->count; i++)
        if (arrivals[i].elapse_ns < arrivals[meeting->last].elapse_ns)
            meeting->last = i;
    for (uint32_t i = 0; i < meeting->count; i++) {
        arrivals[i].awaited = meeting->last;
        arrivals[i].lead_ns = arrivals[i].elapse_ns - arrivals[meeting->last].elapse_ns;
    }
}

static int by_job_start(const void *left, const void *right, void *job)
{
    const struct arrival *a = left, *b = right;
    int64_t a_ns = job_start_of(job, a), b_ns = job_start_of(job, b);
    return a_ns != b_ns ? (a_ns > b_ns) - (a_ns < b_ns) : by_rank(a, b, job);
}

static void compare_starts(struct job *job, struct meeting *meeting)
{
    struct arrival *arrivals = meeting->arrivals;
    qsort_r(arrivals, meeting->count, sizeof *arrivals, by_job_start, job);
    meeting->last = meeting->count - 1;
    for (struct arrival *arrival = arrivals; arrival < arrivals + meeting->count; arrival++) {
        size_t come =
            LOWER_BOUND(i, meeting->count, job_start_of(job, &arrivals[i]) <= job_end_of(job, arrival));
        arrival->awaited = (uint32_t)come - 1;
        arrival->lead_ns = job_start_of(job, &arrivals[come - 1]) - job_start_of(job, arrival);
    }
}

static enum absence absence_at(const struct job *job, const struct meeting *meeting)
{
    const struct arrival *first = meeting->arrivals;
    const struct group_instance *group = &job->instances.items[first->instance];
    bool lacks_ranks =
        group->size ? group->captured < group->size : group->captured == 1 || job->missing_count > 0;
    if (group->size == 1 && group->knows_size)
        return ABSENT_NOBODY;
    if (!job_channel_of(job, first))
        return meeting->count < group->captured ? ABSENT_CALL : lacks_ranks ? ABSENT_RANK : ABSENT_NOBODY;
    if (meeting->count > 1)
        return ABSENT_NOBODY;
    if (first->peer != NONE)
        return job_has_member(job, first->instance, first->peer) ? ABSENT_CALL : ABSENT_RANK;
    return lacks_ranks ? ABSENT_RANK : ABSENT_CALL;
}

/* A receive over RDMA waits while its data is on the wire. Other transfers tell how long that takes. */
static int64_t usual_wait(const struct matcher *matcher, const struct arrival *arrival)
{
    int64_t usual_ns = MAX(HANDSHAKE_NS, arrival->elapse_ns / USUAL_WAIT_DIVISOR);
    if (!job_channel_of(matcher->job, arrival))
        return usual_ns;
    int64_t transfer_ns = matcher->transfers_ns / MAX(matcher->transfer_count, 1);
    return MAX(usual_ns, transfer_ns + transfer_ns / 2);
}

/* If even the last member that is present waited, all of them waited for an absent one. */
static void consider_the_absent(const struct matcher *matcher, struct meeting *meeting)
{
    const struct arrival last = meeting->arrivals[meeting->last];
    if (meeting->absence == ABSENT_RANK)
        meeting->missing_rank = job_missing_rank(matcher->job, last.instance, last.peer);
    int64_t wait_ns = MIN(last.wait_ns, last.elapse_ns);
    if (wait_ns <= usual_wait(matcher, &last))
        return;
    for (struct arrival *arrival = meeting->arrivals; arrival < meeting->arrivals + meeting->count; arrival++)
        if (arrival->awaited == meeting->last) {
            arrival->awaited = NONE;
            arrival->lead_ns = MIN(arrival->lead_ns + wait_ns, arrival->elapse_ns);
        }
    meeting->last = NONE;
}

static void hold_meeting(struct matcher *matcher, struct arrival *arrivals, size_t count)
{
    struct meeting meeting = {.arrivals = arrivals, .count = (uint32_t)count, .missing_rank = NONE};
    if (leave_together(matcher, &meeting))
        compare_lengths(&meeting);
    else
        compare_starts(matcher->job, &meeting);
    bool shows_waits = arrivals[meeting.last].shows_waits;
    bool is_exchange = job_channel_of(matcher->job, arrivals);
    meeting.absence = absence_at(matcher->job, &meeting);
    if (meeting.absence != ABSENT_NOBODY)
        consider_the_absent(matcher, &meeting);
    bool may_lack_ranks = !matcher->job->instances.items[arrivals->instance].knows_size && !is_exchange;
    meeting.hides_waits = !shows_waits && (meeting.absence != ABSENT_NOBODY || may_lack_ranks);
    matcher->unpaired += meeting.absence == ABSENT_CALL && is_exchange;
    matcher->visit(matcher->context, &meeting);
}

/* Pairing by time. */

static void set_aside(struct matcher *matcher)
{
    for (size_t i = 0; i < matcher->present.count; i++) {
        struct arrival arrival = matcher->present.items[i];
        arrival.key = (struct sort_key){arrival.series, time_key(job_end_of(matcher->job, &arrival))};
        *(struct arrival *)sorter_add(matcher->loose, arrival.key.major, arrival.key.minor, sizeof arrival) =
            arrival;
    }
}

/* `later` may be NULL. */
static uint64_t distance(const struct arrival *arrival, const struct arrival *later)
{
    return later && later->series == arrival->series ? later->key.minor - arrival->key.minor : UINT64_MAX;
}

static void pair_by_ends(struct matcher *matcher)
{
    struct sorter *loose = matcher->loose;
    uint64_t room_before = UINT64_MAX;
    struct arrival pair[2];
    bool holds_one = false;
    for (const struct arrival *next; (next = sorter_peek(loose));) {
        pair[holds_one] = *next;
        sorter_drop(loose);
        if (!holds_one) {
            holds_one = true;
            continue;
        }
        uint64_t apart = distance(&pair[0], &pair[1]), room_after = distance(&pair[1], sorter_peek(loose));
        if (pair[0].member != pair[1].member && apart <= (uint64_t)matcher->together_ns &&
            apart < MIN(room_before, room_after) / CLEARANCE) {
            clocks_join(&matcher->job->clocks, pair[0].capture, pair[1].capture);
            hold_meeting(matcher, pair, 2);
            holds_one = false;
            room_before = room_after;
        } else {
            hold_meeting(matcher, pair, 1);
            pair[0] = pair[1];
            room_before = apart;
        }
    }
    if (holds_one)
        hold_meeting(matcher, pair, 1);
}

void job_meet(struct job *job, meeting_visitor *visit, void *context)
{
    struct matcher matcher = {job, visit, context, .loose = sorter_new(sizeof(struct arrival))};
    struct mismatches mismatches = {0};
    survey(&matcher);
    while (gather(&matcher)) {
        if (!job_channel_of(job, matcher.present.items))
            mismatches_add(&mismatches, matcher.present.items, (int64_t)matcher.present.count);
        if (is_loose(job, matcher.present.items))
            set_aside(&matcher);
        else
            hold_meeting(&matcher, matcher.present.items, matcher.present.count);
    }
    sorter_free(job->arrivals);
    job->arrivals = NULL;
    pair_by_ends(&matcher);
    sorter_free(matcher.loose);
    free(matcher.present.items);

    mismatches_report(&mismatches, job);
    if (matcher.unpaired)
        job_doubt(job,
                  "%" PRIu64 " of the sends and receives found no partner, so their waits are not followed; "
                  "collect the same steps on all ranks, from Level1 on",
                  matcher.unpaired);
}
