#include "common/job/verdicts.h"

#include <stdlib.h>

struct runner {
    uint32_t run;
    int64_t start_ns, end_ns; /* on the job's clock */
    int64_t free_end_ns;      /* when it would have ended without its idle waits */
    int64_t unseen_ns;
    struct rank_blame *blame;
};

static int by_run_and_own_time(const void *left, const void *right)
{
    const struct runner *a = left, *b = right;
    if (a->run != b->run)
        return a->run < b->run ? -1 : 1;
    return (a->free_end_ns > b->free_end_ns) - (a->free_end_ns < b->free_end_ns);
}

static int64_t median_of_others(const struct runner *runners, size_t count, size_t skipped)
{
    size_t low = (count - 2) / 2, high = (count - 1) / 2;
    int64_t low_ns = runners[low + (low >= skipped)].free_end_ns;
    return low_ns + (runners[high + (high >= skipped)].free_end_ns - low_ns) / 2;
}

/* Returns the least time that counts in this run. `missing_ns` is the idle time that missing ranks caused. */
static int64_t judge_run(struct runner *runners, size_t count, int64_t missing_ns)
{
    int64_t start_ns = INT64_MAX, end_ns = INT64_MIN, unseen_ns = 0;
    bool has_times = true;
    for (size_t i = 0; i < count; i++) {
        start_ns = MIN(start_ns, runners[i].start_ns);
        end_ns = MAX(end_ns, runners[i].end_ns);
        unseen_ns = MAX(unseen_ns, runners[i].unseen_ns);
        has_times &= runners[i].blame->member->start_ns != 0;
    }
    int64_t least_ns = MAX(1, (end_ns - start_ns) / 100 * STRAGGLER_PERCENT);
    for (size_t i = 0; i < count; i++) {
        struct rank_blame *blame = runners[i].blame;
        blame->has_excess = has_times && count > 1;
        if (blame->has_excess)
            blame->excess_ns = runners[i].free_end_ns - median_of_others(runners, count, i);
        int64_t unknown_ns = MAX(missing_ns, unseen_ns);
        if (blame->excess_ns >= least_ns && blame->caused_idle_ns >= MAX(least_ns, unknown_ns))
            blame->verdict = STRAGGLER_YES;
        else if (!blame->has_excess || unknown_ns >= least_ns)
            blame->verdict = STRAGGLER_UNKNOWN;
    }
    return least_ns;
}

static int by_likelihood(const void *left, const void *right)
{
    const struct rank_blame *a = left, *b = right;
    if ((a->verdict == STRAGGLER_YES) != (b->verdict == STRAGGLER_YES))
        return a->verdict == STRAGGLER_YES ? -1 : 1;
    if (a->caused_idle_ns != b->caused_idle_ns)
        return a->caused_idle_ns > b->caused_idle_ns ? -1 : 1;
    if (a->caused_wait_ns != b->caused_wait_ns)
        return a->caused_wait_ns > b->caused_wait_ns ? -1 : 1;
    if (a->arrived_last != b->arrived_last)
        return a->arrived_last > b->arrived_last ? -1 : 1;
    if (a->member && b->member && a->member->wait_ns != b->member->wait_ns)
        return a->member->wait_ns < b->member->wait_ns ? -1 : 1;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return (a->member > b->member) - (a->member < b->member);
}

static struct runner runner_of(struct rank_blame *blame, const struct job *job, int64_t unseen_ns)
{
    const struct job_member *member = blame->member;
    uint32_t capture = member->capture_number;
    return (struct runner){
        .run = clocks_run_of(&job->clocks, capture),
        .start_ns = job_time(&job->clocks, capture, member->start_ns),
        .end_ns = job_time(&job->clocks, capture, member->end_ns),
        .free_end_ns = job_time(&job->clocks, capture, MAX(0, member->end_ns - blame->idle_ns)),
        .unseen_ns = unseen_ns,
        .blame = blame,
    };
}

void give_verdicts(struct blame *blame, const struct job *job, const int64_t *unseen_ns)
{
    size_t count = job->members.count;
    if (!count)
        return;
    struct rank_blame *ranks = blame->ranks.items;
    int64_t missing_ns = 0, least_ns = TIME_LIMIT;
    for (size_t i = count; i < blame->ranks.count; i++)
        add_capped(&missing_ns, ranks[i].caused_idle_ns);

    struct runner *runners = xcalloc(count, sizeof *runners);
    for (size_t i = 0; i < count; i++)
        runners[i] = runner_of(&ranks[i], job, unseen_ns[i]);
    qsort(runners, count, sizeof *runners, by_run_and_own_time);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && runners[end].run == runners[first].run)
            end++;
        int64_t run_least_ns = judge_run(runners + first, end - first, missing_ns);
        least_ns = MIN(least_ns, run_least_ns);
    }
    free(runners);

    size_t kept = count;
    for (size_t i = count; i < blame->ranks.count; i++)
        if (ranks[i].rank != NONE && ranks[i].caused_idle_ns >= least_ns)
            ranks[kept++] = ranks[i];
    blame->ranks.count = kept;
    qsort(ranks, kept, sizeof *ranks, by_likelihood);
}
