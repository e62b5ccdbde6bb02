#include "derive/densities.h"

#include "ir/analysis.h"

/* Whether it can put an edge into a law, or join pieces of several. */
static bool makes_edges(const struct ir_node *node, const bool *continuous, const bool *varying)
{
    if (!continuous[node->id] || node->type != IR_REAL)
        return false;
    if (node->op == IR_MIN || node->op == IR_MAX)
        return !continuous[node->operands[0]->id] || !continuous[node->operands[1]->id];
    /* A test for equality only guards a special case, such as a stock at 0. */
    if (node->op == IR_CHOOSE && node->operands[0]->op == IR_EQUAL &&
        continuous[node->operands[0]->operands[0]->id])
        return false;
    for (unsigned i = 0; i < ir_arity(node); i++)
        if (varying[node->operands[i]->id] && !continuous[node->operands[i]->id])
            return true;
    return node->op == IR_DRAW_UNIFORM || node->op == IR_ABS || node->op == IR_MOD ||
           node->op == IR_SIN || node->op == IR_COS;
}

static bool reads_process(const struct ir_node *node)
{
    return (node->op == IR_CARRIED || node->op == IR_READ) && node->loop->kind == IR_LOOP_PROCESS;
}

bool densities_may_jump(const struct ir_graph *graph)
{
    struct work *work = graph->work;
    const size_t count = graph->nodes.count;
    const bool *continuous = ir_find_continuous(work, graph),
               *varying = ir_find_varying(work, graph),
               *live = ir_find_live(work, graph, graph->outputs, NULL).nodes;
    bool *has_edges = NEW_ARRAY(work, bool, count), *diffuses = NEW_ARRAY(work, bool, count),
         *open = NEW_ARRAY(work, bool, count);
    for (size_t id = 0; id < count; id++) {
        has_edges[id] = makes_edges(graph->nodes.items[id], continuous, varying);
        diffuses[id] = graph->nodes.items[id]->op == IR_DRAW_NORMAL;
        open[id] = continuous[id] && !has_edges[id];
    }
    ir_spread_within(graph, diffuses, open);

    /* A step that adds a normal blurs every edge before it. */
    for (size_t id = 0; id < count; id++) {
        const struct ir_node *node = graph->nodes.items[id];
        open[id] =
            continuous[id] && !(reads_process(node) && diffuses[ir_variable_of(node)->next->id]);
    }
    ir_spread_within(graph, has_edges, open);
    for (size_t id = 0; id < count; id++)
        if (live[id] && has_edges[id] && graph->nodes.items[id]->op == IR_GAUGE)
            return true;
    return false;
}
