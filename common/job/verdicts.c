#include "common/job/verdicts.h"

#include <stdlib.h>

struct runner {
    uint32_t run;
    int64_t start_ns, end_ns; /* on the job's clock */
    int64_t own_ns;
    struct rank_blame *blame;
};

static int by_run_and_own_time(const void *left, const void *right)
{
    const struct runner *a = left, *b = right;
    if (a->run != b->run)
        return a->run < b->run ? -1 : 1;
    return (a->own_ns > b->own_ns) - (a->own_ns < b->own_ns);
}

static int64_t median_of_others(const struct runner *runners, size_t count, size_t skipped)
{
    size_t low = (count - 2) / 2, high = (count - 1) / 2;
    int64_t low_ns = runners[low + (low >= skipped)].own_ns;
    return low_ns + (runners[high + (high >= skipped)].own_ns - low_ns) / 2;
}

/* Returns the least time that counts in this run. */
static int64_t judge_run(struct runner *runners, size_t count)
{
    int64_t start_ns = INT64_MAX, end_ns = INT64_MIN, unseen_ns = 0;
    bool has_times = true;
    for (size_t i = 0; i < count; i++) {
        start_ns = MIN(start_ns, runners[i].start_ns);
        end_ns = MAX(end_ns, runners[i].end_ns);
        unseen_ns = MAX(unseen_ns, runners[i].blame->unseen_ns + runners[i].blame->unsure_ns);
        has_times &= runners[i].blame->member->start_ns != 0;
    }
    int64_t least_ns = MAX(1, (end_ns - start_ns) / 100 * STRAGGLER_PERCENT);
    for (size_t i = 0; i < count; i++) {
        struct rank_blame *blame = runners[i].blame;
        blame->has_excess = has_times && count > 1;
        if (blame->has_excess)
            blame->excess_ns = runners[i].own_ns - median_of_others(runners, count, i);
        /* A rank that waits longer than its excess for one that cannot be judged may not set the pace. */
        if (blame->excess_ns >= MAX(least_ns, blame->unseen_ns) && blame->caused_idle_ns >= least_ns)
            blame->verdict = STRAGGLER_YES;
        else if (!blame->has_excess || unseen_ns >= least_ns)
            blame->verdict = STRAGGLER_UNKNOWN;
    }
    return least_ns;
}

/*
 * A straggler that changes from step to step has no excess in the end. The waits still show that there is
 * one, unless the job is a pipeline, whose stages wait in any case.
 */
static void look_for_turns(struct job *job, const struct runner *runners, size_t count, int64_t least_ns)
{
    double idle_ns = 0, work_ns = 0;
    for (size_t i = 0; i < count; i++) {
        if (runners[i].blame->verdict != STRAGGLER_NO)
            return;
        idle_ns += (double)runners[i].blame->idle_ns;
        work_ns += (double)(runners[i].end_ns - runners[i].start_ns);
    }
    if (!job->channels.count && idle_ns >= (double)least_ns * (double)count)
        job_doubt(job,
                  "the ranks wait for each other for %.0f%% of their time, so they take turns at being late, "
                  "or one began late; prof-path --by step,rank tells which",
                  100 * idle_ns / MAX(work_ns, idle_ns));
}

/* The last stage of a pipeline causes most waits even if another is slower, so the excess limits this. */
static int64_t stake_of(const struct rank_blame *blame)
{
    return blame->verdict == STRAGGLER_YES ? MIN(blame->excess_ns, blame->caused_idle_ns) : 0;
}

static int by_likelihood(const void *left, const void *right)
{
    const struct rank_blame *a = left, *b = right;
    if (stake_of(a) != stake_of(b))
        return stake_of(a) > stake_of(b) ? -1 : 1;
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

static struct runner runner_of(struct rank_blame *blame, const struct job *job)
{
    const struct job_member *member = blame->member;
    uint32_t capture = member->capture_number;
    return (struct runner){
        .run = clocks_run_of(&job->clocks, capture),
        .start_ns = job_time(&job->clocks, capture, member->start_ns),
        .end_ns = job_time(&job->clocks, capture, member->end_ns),
        .own_ns = MAX(0, member->end_ns - member->start_ns - member->exposed_ns),
        .blame = blame,
    };
}

void give_verdicts(struct blame *blame, struct job *job)
{
    size_t count = job->members.count;
    if (!count)
        return;
    struct rank_blame *ranks = blame->ranks.items;
    int64_t least_ns = TIME_LIMIT;
    struct runner *runners = xcalloc(count, sizeof *runners);
    for (size_t i = 0; i < count; i++)
        runners[i] = runner_of(&ranks[i], job);
    qsort(runners, count, sizeof *runners, by_run_and_own_time);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && runners[end].run == runners[first].run)
            end++;
        int64_t run_least_ns = judge_run(runners + first, end - first);
        least_ns = MIN(least_ns, run_least_ns);
    }
    look_for_turns(job, runners, count, least_ns);
    free(runners);

    size_t kept = count;
    for (size_t i = count; i < blame->ranks.count; i++)
        if (ranks[i].rank != NONE && ranks[i].caused_idle_ns >= least_ns)
            ranks[kept++] = ranks[i];
    blame->ranks.count = kept;
    qsort(ranks, kept, sizeof *ranks, by_likelihood);
}
