#include "tools/prof-path/analysis/walk.h"

#include <stdlib.h>

#include "common/base/search.h"
#include "common/collectives/traffic.h"
#include "tools/prof-path/analysis/causes.h"

const char *const kind_names[KIND_COUNT] = {
    [KIND_COMPUTING] = "computing",
    [KIND_TRANSFER] = "transfer",
    [KIND_TRANSFER_OR_WAIT] = "transfer or wait",
    [KIND_COPY] = "copy",
    [KIND_OTHER_TASK] = "other task",
    [KIND_HOST] = "host",
    [KIND_LAUNCH_LATENCY] = "launch latency",
    [KIND_SCHEDULING] = "scheduling",
    [KIND_MISSING_RANK] = "missing rank",
    [KIND_UNEXPLAINED] = "unexplained",
};

struct walk {
    struct graph *graph;
    part_visitor *visit;
    void *context;
    struct path_totals totals;
    struct node node; /* where it is */
    int64_t now_ns;   /* on that node's clock; all later time has been given to parts */

    /*
     * Nothing shows what a missing rank did since it last met the others. The walk measures that time along
     * the rank that waited, but gives it to this place. It is NONE at other times.
     */
    uint32_t missing_place;
};

static void add_part_of_step(struct walk *walk, enum kind kind, int64_t start_ns, uint32_t step)
{
    struct part part = {kind, MIN(start_ns, walk->now_ns), walk->now_ns, walk->node.place, step, &walk->node};
    if (walk->missing_place != NONE)
        part = (struct part){KIND_MISSING_RANK, part.start_ns, part.end_ns, walk->missing_place, step, NULL};
    add_capped(&walk->totals.span_ns, part.end_ns - part.start_ns);
    add_capped(&walk->totals.kind_ns[part.kind], part.end_ns - part.start_ns);
    if (walk->visit)
        walk->visit(walk->context, &part);
    walk->now_ns = part.start_ns;
}

/* Goes back to that time, but not beyond the start of the run. */
static void add_part(struct walk *walk, enum kind kind, int64_t start_ns)
{
    if (walk->node.role != ROLE_MEETING)
        start_ns = MAX(start_ns, capture_of(walk->graph, &walk->node)->run_start_ns);
    add_part_of_step(walk, kind, start_ns, walk->node.step);
}

static void add_delay(struct walk *walk, enum kind kind, int64_t start_ns, int64_t limit_ns)
{
    add_part(walk, KIND_UNEXPLAINED, start_ns + limit_ns);
    add_part(walk, kind, start_ns);
}

static struct step_change change_at(const struct graph *graph, struct range changes, size_t index)
{
    return *(const struct step_change *)paged_array_read(graph->step_changes, changes.first + index);
}

/* A host that never synchronizes may run through many steps in one part. */
static void add_host_time(struct walk *walk, int64_t start_ns)
{
    struct range changes = capture_of(walk->graph, &walk->node)->step_changes;
    size_t earlier = LOWER_BOUND(i, changes.count, change_at(walk->graph, changes, i).time_ns < walk->now_ns);
    while (walk->now_ns > start_ns) {
        struct step_change change =
            earlier ? change_at(walk->graph, changes, --earlier) : (struct step_change){0, NONE};
        add_part_of_step(walk, KIND_HOST, MAX(start_ns, change.time_ns), change.step);
    }
}

static void add_time_before_start(struct walk *walk, const struct cause *cause)
{
    if (walk->node.role == ROLE_LEG) {
        add_part(walk, KIND_TRANSFER, cause->ready_ns);
    } else if (cause->is_host) {
        add_delay(walk, KIND_LAUNCH_LATENCY, walk->node.launch_ns, LATENCY_LIMIT_NS);
        add_host_time(walk, cause->ready_ns);
    } else {
        add_delay(walk, KIND_SCHEDULING, cause->ready_ns, HANDOVER_LIMIT_NS);
    }
}

static void add_wait_for_the_absent(struct walk *walk, int64_t start_ns)
{
    const struct graph *graph = walk->graph;
    bool is_missing = graph->places.items[walk->node.place].capture == NONE;
    add_part(walk, is_missing ? KIND_MISSING_RANK : KIND_UNEXPLAINED, start_ns);
    /* Of a single capture, the path is wanted as that rank saw it. */
    if (is_missing && graph->captures.count > 1)
        walk->missing_place = walk->node.place;
}

static void add_own_time(struct walk *walk, int64_t start_ns)
{
    switch ((enum role)walk->node.role) {
    case ROLE_KERNEL:
        add_part(walk, KIND_COMPUTING, start_ns);
        break;
    case ROLE_COPY:
        add_part(walk, KIND_COPY, start_ns);
        break;
    case ROLE_OTHER_TASK:
        add_part(walk, KIND_OTHER_TASK, start_ns);
        break;
    case ROLE_RECORD:
    case ROLE_WAIT:
        add_delay(walk, KIND_SCHEDULING, start_ns, RELEASE_LIMIT_NS);
        break;
    case ROLE_SYNCHRONIZATION:
        add_delay(walk, KIND_HOST, start_ns, RETURN_LIMIT_NS);
        break;
    case ROLE_COLLECTIVE:
    case ROLE_LEG:
        if (walk->node.lacks_rank)
            walk->missing_place = NONE;
        add_part(walk, walk->node.may_wait ? KIND_TRANSFER_OR_WAIT : KIND_TRANSFER, start_ns);
        break;
    case ROLE_MEETING:
        add_wait_for_the_absent(walk, start_ns);
        break;
    }
}

static bool is_walked(const struct graph *graph, uint32_t point)
{
    return point != NONE && graph_node(graph, node_of(point)).is_walked[is_end(point)];
}

/* Calls that were matched wrongly can make a circle, which the walk leaves by the next best cause. */
static const struct cause *choose_cause(const struct graph *graph, const struct causes *causes)
{
    const struct cause *best = NULL;
    for (const struct cause *cause = causes->list.items; cause < causes->list.items + causes->list.count;
         cause++)
        if ((!best || cause->slack_ns < best->slack_ns) && !is_walked(graph, cause->point))
            best = cause;
    return best;
}

static void move_to(struct walk *walk, uint32_t point)
{
    const struct place *places = walk->graph->places.items;
    struct node next = graph_node(walk->graph, node_of(point));
    if (next.role == ROLE_MEETING || walk->node.role == ROLE_MEETING ||
        places[next.place].capture != places[walk->node.place].capture)
        walk->now_ns = time_of(&next, point);
    walk->node = next;
}

struct path_totals walk_path(struct graph *graph, part_visitor *visit, void *context)
{
    struct walk walk = {graph, visit, context, .missing_place = NONE};
    if (graph->last_node == NONE)
        return walk.totals;
    walk.node = graph_node(graph, graph->last_node);
    walk.now_ns = capture_of(graph, &walk.node)->end_ns;
    add_delay(&walk, KIND_SCHEDULING, walk.node.end_ns, HANDOVER_LIMIT_NS);

    struct causes causes = {0};
    for (uint32_t point = end_of(graph->last_node);; move_to(&walk, point)) {
        graph_change(graph, node_of(point))->is_walked[is_end(point)] = true;
        find_causes(graph, &walk.node, point, &causes);
        const struct cause *cause = choose_cause(graph, &causes);
        if (!cause) {
            add_part(&walk, KIND_UNEXPLAINED, 0);
            break;
        }
        if (is_end(point))
            add_own_time(&walk, cause->ready_ns);
        else
            add_time_before_start(&walk, cause);
        if ((point = cause->point) == NONE)
            break;
    }
    free(causes.list.items);
    return walk.totals;
}
