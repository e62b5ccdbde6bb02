#include "derive/densities.h"

#include "ir/analysis.h"

/* Whether it can put an edge into a law, or join pieces of several. */
static bool makes_edges(const struct ir_node *node, const bool *continuous, const bool *varying)
{
    if (!continuous[node->id] || node->type != IR_REAL)
        return false;
    /* A test for equality only guards a special case, such as a stock at 0. */
    if (node->op == IR_CHOOSE && node->operands[0]->op == IR_EQUAL &&
        continuous[node->operands[0]->operands[0]->id])
        return false;
    for (unsigned i = 0; i < ir_arity(node); i++)
        if (varying[node->operands[i]->id] && !continuous[node->operands[i]->id])
            return true;
    return node->op == IR_DRAW_UNIFORM || node->op == IR_MIN || node->op == IR_MAX ||
           node->op == IR_SORT || node->op == IR_ABS || node->op == IR_MOD || node->op == IR_SIN ||
           node->op == IR_COS;
}

static bool reads_process(const struct ir_node *node)
{
    return (node->op == IR_CARRIED || node->op == IR_READ) && node->loop->kind == IR_LOOP_PROCESS;
}

static bool is_normal_of_a_step(const struct ir_node *node)
{
    const struct ir_loop *loop = node->op == IR_DRAW_NORMAL ? node->scope.innermost : NULL;
    while (loop && loop->kind != IR_LOOP_PROCESS)
        loop = loop->outer;
    return loop != NULL;
}

/* What takes in its own step's normal, and makes no edge from it. That blurs every earlier edge. */
static const bool *find_blurred(const struct ir_graph *graph, const bool *continuous,
                                const bool *edges)
{
    const size_t count = graph->nodes.count;
    bool *is_fresh = NEW_ARRAY(graph->work, bool, count),
         *is_blurred = NEW_ARRAY(graph->work, bool, count),
         *has_fresh_edge = NEW_ARRAY(graph->work, bool, count),
         *open = NEW_ARRAY(graph->work, bool, count);
    for (size_t id = 0; id < count; id++) {
        is_fresh[id] = is_blurred[id] = is_normal_of_a_step(graph->nodes.items[id]);
        open[id] = continuous[id] && !reads_process(graph->nodes.items[id]);
    }
    ir_spread(graph, is_fresh, reads_process);
    for (size_t id = 0; id < count; id++)
        has_fresh_edge[id] = edges[id] && is_fresh[id];
    ir_spread_within(graph, has_fresh_edge, open);
    ir_spread_within(graph, is_blurred, open);
    for (size_t id = 0; id < count; id++)
        is_blurred[id] &= !has_fresh_edge[id];
    return is_blurred;
}

/* A step may keep its state from going below 0. That only ends the law, which a survey finds. */
static const struct ir_node *before_floor(const struct ir_node *next)
{
    for (unsigned i = 0; next->op == IR_MAX && i < 2; i++)
        if (next->operands[i]->is_known && next->operands[i]->known == 0)
            return next->operands[1 - i];
    return next;
}

bool densities_may_jump(const struct ir_graph *graph)
{
    struct work *work = graph->work;
    const size_t count = graph->nodes.count;
    const bool *continuous = ir_find_continuous(work, graph),
               *varying = ir_find_varying(work, graph),
               *live = ir_find_live(work, graph, graph->outputs, NULL).nodes;
    bool *edges = NEW_ARRAY(work, bool, count), *open = NEW_ARRAY(work, bool, count);
    for (size_t id = 0; id < count; id++)
        edges[id] = makes_edges(graph->nodes.items[id], continuous, varying);
    const bool *is_blurred = find_blurred(graph, continuous, edges);
    for (size_t id = 0; id < count; id++) {
        const struct ir_node *node = graph->nodes.items[id];
        open[id] = continuous[id] && !(reads_process(node) &&
                                       is_blurred[before_floor(ir_variable_of(node)->next)->id]);
    }
    ir_spread_within(graph, edges, open);
    for (size_t id = 0; id < count; id++)
        if (live[id] && edges[id] && graph->nodes.items[id]->op == IR_GAUGE)
            return true;
    return false;
}
