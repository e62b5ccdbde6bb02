/* Takes work that is the same on every path out of the steps: `sqrt dt`, drifts, discount factors.
 * Each such value becomes a table over the grid or the vector, which the host fills once a run. */
#include "ir/rewrite.h"
#include "passes/passes.h"

struct tabulation {
    bool *stays; /* it is random, or part of a recipe that depends on an enclosing step */
    const struct ir_rewriter *host_copy;
};

/* Most points are cheap, and fusion needs to see them. */
static bool is_worth_a_table(const struct ir_node *node)
{
    if (node->size || node->op == IR_CARRIED || node->op == IR_POSITION)
        return false;
    if (node->op == IR_LOOKUP)
        return node->operands[0]->scope.depths;
    return node->type != IR_POINT || node->op == IR_LOCATE || node->op == IR_INDEX;
}

static struct ir_node *look_up(struct ir_rewriter *rewriter, const struct ir_node *old,
                               struct ir_node draft)
{
    const struct tabulation *tabulation = rewriter->state;
    struct ir_graph *graph = rewriter->to;
    const struct ir_loop *recipe = old->scope.innermost;
    if (!recipe || !ir_is_recipe(recipe) || old->scope.depths != UINT64_C(1) << recipe->depth ||
        tabulation->stays[old->id] || !is_worth_a_table(old))
        return ir_add(graph, draft);

    const struct ir_rewriter *host = tabulation->host_copy;
    struct ir_node *table = ir_add(graph, (struct ir_node){.op = IR_TABULATE,
                                                           .loop = host->loops[recipe->id],
                                                           .operands = {host->nodes[old->id]},
                                                           .name = old->name});
    struct ir_node *point = ir_step(graph, rewriter->loops[recipe->id]);
    struct ir_node *value = ir_binary(graph, IR_LOOKUP, table, point);
    /* A path has no room for the adjoint of a table over the grid, so that goes round it. */
    bool goes_round = graph->sweep == IR_SWEEP_REVERSE && !recipe->length && old->type == IR_REAL;
    return goes_round ? ir_binary(graph, IR_WITH_SLOPE, value, ir_add(graph, draft)) : value;
}

void pass_tabulate(const struct ir_graph *from, struct ir_graph *to)
{
    struct tabulation tabulation = {.stays = NEW_ARRAY(to->work, bool, from->nodes.count)};
    for (size_t id = 0; id < from->nodes.count; id++) {
        const struct ir_node *node = from->nodes.items[id];
        bool is_nested =
            ir_variable_of(node) && ir_is_recipe(node->loop) && node->loop->scope.depths;
        tabulation.stays[id] = ir_is_lane_source(node) || is_nested;
    }
    ir_spread(from, tabulation.stays, NULL);

    /* The tables come from a plain copy of the program, of which only they stay live. */
    tabulation.host_copy = ir_rewrite(from, to, NULL, NULL);
    ir_rewrite(from, to, look_up, &tabulation);
}
