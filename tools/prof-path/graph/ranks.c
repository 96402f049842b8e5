#include "tools/prof-path/graph/ranks.h"

#include <math.h>
#include <stdlib.h>

#include "common/base/search.h"
#include "common/job/meetings.h"

struct linker {
    struct graph *graph;
    const struct job *job;
    ARRAY(uint32_t) legs;      /* for each arrival of the meeting, or NONE */
    struct map missing_places; /* by rank */
};

static struct collective_entry entry_at(const struct graph *graph, struct range range, size_t index)
{
    return *(const struct collective_entry *)paged_array_read(graph->collectives, range.first + index);
}

static bool is_before(struct collective_entry entry, uint64_t id, uint32_t device)
{
    return entry.id != id ? entry.id < id : entry.device < device;
}

/* Returns NONE if a filter has dropped the record, or a digest is too old to have it. */
static uint32_t find_collective(const struct linker *linker, const struct arrival *arrival)
{
    const struct graph *graph = linker->graph;
    struct range range = graph->captures.items[arrival->capture].collectives;
    uint32_t device = linker->job->members.items[arrival->member].device;
    size_t index = LOWER_BOUND(i, range.count, is_before(entry_at(graph, range, i), arrival->op, device));
    if (index == range.count)
        return NONE;
    struct collective_entry entry = entry_at(graph, range, index);
    return entry.id == arrival->op && entry.device == device ? entry.node : NONE;
}

static uint32_t add_leg(struct linker *linker, const struct meeting *meeting, const struct arrival *arrival)
{
    struct graph *graph = linker->graph;
    uint32_t index = find_collective(linker, arrival);
    if (index == NONE)
        return NONE;
    struct text *name = graph_name(graph, arrival->name);
    struct node *collective = graph_change(graph, index);
    collective->name = name;
    collective->type = collective->type->length ? collective->type : name;
    collective->may_wait = false;

    struct node leg =
        blank_node(ROLE_LEG, collective->place, arrival->start_ns, arrival->start_ns + arrival->elapse_ns);
    leg.factor = collective->factor;
    leg.record = collective->record;
    leg.name = collective->name;
    leg.type = collective->type;
    leg.step = collective->step;
    leg.before = index;
    leg.may_wait = meeting->hides_waits;
    leg.lacks_rank = meeting->absence == ABSENT_RANK;
    uint32_t added = graph_add_node(graph, &leg);
    graph_add_edge(graph, index, end_of(added), leg.end_ns);
    return added;
}

/* A transfer is one thing for all members. Where their factors differ, the one that changes it most holds. */
static void share_factor(const struct linker *linker)
{
    double shared = 1;
    for (size_t i = 0; i < linker->legs.count; i++) {
        double factor =
            linker->legs.items[i] == NONE ? 1 : graph_node(linker->graph, linker->legs.items[i]).factor;
        if (factor != shared && fabs(log(factor)) > fabs(log(shared)))
            shared = factor;
    }
    for (size_t i = 0; i < linker->legs.count && shared != 1; i++)
        if (linker->legs.items[i] != NONE)
            graph_change(linker->graph, linker->legs.items[i])->factor = shared;
}

static uint32_t missing_place(struct linker *linker, uint32_t rank)
{
    bool added;
    uint32_t *place = map_insert(&linker->missing_places, rank, 0, &added);
    if (added)
        *place = graph_add_place(linker->graph, NONE, rank);
    return *place;
}

/* Of the members that stayed until all had come, the one that came last. NULL if the graph has none. */
static const struct arrival *last_present(const struct linker *linker, const struct meeting *meeting)
{
    const struct arrival *last = NULL;
    for (uint32_t i = 0; i < meeting->count; i++) {
        const struct arrival *arrival = &meeting->arrivals[i];
        if (linker->legs.items[i] != NONE && arrival->awaited == meeting->last &&
            (!last || arrival->lead_ns < last->lead_ns))
            last = arrival;
    }
    return last;
}

static uint32_t add_meeting(struct linker *linker, const struct meeting *meeting, const struct arrival *last)
{
    struct node leg = graph_node(linker->graph, linker->legs.items[last - meeting->arrivals]);
    bool awaits_missing = meeting->last == NONE && meeting->absence == ABSENT_RANK;
    struct node node =
        blank_node(ROLE_MEETING, awaits_missing ? missing_place(linker, meeting->missing_rank) : leg.place, 0,
                   last->lead_ns);
    node.step = leg.step;
    return graph_add_node(linker->graph, &node);
}

static void link_meeting(void *context, const struct meeting *meeting)
{
    struct linker *linker = context;
    linker->legs.count = 0;
    for (uint32_t i = 0; i < meeting->count; i++) {
        uint32_t leg = add_leg(linker, meeting, &meeting->arrivals[i]);
        *ARRAY_PUSH(linker->legs) = leg;
    }
    share_factor(linker);
    const struct arrival *last = last_present(linker, meeting);
    if (!last)
        return;
    const struct clocks *clocks = &linker->job->clocks;
    uint32_t node = add_meeting(linker, meeting, last);
    for (uint32_t i = 0; i < meeting->count; i++) {
        const struct arrival *arrival = &meeting->arrivals[i];
        uint32_t leg = linker->legs.items[i];
        if (leg == NONE)
            continue;
        int64_t released_ns = arrival->start_ns + arrival->lead_ns;
        if (arrival->awaited == meeting->last) {
            graph_add_edge(linker->graph, node, start_of(leg), last->lead_ns - arrival->lead_ns);
            graph_add_edge(linker->graph, leg, end_of(node), released_ns);
            continue;
        }
        graph_add_edge(linker->graph, node, start_of(leg),
                       job_time(clocks, arrival->capture, arrival->start_ns) -
                           job_time(clocks, last->capture, last->start_ns));
        if (arrival->awaited != i && linker->legs.items[arrival->awaited] != NONE)
            graph_add_edge(linker->graph, leg, start_of(linker->legs.items[arrival->awaited]), released_ns);
    }
}

/* Captures that meet, on the job's clock. */
struct run {
    int64_t start_ns, end_ns;
    uint32_t last_node;
    size_t capture_count;
};

static struct run *measure_runs(const struct graph *graph, const struct clocks *clocks)
{
    struct run *runs = xcalloc(graph->captures.count, sizeof *runs);
    for (uint32_t i = 0; i < graph->captures.count; i++) {
        const struct graph_capture *capture = &graph->captures.items[i];
        if (capture->last_node == NONE)
            continue;
        struct run *run = &runs[clocks_run_of(clocks, i)];
        int64_t start_ns = job_time(clocks, i, capture->start_ns);
        int64_t end_ns = job_time(clocks, i, graph_node(graph, capture->last_node).end_ns);
        bool is_first = run->capture_count++ == 0;
        run->start_ns = is_first ? start_ns : MIN(run->start_ns, start_ns);
        if (is_first || end_ns > run->end_ns) {
            run->end_ns = end_ns;
            run->last_node = capture->last_node;
        }
    }
    return runs;
}

static void choose_run(struct graph *graph, const struct clocks *clocks)
{
    struct run *runs = measure_runs(graph, clocks);
    const struct run *longest = NULL;
    for (const struct run *run = runs; run < runs + graph->captures.count; run++)
        if (run->capture_count &&
            (!longest || run->end_ns - run->start_ns > longest->end_ns - longest->start_ns))
            longest = run;
    for (uint32_t i = 0; i < graph->captures.count && longest; i++) {
        struct graph_capture *capture = &graph->captures.items[i];
        int64_t offset_ns = job_time(clocks, i, 0);
        capture->is_in_run = &runs[clocks_run_of(clocks, i)] == longest;
        capture->run_start_ns = MAX(0, MIN(longest->start_ns - offset_ns, TIME_LIMIT));
        capture->run_end_ns = MAX(0, MIN(longest->end_ns - offset_ns, TIME_LIMIT));
        graph->last_node = longest->last_node;
    }
    free(runs);
}

void link_ranks(struct graph *graph, struct job *job)
{
    struct linker linker = {graph, job, .missing_places = MAP_OF(uint32_t)};
    job_meet(job, link_meeting, &linker);
    choose_run(graph, &job->clocks);
    free(linker.legs.items);
    map_free(&linker.missing_places);
}
