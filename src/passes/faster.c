/* Swaps operators for faster forms that round differently, where a value is continuous. */
#include <math.h>

#include "ir/rewrite.h"
#include "passes/facts.h"
#include "passes/passes.h"

enum { MOST_UNGUIDED_KNOTS = 8, DEEPEST_NAN = 3 };

struct facts {
    const bool *continuous, *varying, *is_seen_whole;
    bool *grows_state; /* it multiplies a loop's state */
};

static bool is_state(const struct ir_node *node)
{
    return (node->op == IR_LOOKUP ? node->operands[0] : node)->op == IR_CARRIED;
}

static bool *find_growth_factors(struct work *work, const struct ir_graph *graph)
{
    bool *factors = NEW_ARRAY(work, bool, graph->nodes.count);
    for (size_t id = 0; id < graph->nodes.count; id++) {
        const struct ir_node *node = graph->nodes.items[id];
        for (unsigned i = 0; node->op == IR_MULTIPLY && i < 2; i++)
            factors[node->operands[i]->id] |= is_state(node->operands[1 - i]);
    }
    return factors;
}

/* A difference stays as it is, so that equal products still cancel. */
static struct ir_node fuse_product(const struct facts *facts, const struct ir_node *old,
                                   struct ir_node draft)
{
    for (unsigned i = 2; i-- > 0;) {
        const struct ir_node *product = draft.operands[i];
        if (product->op == IR_MULTIPLY && facts->continuous[old->operands[i]->id])
            return (struct ir_node){
                .op = IR_FMA,
                .name = draft.name,
                .operands = {product->operands[0], product->operands[1], draft.operands[1 - i]}};
    }
    return draft;
}

static enum ir_op form_of_exp(const struct facts *facts, const struct ir_node *node)
{
    const struct ir_loop *loop = node->scope.innermost;
    if (facts->grows_state[node->id])
        return IR_EXP_OF_INCREMENT;
    bool is_in_time_step =
        loop && loop->kind == IR_LOOP_WALK && !loop->length && loop->grid == IR_GRID_FULL;
    return is_in_time_step && !facts->is_seen_whole[node->id] ? IR_EXP_FOLLOWING : IR_EXP;
}

/* Whether the node is plainly NaN wherever `source` is. */
static bool passes_on_nan(const struct ir_node *node, const struct ir_node *source, unsigned depth)
{
    if (node == source)
        return true;
    bool is_arithmetic = node->op >= IR_ADD && node->op <= IR_DIVIDE;
    return is_arithmetic && depth &&
           (passes_on_nan(node->operands[0], source, depth - 1) ||
            passes_on_nan(node->operands[1], source, depth - 1));
}

/* A choice need not look for a NaN in its condition if its `else` would be NaN anyway. */
static bool is_nan_in_else(const struct ir_node *choice)
{
    const struct ir_node *condition = choice->operands[0];
    for (unsigned i = 0; i < 2; i++) {
        const struct ir_node *side = ir_compares(condition->op) ? condition->operands[i] : NULL;
        if (!side || (side->is_known ? isnan(side->known)
                                     : !passes_on_nan(choice->operands[2], side, DEEPEST_NAN)))
            return false;
    }
    return true;
}

static bool is_worth_a_guide(const struct facts *facts, const struct ir_node *node)
{
    const struct ir_node *knots = node->operands[0];
    return node->op == IR_SEARCH && facts->varying[node->id] && !facts->varying[knots->id] &&
           !knots->scope.depths && knots->size > MOST_UNGUIDED_KNOTS;
}

static struct ir_node *faster_form(struct ir_rewriter *rewriter, const struct ir_node *old,
                                   struct ir_node draft)
{
    const struct facts *facts = rewriter->state;
    struct ir_graph *graph = rewriter->to;
    struct ir_node *const *operands = old->operands;
    if (is_worth_a_guide(facts, old)) {
        draft.op = IR_GUIDED_SEARCH;
        draft.operands[0] = ir_unary(graph, IR_GUIDE, draft.operands[0]);
    }
    if (!facts->continuous[old->id])
        return ir_add(graph, draft);
    if (old->op == IR_CHOOSE && is_nan_in_else(old))
        draft.operands[0] = ir_unary(graph, IR_HOLDS, draft.operands[0]);
    if (old->op == IR_ADD)
        draft = fuse_product(facts, old, draft);
    if (old->op == IR_EXP)
        draft.op = form_of_exp(facts, old);
    if (old->op == IR_POWER)
        draft.op = IR_POWER_BY_LOG;
    /* 49 * (1 / 49) is not 1, which a comparison would see. */
    if (old->op == IR_DIVIDE && !facts->varying[operands[1]->id] && !facts->is_seen_whole[old->id])
        return ir_binary(
            graph, IR_MULTIPLY, draft.operands[0],
            ir_binary(graph, IR_DIVIDE, ir_constant(graph, IR_REAL, 1), draft.operands[1]));
    return ir_add(graph, draft);
}

void pass_use_faster_forms(const struct ir_graph *from, struct ir_graph *to)
{
    struct work *work = to->work;
    struct facts facts = {ir_find_continuous(work, from), ir_find_varying(work, from),
                          facts_seen_whole(work, from), find_growth_factors(work, from)};
    ir_rewrite(from, to, faster_form, &facts);
}
