#include "tools/prof-comm/job/ranks.h"

#include <stdlib.h>

#include "common/job/doubts.h"

struct rank_score {
    const struct job_member *member;
    uint64_t compared, arrived_last;
    int64_t caused_wait_ns;
};

/* The least of some durations, and by how much the others exceed it in all. */
struct spread {
    int64_t least_ns, excess_ns;
};

static void spread_add(struct spread *spread, int64_t earlier_count, int64_t ns)
{
    if (ns >= spread->least_ns) {
        add_capped(&spread->excess_ns, ns - spread->least_ns);
        return;
    }
    int64_t drop_ns = spread->least_ns - ns;
    add_capped(&spread->excess_ns,
               drop_ns < TIME_LIMIT / earlier_count ? drop_ns * earlier_count : TIME_LIMIT - 1);
    spread->least_ns = ns;
}

static bool same_collective(const struct arrival *a, const struct arrival *b)
{
    return a->key.major == b->key.major && a->key.minor == b->key.minor;
}

static bool came_later(const struct arrival *a, const struct arrival *b)
{
    return a->wait_ns != b->wait_ns ? a->wait_ns < b->wait_ns : a->elapse_ns < b->elapse_ns;
}

/*
 * The member that arrives last waits least, and it is charged with what the others wait beyond that. If no
 * member shows a wait, as inside a vector kernel, the whole durations are compared instead.
 */
static void score_collective(struct sorter *arrivals, struct rank_score *scores, struct doubts *doubts)
{
    const struct arrival first = *(const struct arrival *)sorter_peek(arrivals);
    struct arrival last = first;
    struct spread waits = {last.wait_ns, 0}, durations = {last.elapse_ns, 0};
    uint32_t previous_member = first.member;
    int64_t count = 1;
    const struct arrival *arrival;
    for (; (arrival = sorter_peek(arrivals)) && same_collective(arrival, &last); sorter_drop(arrivals)) {
        if (arrival->member == previous_member)
            continue;
        previous_member = arrival->member;
        scores[arrival->member].compared++;
        spread_add(&waits, count, arrival->wait_ns);
        spread_add(&durations, count++, arrival->elapse_ns);
        if (came_later(arrival, &last))
            last = *arrival;
    }
    doubts_add(doubts, &first, count);
    scores[first.member].compared += count > 1;
    int64_t caused_ns = waits.least_ns || waits.excess_ns ? waits.excess_ns : durations.excess_ns;
    scores[last.member].arrived_last += caused_ns > 0;
    add_capped(&scores[last.member].caused_wait_ns, caused_ns);
}

static int by_caused_wait(const void *left, const void *right)
{
    const struct rank_score *a = left, *b = right;
    if (a->caused_wait_ns != b->caused_wait_ns)
        return a->caused_wait_ns > b->caused_wait_ns ? -1 : 1;
    if (a->arrived_last != b->arrived_last)
        return a->arrived_last > b->arrived_last ? -1 : 1;
    if (a->member->wait_ns != b->member->wait_ns)
        return a->member->wait_ns < b->member->wait_ns ? -1 : 1;
    if (a->member->rank != b->member->rank)
        return a->member->rank < b->member->rank ? -1 : 1;
    return a->member < b->member ? -1 : 1;
}

static void write_score(struct table *table, const struct rank_score *score)
{
    const struct job_member *member = score->member;
    table_optional(table, member->rank);
    table_u64(table, score->arrived_last);
    table_duration(table, score->caused_wait_ns);
    if (member->has_details) {
        table_duration(table, member->wait_ns);
        table_duration(table, member->transit_ns);
    } else {
        table_missing(table);
        table_missing(table);
    }
    table_duration(table, member->compute_ns);
    table_u64(table, score->compared);
    table_optional_text(table, member->host);
    table_device(table, member->device);
    table_optional_text(table, member->capture);
    table_end_row(table);
}

void write_ranks(struct table *table, struct job *job)
{
    table_columns(table,
                  "rank,arrived_last,caused_wait(us),wait(us),transit(us),compute(us),collectives,host,"
                  "device,capture");
    size_t count = job->members.count;
    if (!count)
        return;
    struct rank_score *scores = xcalloc(count, sizeof *scores);
    for (size_t i = 0; i < count; i++)
        scores[i].member = &job->members.items[i];
    struct doubts doubts = {0};
    while (sorter_peek(job->arrivals))
        score_collective(job->arrivals, scores, &doubts);
    doubts_report(&doubts, job);
    qsort(scores, count, sizeof *scores, by_caused_wait);
    for (size_t i = 0; i < count; i++)
        write_score(table, &scores[i]);
    free(scores);
}
