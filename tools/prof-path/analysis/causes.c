#include "tools/prof-path/analysis/causes.h"

/* By this cause alone, the point could have come at `due_ns`. slack_ns holds that until measure_slack. */
static void add_cause(struct causes *causes, struct cause cause, int64_t due_ns)
{
    cause.slack_ns = due_ns;
    *ARRAY_PUSH(causes->list) = cause;
}

/* Puts the latest cause first; of equal ones, that which was added first. */
static void put_critical_first(struct causes *causes)
{
    struct cause *list = causes->list.items, *critical = list;
    for (struct cause *cause = list; cause < list + causes->list.count; cause++)
        if (cause->slack_ns > critical->slack_ns)
            critical = cause;
    struct cause first = *list;
    *list = *critical;
    *critical = first;
}

static void measure_slack(struct causes *causes, int64_t until_ns)
{
    for (size_t i = 0; i < causes->list.count; i++)
        causes->list.items[i].slack_ns = i ? until_ns - causes->list.items[i].slack_ns : 0;
}

static void add_device_cause(const struct graph *graph, const struct node *node, uint32_t point,
                             struct causes *causes)
{
    struct node other = graph_node(graph, node_of(point));
    int64_t ready_ns = MIN(time_of(&other, point), node->start_ns);
    add_cause(causes, (struct cause){point, .ready_ns = ready_ns},
              MIN(ready_ns + capture_of(graph, node)->handover_ns, node->start_ns));
}

/* What the host did before the run is not part of it. */
static void add_host_cause(const struct graph *graph, const struct node *node, struct causes *causes)
{
    const struct graph_capture *capture = capture_of(graph, node);
    struct cause cause = {NONE, .is_host = true, .ready_ns = capture->run_start_ns};
    int64_t resumed_ns = node->resumed == NONE ? 0 : graph_node(graph, node->resumed).end_ns;
    if (resumed_ns > cause.ready_ns)
        cause = (struct cause){end_of(node->resumed), .is_host = true, .ready_ns = resumed_ns};
    add_cause(causes, cause, MIN(node->launch_ns + capture->latency_ns, node->start_ns));
}

/* A leg follows the start of its collective, or the last other leg that ended before it. */
static struct cause cause_of_leg(const struct graph *graph, const struct node *leg, uint32_t point)
{
    struct node collective = graph_node(graph, leg->before);
    struct cause cause = {start_of(leg->before), .ready_ns = MIN(collective.start_ns, leg->start_ns)};
    for (uint32_t index = collective.edges; index != NONE && cause.ready_ns < leg->start_ns;) {
        struct edge edge = graph_edge(graph, index);
        if (edge.ready_ns > cause.ready_ns && edge.ready_ns <= leg->start_ns &&
            node_of(edge.point) != node_of(point))
            cause = (struct cause){edge.point, .ready_ns = edge.ready_ns};
        index = edge.next;
    }
    return cause;
}

static void find_causes_of_start(const struct graph *graph, const struct node *node, uint32_t point,
                                 struct causes *causes)
{
    if (node->role == ROLE_LEG) {
        *ARRAY_PUSH(causes->list) = cause_of_leg(graph, node, point);
        return;
    }
    if (node->before != NONE)
        add_device_cause(graph, node, end_of(node->before), causes);
    if (node->trigger != NONE)
        add_device_cause(graph, node, node->trigger, causes);
    if (node->launch_ns)
        add_host_cause(graph, node, causes);
    if (!causes->list.count)
        add_cause(causes, (struct cause){NONE, .ready_ns = capture_of(graph, node)->run_start_ns}, 0);
    put_critical_first(causes);
    measure_slack(causes, node->start_ns);
}

static void find_causes_of_end(const struct graph *graph, const struct node *node, uint32_t point,
                               struct causes *causes)
{
    if (node->role != ROLE_MEETING)
        add_cause(causes, (struct cause){start_of(node_of(point)), .ready_ns = node->start_ns},
                  node->start_ns);
    for (uint32_t index = node->edges; index != NONE;) {
        struct edge edge = graph_edge(graph, index);
        int64_t ready_ns = MAX(-TIME_LIMIT, MIN(edge.ready_ns, node->end_ns));
        add_cause(causes, (struct cause){edge.point, .ready_ns = ready_ns}, ready_ns);
        index = edge.next;
    }
    put_critical_first(causes);
    measure_slack(causes, causes->list.items->ready_ns);
}

void find_causes(const struct graph *graph, const struct node *node, uint32_t point, struct causes *causes)
{
    causes->list.count = 0;
    if (is_end(point))
        find_causes_of_end(graph, node, point, causes);
    else
        find_causes_of_start(graph, node, point, causes);
}
