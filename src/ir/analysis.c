#include "ir/analysis.h"

struct ir_liveness ir_find_live(struct work *work, const struct ir_graph *graph, ir_node_list roots,
                                const bool *given)
{
    struct ir_liveness live = {NEW_ARRAY(work, bool, graph->nodes.count),
                               NEW_ARRAY(work, bool *, graph->loops.count)};
    ir_node_list pending = {0};
    for (size_t i = 0; i < roots.count; i++)
        PUSH(work, pending, roots.items[i]);

    while (pending.count) {
        const struct ir_node *node = pending.items[--pending.count];
        if (live.nodes[node->id])
            continue;
        live.nodes[node->id] = true;
        if (given && given[node->id])
            continue;
        if (node->loop) {
            bool **variables = &live.variables[node->loop->id];
            if (!*variables)
                *variables = NEW_ARRAY(work, bool, node->loop->variables.count);
            if (ir_variable_of(node))
                (*variables)[node->variable] = true;
        }
        struct ir_node *sources[IR_MOST_SOURCES];
        for (unsigned i = ir_sources(node, sources); i-- > 0;)
            PUSH(work, pending, sources[i]);
    }
    return live;
}

const bool *ir_mark_from_outputs(struct work *work, const struct ir_graph *graph,
                                 ir_follower *follow, const void *data)
{
    bool *marks = NEW_ARRAY(work, bool, graph->nodes.count);
    ir_node_list pending = {0};
    for (size_t i = 0; i < graph->outputs.count; i++)
        PUSH(work, pending, graph->outputs.items[i]);
    while (pending.count) {
        const struct ir_node *node = pending.items[--pending.count];
        struct ir_node *sources[IR_MOST_SOURCES];
        for (unsigned i = marks[node->id] ? 0 : follow(node, sources, data); i-- > 0;)
            PUSH(work, pending, sources[i]);
        marks[node->id] = true;
    }
    return marks;
}

/* A node that is not marked, and waits for one of its sources to be. */
struct waiter {
    struct ir_node *node;
    struct waiter *next;
};

static void spread(const struct ir_graph *graph, bool *marks,
                   bool (*stops)(const struct ir_node *node), const bool *open)
{
    struct work *work = graph->work;
    ir_node_list nodes = graph->nodes, pending = {0};
    work_open_scope(work);
    struct waiter **waiters = NEW_ARRAY(work, struct waiter *, nodes.count);
    for (size_t id = 0; id < nodes.count; id++) {
        struct ir_node *node = nodes.items[id], *sources[IR_MOST_SOURCES];
        if (marks[id] || (stops && stops(node)) || (open && !open[id]))
            continue;
        for (unsigned i = ir_sources(node, sources); i-- > 0 && !marks[id];) {
            struct waiter *waiter = NEW(work, struct waiter);
            *waiter = (struct waiter){node, waiters[sources[i]->id]};
            waiters[sources[i]->id] = waiter;
            marks[id] = marks[sources[i]->id];
        }
        if (marks[id])
            PUSH(work, pending, node);
    }
    while (pending.count) {
        const struct waiter *waiter = waiters[pending.items[--pending.count]->id];
        for (; waiter; waiter = waiter->next) {
            if (!marks[waiter->node->id])
                PUSH(work, pending, waiter->node);
            marks[waiter->node->id] = true;
        }
    }
    work_close_scope(work);
}

void ir_spread(const struct ir_graph *graph, bool *marks, bool (*stops)(const struct ir_node *node))
{
    spread(graph, marks, stops, NULL);
}

void ir_spread_within(const struct ir_graph *graph, bool *marks, const bool *open)
{
    spread(graph, marks, NULL, open);
}

static bool is_discrete(const struct ir_node *node)
{
    return node->type == IR_BOOL || node->type == IR_POINT || node->op == IR_FLOOR ||
           node->op == IR_ROUND;
}

const bool *ir_find_continuous(struct work *work, const struct ir_graph *graph)
{
    bool *marks = NEW_ARRAY(work, bool, graph->nodes.count);
    for (size_t id = 0; id < graph->nodes.count; id++)
        marks[id] = graph->nodes.items[id]->op == IR_PATH;
    ir_spread(graph, marks, is_discrete);
    return marks;
}

bool *ir_find_varying(struct work *work, const struct ir_graph *graph)
{
    bool *varying = NEW_ARRAY(work, bool, graph->nodes.count);
    for (size_t id = 0; id < graph->nodes.count; id++)
        varying[id] = ir_is_lane_source(graph->nodes.items[id]);
    ir_spread(graph, varying, NULL);
    return varying;
}
