#include "tools/prof-path/graph/graph.h"

#include <stdlib.h>

/* With the sorters' budget and that of a prediction, these keep the process under 100 MB. */
enum { NODES_BUDGET = 20 << 20, OTHER_BUDGET = 3 << 20, NAMES_LIMIT = 8 << 20 };

void graph_init(struct graph *graph)
{
    *graph = (struct graph){
        .nodes = paged_array_new(sizeof(struct node), NODES_BUDGET),
        .edges = paged_array_new(sizeof(struct edge), OTHER_BUDGET),
        .collectives = paged_array_new(sizeof(struct collective_entry), OTHER_BUDGET),
        .step_changes = paged_array_new(sizeof(struct step_change), OTHER_BUDGET),
        .last_node = NONE,
    };
}

void graph_free(struct graph *graph)
{
    paged_array_free(graph->nodes);
    paged_array_free(graph->edges);
    paged_array_free(graph->collectives);
    paged_array_free(graph->step_changes);
    free(graph->places.items);
    free(graph->captures.items);
    text_pool_free(&graph->texts);
}

struct node blank_node(enum role role, uint32_t place, int64_t start_ns, int64_t end_ns)
{
    return (struct node){
        .start_ns = start_ns,
        .end_ns = MAX(start_ns, MIN(end_ns, TIME_LIMIT - 1)),
        .factor = 1,
        .name = &empty_text,
        .type = &empty_text,
        .before = NONE,
        .trigger = NONE,
        .resumed = NONE,
        .edges = NONE,
        .place = place,
        .step = NONE,
        .role = (uint8_t)role,
    };
}

static uint32_t next_index(size_t count)
{
    if (count >= NONE / 2)
        die("the captures have more than %u tasks, which is the limit; select some steps with prof-iter",
            NONE / 2);
    return (uint32_t)count;
}

uint32_t graph_add_node(struct graph *graph, const struct node *node)
{
    uint32_t index = next_index(paged_array_count(graph->nodes));
    *(struct node *)paged_array_push(graph->nodes) = *node;
    return index;
}

void graph_add_edge(struct graph *graph, uint32_t node, uint32_t point, int64_t ready_ns)
{
    uint32_t index = next_index(paged_array_count(graph->edges));
    struct node *waiter = graph_change(graph, node);
    *(struct edge *)paged_array_push(graph->edges) = (struct edge){ready_ns, point, waiter->edges};
    waiter->edges = index;
}

uint32_t graph_add_place(struct graph *graph, uint32_t capture, uint32_t rank)
{
    *ARRAY_PUSH(graph->places) = (struct place){capture, rank};
    return next_index(graph->places.count - 1);
}

struct text *graph_name(struct graph *graph, struct text *name)
{
    if (text_is_empty(name))
        return &empty_text;
    return graph->texts.arena.total < NAMES_LIMIT ? text_keep(&graph->texts, name)
                                                  : text_intern_string(&graph->texts, "(further names)");
}
