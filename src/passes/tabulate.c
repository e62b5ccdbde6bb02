/* Takes work that is the same on every path out of the steps: `sqrt dt`, drifts, discount factors.
 * Each such value becomes a table over the grid or the vector, which the host fills once a run. */
#include "ir/rewrite.h"
#include "passes/passes.h"

struct tabulation {
    const bool *varying;
    bool *is_nested; /* it follows from the state of a recipe that depends on an enclosing step */
    const struct ir_rewriter *host_copy;
};

/* Most points are cheap, and fusion needs to see them. */
static bool is_worth_a_table(const struct ir_node *node)
{
    if (node->size || node->op == IR_CARRIED || node->op == IR_POSITION)
        return false;
    if (node->op == IR_LOOKUP)
        return node->operands[0]->scope.depths;
    return node->type != IR_POINT || node->op == IR_LOCATE || node->op == IR_INDEX ||
           node->op == IR_SEARCH;
}

static struct ir_node *look_up(struct ir_rewriter *rewriter, const struct ir_node *old,
                               struct ir_node draft)
{
    const struct tabulation *tabulation = rewriter->state;
    struct ir_graph *graph = rewriter->to;
    const struct ir_loop *recipe = old->scope.innermost;
    if (!recipe || !ir_is_recipe(recipe) || old->scope.depths != UINT64_C(1) << recipe->depth ||
        tabulation->varying[old->id] || (tabulation->is_nested[old->id] && recipe->scope.depths) ||
        !is_worth_a_table(old))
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
    struct tabulation tabulation = {ir_find_varying(to->work, from),
                                    .is_nested = NEW_ARRAY(to->work, bool, from->nodes.count)};
    for (size_t id = 0; id < from->nodes.count; id++) {
        const struct ir_node *node = from->nodes.items[id];
        tabulation.is_nested[id] =
            ir_variable_of(node) && ir_is_recipe(node->loop) && node->loop->scope.depths;
    }
    ir_spread(from, tabulation.is_nested, NULL);

    /* The tables come from a plain copy of the program, of which only they stay live. */
    tabulation.host_copy = ir_rewrite(from, to, NULL, NULL);
    ir_rewrite(from, to, look_up, &tabulation);
}
