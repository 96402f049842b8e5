#include "tools/prof-path/graph/host.h"

#include <stdlib.h>

#include "common/base/heap.h"

enum {
    RECENT_RECORDS = 1024,
    BLOCKED_NS = 2000,      /* a wait whose event has already happened is shorter */
    STAMP_ERROR_NS = 1000,  /* between two streams of a device */
    CLOCK_ERROR_NS = 20000, /* between a device and the host */
};

struct ended {
    int64_t end_ns;
    uint32_t node, lane, place;
};

struct lane_tail {
    struct ended last;
    int64_t launch_ns;
    uint32_t thread;
    bool is_listed;
};

struct open_wait {
    struct ended synchronization;
    uint32_t thread;
    uint64_t activity; /* the host's when it began */
};

struct host {
    struct graph *graph;
    struct graph_capture *capture;
    struct lane_tail *tails;
    ARRAY(uint32_t) busy_lanes; /* those that a synchronization may still have to wait for */
    struct ended records[RECENT_RECORDS];
    size_t record_count;

    ARRAY(struct open_wait) open_waits; /* a heap, by their end */
    uint64_t activity;                  /* counts what threads did while another one waited */
    struct map resumed_by_thread;       /* to struct ended */
    struct ended resumed_by_all;
    struct map place_by_thread; /* where each last launched something */

    struct ended opener; /* the first task of the latest launch */
    int64_t launch_ns;
    uint32_t step;
};

/*
 * Events have no ids in a capture. A wait is for the last record that was launched before it, on another
 * stream, and that had ended in time. If the wait blocked, the record must also have ended just before it
 * did.
 */
static const struct ended *find_record(const struct host *host, const struct node *wait, uint32_t lane,
                                       int64_t release_limit_ns)
{
    bool blocked = wait->end_ns - wait->start_ns > BLOCKED_NS;
    int64_t earliest_ns = blocked ? MAX(wait->start_ns - STAMP_ERROR_NS, wait->end_ns - release_limit_ns) : 0;
    for (size_t age = 1; age <= MIN(host->record_count, RECENT_RECORDS); age++) {
        const struct ended *record = &host->records[(host->record_count - age) % RECENT_RECORDS];
        if (record->lane != lane && (lane == NONE || record->place == wait->place) &&
            record->end_ns >= earliest_ns && record->end_ns <= wait->end_ns + STAMP_ERROR_NS)
            return record;
    }
    return NULL;
}

/* A wait comes with an edge to whatever ended just before it. A record that fits is the better evidence. */
static void link_wait(struct host *host, const struct request *request, const struct node *wait)
{
    const struct ended *record = find_record(host, wait, request->lane, RELEASE_LIMIT_NS);
    if (!record)
        return;
    graph_change(host->graph, request->node)->edges = NONE;
    graph_add_edge(host->graph, request->node, end_of(record->node), record->end_ns);
}

/*
 * The call names no stream, so it is taken to wait for all that were done when it returned, or else for an
 * event. A thread that drives one device does not wait for what other threads launched on another.
 */
static void link_synchronization(struct host *host, const struct request *request, const struct node *call)
{
    const uint32_t *own_place = map_find(&host->place_by_thread, request->thread, 0);
    size_t kept = 0;
    bool is_explained = false;
    for (size_t i = 0; i < host->busy_lanes.count; i++) {
        struct lane_tail *tail = &host->tails[host->busy_lanes.items[i]];
        bool is_foreign = own_place && *own_place != tail->last.place && tail->thread != request->thread;
        if (!is_foreign && tail->last.end_ns <= call->end_ns + CLOCK_ERROR_NS) {
            graph_add_edge(host->graph, request->node, end_of(tail->last.node), tail->last.end_ns);
            is_explained |= tail->last.end_ns >= MAX(call->start_ns, call->end_ns - RETURN_LIMIT_NS);
        }
        tail->is_listed = is_foreign || tail->last.end_ns > call->start_ns;
        if (tail->is_listed)
            host->busy_lanes.items[kept++] = host->busy_lanes.items[i];
    }
    host->busy_lanes.count = kept;
    const struct ended *record = is_explained ? NULL : find_record(host, call, NONE, RETURN_LIMIT_NS);
    if (record)
        graph_add_edge(host->graph, request->node, end_of(record->node), record->end_ns);
}

static bool returns_first(const void *a, const void *b)
{
    return ((const struct open_wait *)a)->synchronization.end_ns <
           ((const struct open_wait *)b)->synchronization.end_ns;
}

/*
 * A synchronization holds its own thread. It holds the others too if they did nothing meanwhile, as in
 * PyTorch, where one thread waits and another launches for it.
 */
static void close_waits(struct host *host, int64_t now_ns)
{
    while (host->open_waits.count && host->open_waits.items->synchronization.end_ns <= now_ns) {
        const struct open_wait *wait = host->open_waits.items;
        *(struct ended *)map_insert(&host->resumed_by_thread, wait->thread, 0, NULL) = wait->synchronization;
        if (wait->activity == host->activity)
            host->resumed_by_all = wait->synchronization;
        HEAP_DROP(host->open_waits, returns_first);
    }
}

static uint32_t resume_thread(struct host *host, uint32_t thread)
{
    host->activity +=
        host->open_waits.count > 1 || (host->open_waits.count && host->open_waits.items->thread != thread);
    const struct ended *own = map_find(&host->resumed_by_thread, thread, 0);
    return own && own->end_ns > host->resumed_by_all.end_ns ? own->node : host->resumed_by_all.node;
}

/* Work without a step, such as an event's, belongs to that of the work before it. */
static void follow_steps(struct host *host, struct node *node)
{
    if (node->step == NONE || node->step == host->step) {
        node->step = host->step;
        return;
    }
    host->step = node->step;
    *(struct step_change *)paged_array_push(host->graph->step_changes) =
        (struct step_change){host->launch_ns, node->step};
    host->capture->step_changes.count++;
}

/* The tasks of a graph share the launch of the task that executes it, and begin after that. */
static void follow_launches(struct host *host, struct node *node, const struct ended *self, uint32_t thread)
{
    struct lane_tail *tail = &host->tails[self->lane];
    if (node->launch_ns && node->launch_ns != host->launch_ns) {
        host->opener = *self;
        host->launch_ns = node->launch_ns;
    } else if (node->launch_ns && node->launch_ns != tail->launch_ns && node->trigger == NONE &&
               host->opener.end_ns <= node->start_ns) {
        node->trigger = end_of(host->opener.node);
    }
    if (!tail->is_listed)
        *ARRAY_PUSH(host->busy_lanes) = self->lane;
    *tail = (struct lane_tail){*self, node->launch_ns, thread, true};
    *(uint32_t *)map_insert(&host->place_by_thread, thread, 0, NULL) = node->place;
}

static void link_request(struct host *host, const struct request *request)
{
    close_waits(host, (int64_t)request->key.major);
    uint64_t activity = host->activity;
    struct node node = graph_node(host->graph, request->node);
    struct ended self = {node.end_ns, request->node, request->lane, node.place};
    if (node.launch_ns)
        node.resumed = resume_thread(host, request->thread);
    follow_steps(host, &node);
    if (node.role != ROLE_SYNCHRONIZATION)
        follow_launches(host, &node, &self, request->thread);
    *graph_change(host->graph, request->node) = node;

    if (node.role == ROLE_RECORD) {
        host->records[host->record_count++ % RECENT_RECORDS] = self;
    } else if (node.role == ROLE_WAIT) {
        link_wait(host, request, &node);
    } else if (node.role == ROLE_SYNCHRONIZATION) {
        link_synchronization(host, request, &node);
        struct open_wait wait = {self, request->thread, activity};
        HEAP_PUSH(host->open_waits, &wait, returns_first);
    }
}

void link_requests(struct graph *graph, struct sorter *requests, size_t lane_count)
{
    struct host host = {
        .graph = graph,
        .capture = &graph->captures.items[graph->captures.count - 1],
        .tails = xcalloc(lane_count, sizeof(struct lane_tail)),
        .resumed_by_thread = MAP_OF(struct ended),
        .place_by_thread = MAP_OF(uint32_t),
        .resumed_by_all.node = NONE,
        .step = NONE,
    };
    host.capture->step_changes.first = paged_array_count(graph->step_changes);
    for (const struct request *request; (request = sorter_next(requests));)
        link_request(&host, request);
    free(host.tails);
    free(host.busy_lanes.items);
    free(host.open_waits.items);
    map_free(&host.resumed_by_thread);
    map_free(&host.place_by_thread);
}
