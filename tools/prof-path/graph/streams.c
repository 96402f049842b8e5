#include "tools/prof-path/graph/streams.h"

#include <stdlib.h>

#include "common/base/heap.h"
#include "common/job/job.h"
#include "common/stream/device_states.h"
#include "tools/prof-path/graph/host.h"

enum { LANE_LIMIT = 1 << 17, RUNNING_LIMIT = 1 << 12 };

/* For a capture that shows none of its own. */
enum { USUAL_HANDOVER_NS = 1500, USUAL_LATENCY_NS = 10000 };

struct run {
    int64_t start_ns, end_ns;
    uint32_t node, lane;
    bool is_wait;
};

/* A stream. The contexts of one task may run side by side in it. */
struct lane {
    uint32_t number;
    struct run last;  /* the node that ends last */
    struct run prior; /* the one that was before that */
    int64_t launch_ns;
};

struct device_state {
    uint32_t place;
    ARRAY(struct run) running; /* a heap, by their end */
    struct run ended;          /* the latest to end */
    struct run kernel;         /* the latest to start */
};

struct mean {
    int64_t sum, count;
};

struct streams {
    struct graph *graph;
    const struct prologue *prologue;
    struct map devices, lanes;
    struct sorter *requests;
    struct mean handover, latency;
};

static const struct run no_run = {.node = NONE, .lane = NONE};

struct streams *streams_new(struct graph *graph, const struct prologue *prologue)
{
    struct streams *streams = xmalloc(sizeof *streams);
    *streams = (struct streams){graph, prologue, MAP_OF(struct device_state), MAP_OF(struct lane),
                                .requests = sorter_new(sizeof(struct request))};
    return streams;
}

static struct device_state *device_of(struct streams *streams, uint32_t id)
{
    size_t known = streams->devices.count;
    struct device_state *device = state_of_device(&streams->devices, id);
    if (streams->devices.count > known) {
        uint32_t capture = (uint32_t)streams->graph->captures.count - 1;
        device->place = graph_add_place(streams->graph, capture, rank_of_device(streams->prologue, id));
        device->ended = device->kernel = no_run;
    }
    return device;
}

uint32_t streams_place(struct streams *streams, uint32_t device)
{
    return device_of(streams, device)->place;
}

static struct lane *lane_of(struct streams *streams, struct queueing queueing)
{
    bool added;
    struct lane *lane = map_insert(&streams->lanes, (uint64_t)queueing.device << 1 | queueing.is_group,
                                   queueing.stream, &added);
    if (streams->lanes.count > LANE_LIMIT)
        die("a capture has more than %d streams, which is the limit", LANE_LIMIT);
    if (added)
        *lane = (struct lane){(uint32_t)streams->lanes.count - 1, no_run, no_run, 0};
    return lane;
}

static bool ends_first(const void *left, const void *right)
{
    const struct run *a = left, *b = right;
    return a->end_ns != b->end_ns ? a->end_ns < b->end_ns : a->is_wait < b->is_wait;
}

/* Whether the latest run to end did so on another stream, between these times. */
static bool ended_elsewhere(const struct device_state *device, uint32_t lane, int64_t after_ns,
                            int64_t until_ns)
{
    const struct run *ended = &device->ended;
    return ended->node != NONE && ended->lane != lane && ended->end_ns > after_ns &&
           ended->end_ns <= until_ns;
}

/* Some waits have no record, as for the end of a graph. So each is first linked to what it followed. */
static void end_runs(struct streams *streams, struct device_state *device, int64_t now_ns)
{
    while (device->running.count &&
           (device->running.items->end_ns <= now_ns || device->running.count >= RUNNING_LIMIT)) {
        struct run run = device->running.items[0];
        HEAP_DROP(device->running, ends_first);
        if (run.is_wait &&
            ended_elsewhere(device, run.lane, MAX(run.start_ns, run.end_ns - RELEASE_LIMIT_NS), run.end_ns))
            graph_add_edge(streams->graph, run.node, end_of(device->ended.node), device->ended.end_ns);
        device->ended = run;
    }
}

/*
 * A start that neither the stream nor the launch explains is put down to what had just ended elsewhere. A
 * table of kernels shows no waits and no launches, so there any start is, however long ago that ended.
 */
static uint32_t find_trigger(const struct streams *streams, const struct device_state *device,
                             const struct node *node, uint32_t lane, int64_t free_ns)
{
    int64_t after_ns = MAX(free_ns, node->launch_ns);
    if (!streams->prologue->capture.lacks_other_tasks) {
        if (node->start_ns <= MAX(free_ns + HANDOVER_LIMIT_NS, node->launch_ns + LATENCY_LIMIT_NS))
            return NONE;
        after_ns = MAX(after_ns, node->start_ns - RELEASE_LIMIT_NS);
    }
    return ended_elsewhere(device, lane, after_ns, node->start_ns) ? end_of(device->ended.node) : NONE;
}

static void add_to_mean(struct mean *mean, int64_t ns, int64_t limit_ns)
{
    if (ns >= 0 && ns <= limit_ns) {
        mean->sum += ns;
        mean->count++;
    }
}

static void measure_delays(struct streams *streams, const struct node *node, int64_t free_ns)
{
    if (node->launch_ns >= free_ns && node->launch_ns)
        add_to_mean(&streams->latency, node->start_ns - node->launch_ns, LATENCY_LIMIT_NS);
    else if (node->launch_ns + HANDOVER_LIMIT_NS <= free_ns)
        add_to_mean(&streams->handover, node->start_ns - free_ns, HANDOVER_LIMIT_NS);
}

static void add_request(struct streams *streams, int64_t launch_ns, const struct run *run, uint32_t thread)
{
    struct request *request =
        sorter_add(streams->requests, (uint64_t)launch_ns, (uint64_t)run->end_ns, sizeof *request);
    *request = (struct request){request->key, run->node, thread, run->lane};
}

uint32_t streams_add(struct streams *streams, struct node node, struct queueing queueing)
{
    struct device_state *device = device_of(streams, queueing.device);
    struct lane *lane = lane_of(streams, queueing);
    end_runs(streams, device, node.start_ns);
    struct run before =
        lane->last.end_ns - node.start_ns <= (node.end_ns - node.start_ns) / 2 ? lane->last : lane->prior;
    node.before = before.node;
    node.trigger = find_trigger(streams, device, &node, lane->number, before.end_ns);
    measure_delays(streams, &node, before.end_ns);

    struct run run = {node.start_ns, node.end_ns, graph_add_node(streams->graph, &node), lane->number,
                      node.role == ROLE_WAIT};
    HEAP_PUSH(device->running, &run, ends_first);
    if (node.role == ROLE_KERNEL)
        device->kernel = run;
    if (run.end_ns >= lane->last.end_ns) {
        lane->prior = before;
        lane->last = run;
    }
    /* A stream runs its tasks in the order of their launches, even where those are unknown. */
    lane->launch_ns = MAX(lane->launch_ns, node.launch_ns);
    add_request(streams, lane->launch_ns, &run, queueing.thread);
    return run.node;
}

void streams_add_synchronization(struct streams *streams, const struct node *node, uint32_t thread)
{
    struct run run = {node->start_ns, node->end_ns, graph_add_node(streams->graph, node), NONE, false};
    add_request(streams, node->start_ns, &run, thread);
}

void streams_fuse(struct streams *streams, uint32_t device, uint32_t collective)
{
    struct run kernel = device_of(streams, device)->kernel;
    struct node *node = graph_change(streams->graph, collective);
    if (kernel.node == NONE || kernel.end_ns < node->end_ns)
        return;
    node->trigger = start_of(kernel.node);
    graph_add_edge(streams->graph, kernel.node, end_of(collective), node->end_ns);
}

static int64_t mean_or(struct mean mean, int64_t usual)
{
    return mean.count ? mean.sum / mean.count : usual;
}

void streams_finish(struct streams *streams)
{
    for (size_t i = 0; i < streams->devices.count; i++) {
        struct device_state *device = map_value_at(&streams->devices, i);
        end_runs(streams, device, TIME_LIMIT);
        free(device->running.items);
    }
    struct graph *graph = streams->graph;
    struct graph_capture *capture = &graph->captures.items[graph->captures.count - 1];
    capture->handover_ns = mean_or(streams->handover, USUAL_HANDOVER_NS);
    capture->latency_ns = mean_or(streams->latency, USUAL_LATENCY_NS);
    link_requests(graph, streams->requests, streams->lanes.count);
    sorter_free(streams->requests);
    map_free(&streams->devices);
    map_free(&streams->lanes);
    free(streams);
}
