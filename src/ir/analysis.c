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
                (*variables)[node->index] = true;
        }
        struct ir_node *sources[IR_MOST_SOURCES];
        for (unsigned i = ir_sources(node, sources); i-- > 0;)
            PUSH(work, pending, sources[i]);
    }
    return live;
}

void ir_spread(const struct ir_graph *graph, bool *marks, bool (*stops)(const struct ir_node *node))
{
    /* Only a carried variable looks ahead, so few sweeps are needed. */
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t id = 0; id < graph->nodes.count; id++) {
            struct ir_node *sources[IR_MOST_SOURCES];
            const struct ir_node *node = graph->nodes.items[id];
            unsigned count = marks[id] || (stops && stops(node)) ? 0 : ir_sources(node, sources);
            for (unsigned i = 0; i < count; i++)
                if (marks[sources[i]->id])
                    marks[id] = changed = true;
        }
    }
}

bool *ir_find_varying(struct work *work, const struct ir_graph *graph)
{
    bool *varying = NEW_ARRAY(work, bool, graph->nodes.count);
    for (size_t id = 0; id < graph->nodes.count; id++)
        varying[id] = ir_is_lane_source(graph->nodes.items[id]);
    ir_spread(graph, varying, NULL);
    return varying;
}
