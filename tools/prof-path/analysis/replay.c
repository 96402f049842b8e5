#include "tools/prof-path/analysis/replay.h"

#include <math.h>
#include <stdlib.h>

#include "tools/prof-path/analysis/causes.h"

enum { SHIFTS_BUDGET = 8 << 20, STACK_BUDGET = 1 << 20, STEP_LIMIT = 1 << 18 };

enum progress { UNSEEN, AWAITS_CAUSES, SETTLED };

struct shift {
    double ns;
    enum progress progress;
};

struct replayer {
    const struct graph *graph;
    double host_factor;
    struct paged_array *shifts; /* for each point */
    struct paged_array *stack;  /* the points that are to be settled, the next one last */
    struct causes causes;
    bool has_circle;
};

static struct shift shift_of(const struct replayer *replayer, uint32_t point)
{
    return point == NONE ? (struct shift){0, SETTLED}
                         : *(const struct shift *)paged_array_read(replayer->shifts, point);
}

static double stretch_of_own_time(const struct replayer *replayer, const struct node *node)
{
    int64_t own_ns = node->end_ns - replayer->causes.list.items->ready_ns;
    if (node->role == ROLE_SYNCHRONIZATION)
        return (replayer->host_factor - 1) * (double)return_time(own_ns);
    return (node->factor - 1) * (double)own_ns;
}

/* A cause that awaits this very point is in a circle. It has not moved yet, so it holds the point still. */
static double latest_cause(struct replayer *replayer, const struct node *node)
{
    double latest_ns = -INFINITY;
    for (size_t i = 0; i < replayer->causes.list.count; i++) {
        const struct cause *cause = &replayer->causes.list.items[i];
        struct shift shift = shift_of(replayer, cause->point);
        replayer->has_circle |= shift.progress != SETTLED;
        if (cause->is_host)
            shift.ns += (replayer->host_factor - 1) * (double)MAX(0, node->launch_ns - cause->ready_ns);
        latest_ns = MAX(latest_ns, shift.ns - (double)cause->slack_ns);
    }
    return latest_ns;
}

static bool push_unseen_causes(struct replayer *replayer)
{
    size_t depth = paged_array_count(replayer->stack);
    for (size_t i = 0; i < replayer->causes.list.count; i++) {
        uint32_t point = replayer->causes.list.items[i].point;
        if (shift_of(replayer, point).progress == UNSEEN)
            *(uint32_t *)paged_array_push(replayer->stack) = point;
    }
    return paged_array_count(replayer->stack) > depth;
}

/* Settles the point after all that it depends on, depth first. */
static double settle(struct replayer *replayer, uint32_t goal)
{
    *(uint32_t *)paged_array_push(replayer->stack) = goal;
    for (size_t depth; (depth = paged_array_count(replayer->stack));) {
        uint32_t point = *(const uint32_t *)paged_array_read(replayer->stack, depth - 1);
        if (shift_of(replayer, point).progress != SETTLED) {
            *(struct shift *)paged_array_change(replayer->shifts, point) = (struct shift){0, AWAITS_CAUSES};
            struct node node = graph_node(replayer->graph, node_of(point));
            find_causes(replayer->graph, &node, point, &replayer->causes);
            if (push_unseen_causes(replayer))
                continue;
            double ns =
                latest_cause(replayer, &node) + (is_end(point) ? stretch_of_own_time(replayer, &node) : 0);
            *(struct shift *)paged_array_change(replayer->shifts, point) = (struct shift){ns, SETTLED};
        }
        paged_array_pop(replayer->stack);
    }
    return shift_of(replayer, goal).ns;
}

static struct finish later(struct finish a, struct finish b)
{
    return (struct finish){MAX(a.measured_ns, b.measured_ns), MAX(a.predicted_ns, b.predicted_ns)};
}

static void add_to_step(struct map *steps, uint32_t number, struct finish finish)
{
    bool added;
    struct step_finish *step = map_insert(steps, number, 0, &added);
    *step = (struct step_finish){number, added ? finish : later(step->finish, finish)};
    if (steps->count > STEP_LIMIT)
        die("there are more than %d steps, which is the limit; select some with prof-iter", STEP_LIMIT);
}

struct prediction replay(const struct graph *graph, double host_factor, bool by_step)
{
    struct replayer replayer = {graph, host_factor, paged_array_new(sizeof(struct shift), SHIFTS_BUDGET),
                                .stack = paged_array_new(sizeof(uint32_t), STACK_BUDGET)};
    uint32_t count = (uint32_t)paged_array_count(graph->nodes);
    for (uint32_t point = 0; point < start_of(count); point++)
        paged_array_push(replayer.shifts);

    struct prediction prediction = {{-INFINITY, -INFINITY}, MAP_OF(struct step_finish)};
    for (uint32_t index = 0; index < count; index++) {
        struct node node = graph_node(graph, index);
        if (!node.is_in_span || !capture_of(graph, &node)->is_in_run)
            continue;
        double measured_ns = (double)(node.end_ns - capture_of(graph, &node)->run_end_ns);
        struct finish finish = {measured_ns, measured_ns + settle(&replayer, end_of(index))};
        prediction.run = later(prediction.run, finish);
        if (by_step && (node.role == ROLE_KERNEL || node.role == ROLE_COLLECTIVE))
            add_to_step(&prediction.steps, node.step, finish);
    }
    if (replayer.has_circle)
        warning(
            "some calls seem to wait for each other, so they are matched wrongly; they keep their measured "
            "times, and the change may be larger than predicted");
    paged_array_free(replayer.shifts);
    paged_array_free(replayer.stack);
    free(replayer.causes.list.items);
    return prediction;
}
