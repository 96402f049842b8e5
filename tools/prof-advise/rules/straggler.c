#include "tools/prof-advise/rules/straggler.h"

#include <inttypes.h>
#include <stdlib.h>

#include "common/job/straggler.h"
#include "tools/prof-advise/rules/collectives.h"

#define RANKS_TABLE .evidence = "prof-comm --table ranks %s"

static const struct rule slow_device = {
    "straggler", "The other ranks wait for a straggler",
    .advice = "It computes for longer than they do. Give it less work, as by moving layers off a pipeline's "
              "stage, or check its chip. prof-diff compares its kernels with another rank's.",
    RANKS_TABLE};

static const struct rule slow_host = {
    "straggler", "The other ranks wait for a straggler",
    .advice = "Its kernels do not explain the delay. Look at that rank alone, to see why its device is idle.",
    RANKS_TABLE, .prediction = "--host-scale=0"};

static double mean_computing_of_others(const struct job *job, const struct job_member *member)
{
    double sum_ns = 0;
    for (size_t i = 0; i < job->members.count; i++)
        if (&job->members.items[i] != member)
            sum_ns += (double)job->members.items[i].compute_ns;
    return sum_ns / (double)MAX(job->members.count - 1, 1);
}

static const struct text *worst_wait(const struct worst_wait *worst, struct arena *arena)
{
    if (!worst->ns)
        return NULL;
    if (worst->step == NONE)
        return text_format(arena, "the worst wait is in %s", worst->name->bytes);
    return text_format(arena, "the worst wait is in %s of step %" PRIu32, worst->name->bytes, worst->step);
}

static void add_straggler(struct findings *findings, const struct job *job, const struct rank_blame *blame,
                          double work_ns, struct arena *arena)
{
    double own_ns = (double)blame->member->compute_ns,
           usual_ns = mean_computing_of_others(job, blame->member);
    bool computes_longer = 2 * (own_ns - usual_ns) >= (double)blame->excess_ns;
    const struct text *subject = blame->rank == NONE ? text_format(arena, "%s", blame->member->capture->bytes)
                                                     : text_format(arena, "rank %" PRIu32, blame->rank);
    struct finding *finding =
        finding_of(findings, OF_STRAGGLER, computes_longer ? &slow_device : &slow_host, subject);
    finding->count = blame->arrived_last;
    finding->time_ns = (double)blame->caused_idle_ns;
    finding->work_ns = work_ns;
    finding->where = worst_wait(&blame->worst, arena);
    if (computes_longer && blame->rank != NONE)
        finding->prediction = text_format(arena, "--scale='%.3g:rank = %" PRIu32 " and computing'",
                                          usual_ns / own_ns, blame->rank);
}

/* Exposed communication has the wait for a straggler too, so it comes first, and must not hide that cause. */
static void point_to_straggler(struct findings *findings, struct arena *arena)
{
    struct finding *exposed = NULL;
    const struct finding *worst = NULL;
    for (size_t i = 0; i < findings->all.count; i++) {
        struct finding *finding = findings->all.items[i];
        if (finding->rule == &exposed_communication)
            exposed = finding;
        else if (finding->measure == OF_STRAGGLER && (!worst || finding->time_ns > worst->time_ns))
            worst = finding;
    }
    if (exposed && worst)
        exposed->advice = text_format(
            arena, "Start with the straggler, %s: %.0f%% of this time is the wait for it. " OVERLAP_THE_REST,
            worst->subject->bytes, MIN(100 * worst->time_ns / exposed->time_ns, 100));
}

void find_stragglers(struct findings *findings, struct job *job, double work_ns, struct text_pool *texts)
{
    struct blame blame = blame_ranks(job);
    for (size_t i = 0; i < blame.ranks.count; i++) {
        const struct rank_blame *rank = &blame.ranks.items[i];
        if (rank->verdict == STRAGGLER_YES && rank->member && work_ns > 0 &&
            100 * (double)rank->caused_idle_ns >= LEAST_PERCENT * work_ns)
            add_straggler(findings, job, rank, work_ns, &texts->arena);
    }
    point_to_straggler(findings, &texts->arena);
    for (size_t i = 0; blame.doubt && i < findings->all.count; i++) {
        struct finding *finding = findings->all.items[i];
        if (finding->measure >= OF_COLLECTIVES)
            finding->doubt = finding->doubt
                                 ? text_format(&texts->arena, "%s; %s", finding->doubt->bytes, blame.doubt)
                                 : text_format(&texts->arena, "%s", blame.doubt);
    }
    free(blame.ranks.items);
}
