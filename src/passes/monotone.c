/* An exponential keeps the order of its arguments, so it can leave comparisons and extremes. A
 * barrier on a stock is then a barrier on its logarithm, and a step needs no exponential at all. */
#include <float.h>
#include <math.h>

#include "ir/rewrite.h"
#include "passes/facts.h"
#include "passes/passes.h"

struct monotone {
    const bool *continuous, *varying;
    const unsigned *users;
    size_t *extremes; /* by the old id of a running extreme: one more than its new variable */
};

/* scale * exp argument, in the old graph. The scale is NULL for 1. */
struct exponential {
    const struct ir_node *scale, *argument;
};

static struct exponential as_exponential(const struct monotone *facts, const struct ir_node *node)
{
    if (node->op == IR_EXP && facts->continuous[node->id])
        return (struct exponential){NULL, node->operands[0]};
    for (unsigned i = 0; node->op == IR_MULTIPLY && i < 2; i++) {
        const struct ir_node *factor = node->operands[i], *scale = node->operands[1 - i];
        if (factor->op == IR_EXP && facts->continuous[factor->id] && !facts->varying[scale->id])
            return (struct exponential){scale, factor->operands[0]};
    }
    return (struct exponential){0};
}

static struct ir_node *real(struct ir_graph *graph, double number)
{
    return ir_constant(graph, IR_REAL, number);
}

static struct ir_node *scale_of(const struct ir_rewriter *rewriter, struct exponential value)
{
    return value.scale ? rewriter->nodes[value.scale->id] : real(rewriter->to, 1);
}

/* 1 or -1. Times the argument, it rises as the value does. */
static struct ir_node *direction_of(struct ir_graph *graph, struct ir_node *scale)
{
    return ir_ternary(graph, IR_CHOOSE, ir_binary(graph, IR_LESS, scale, real(graph, 0)),
                      real(graph, -1), real(graph, 1));
}

/* The logarithm of the level over the scale, moved by its rounding error so that a value that is
 * exactly at the level, as it can be without volatility, still counts as equal to it. */
static struct ir_node *edge_of(struct ir_graph *graph, struct ir_node *logarithm,
                               bool ties_lie_above)
{
    struct ir_node *size =
        ir_binary(graph, IR_ADD, ir_unary(graph, IR_ABS, logarithm), real(graph, 1));
    return ir_binary(graph, ties_lie_above ? IR_SUBTRACT : IR_ADD, logarithm,
                     ir_binary(graph, IR_MULTIPLY, size, real(graph, 4 * DBL_EPSILON)));
}

/* Unless the scale and the level are positive and finite, the comparison stays as it was. */
static struct ir_node *compare_arguments(struct ir_rewriter *rewriter, struct ir_node draft,
                                         unsigned side, struct exponential value)
{
    struct ir_graph *graph = rewriter->to;
    struct ir_node *scale = scale_of(rewriter, value), *level = draft.operands[1 - side],
                   *as_written = ir_add(graph, draft);
    struct ir_node *logarithm = ir_unary(graph, IR_LOG, ir_binary(graph, IR_DIVIDE, level, scale));
    struct ir_node *is_usual = ir_binary(
        graph, IR_AND, ir_binary(graph, IR_GREATER, scale, real(graph, 0)),
        ir_binary(graph, IR_LESS, ir_unary(graph, IR_ABS, logarithm), real(graph, INFINITY)));
    bool ties_lie_above = (draft.op == IR_AT_LEAST || draft.op == IR_LESS) == (side == 0);
    draft.operands[side] = rewriter->nodes[value.argument->id];
    draft.operands[1 - side] = edge_of(graph, logarithm, ties_lie_above);
    return ir_ternary(graph, IR_PICK, ir_unary(graph, IR_HOLDS, is_usual), ir_add(graph, draft),
                      as_written);
}

static bool is_extreme(const struct ir_node *node)
{
    return node->op == IR_MIN || node->op == IR_MAX;
}

static bool is_lone_exp(const struct monotone *facts, const struct ir_node *node)
{
    return node->op == IR_EXP && facts->users[node->id] == 1;
}

static struct ir_node *order_arguments(struct ir_rewriter *rewriter, const struct ir_node *old,
                                       struct ir_node draft)
{
    const struct monotone *facts = rewriter->state;
    struct ir_graph *graph = rewriter->to;
    for (unsigned side = 0; ir_orders(old->op) && side < 2; side++) {
        struct exponential value = as_exponential(facts, old->operands[side]);
        if (value.argument && !facts->varying[old->operands[1 - side]->id])
            return compare_arguments(rewriter, draft, side, value);
    }
    /* The first operand may be an extreme that has just become an exponential. */
    if (is_extreme(old) && facts->continuous[old->id] && draft.operands[0]->op == IR_EXP &&
        facts->users[old->operands[0]->id] == 1 && is_lone_exp(facts, old->operands[1]))
        return ir_unary(graph, IR_EXP,
                        ir_binary(graph, old->op, draft.operands[0]->operands[0],
                                  draft.operands[1]->operands[0]));
    return ir_add(graph, draft);
}

/* What the node takes the extreme of, if it is the step of a running one that is only seen after
 * its loop. */
static struct exponential running_extreme(const struct monotone *facts, const struct ir_node *node)
{
    for (unsigned i = 0; is_extreme(node) && facts->users[node->id] == 1 && i < 2; i++) {
        const struct ir_node *so_far = node->operands[i];
        if (so_far->op != IR_CARRIED || so_far->loop->kind != IR_LOOP_WALK ||
            ir_variable_of(so_far)->next != node || facts->users[so_far->id] != 1)
            continue;
        struct exponential value = as_exponential(facts, node->operands[1 - i]);
        if (!value.scale || !(value.scale->scope.depths >> so_far->loop->depth))
            return value;
    }
    return (struct exponential){0};
}

static size_t carry_extreme_argument(struct ir_rewriter *rewriter, const struct ir_node *old,
                                     struct exponential value)
{
    struct ir_graph *graph = rewriter->to;
    struct ir_loop *loop = rewriter->loops[old->scope.innermost->id];
    struct ir_variable variable = {.initial = real(graph, old->op == IR_MAX ? -INFINITY : INFINITY),
                                   .name = "extreme"};
    size_t index = ir_loop_add_variable(graph, loop, variable);
    struct ir_node *rising =
        ir_binary(graph, IR_MULTIPLY, direction_of(graph, scale_of(rewriter, value)),
                  rewriter->nodes[value.argument->id]);
    loop->variables.items[index].next =
        ir_binary(graph, old->op, ir_carried(graph, loop, index), rising);
    return index;
}

static struct ir_node *extreme_after_loop(struct ir_rewriter *rewriter,
                                          const struct ir_variable *old, struct ir_loop *loop,
                                          size_t index)
{
    struct ir_graph *graph = rewriter->to;
    struct ir_node *scale = scale_of(rewriter, running_extreme(rewriter->state, old->next)),
                   *initial = rewriter->nodes[old->initial->id];
    struct ir_node *argument =
        ir_binary(graph, IR_MULTIPLY, direction_of(graph, scale), ir_result(graph, loop, index));
    struct ir_node *value = ir_binary(graph, IR_MULTIPLY, scale, ir_unary(graph, IR_EXP, argument));
    return ir_ternary(graph, IR_PICK, ir_binary(graph, IR_EARLIER, loop->begin, loop->end),
                      ir_binary(graph, old->next->op, initial, value), initial);
}

static struct ir_node *carry_arguments(struct ir_rewriter *rewriter, const struct ir_node *old,
                                       struct ir_node draft)
{
    struct monotone *facts = rewriter->state;
    const struct ir_variable *variable = old->op == IR_RESULT ? ir_variable_of(old) : NULL;
    if (variable && facts->extremes[variable->next->id])
        return extreme_after_loop(rewriter, variable, draft.loop,
                                  facts->extremes[variable->next->id] - 1);
    struct exponential value = running_extreme(facts, old);
    if (value.argument)
        facts->extremes[old->id] = 1 + carry_extreme_argument(rewriter, old, value);
    return ir_add(rewriter->to, draft);
}

static void apply(const struct ir_graph *from, struct ir_graph *to, ir_rule *rule)
{
    struct work *work = to->work;
    struct monotone facts = {ir_find_continuous(work, from), ir_find_varying(work, from),
                             facts_count_users(work, from),
                             NEW_ARRAY(work, size_t, from->nodes.count)};
    ir_rewrite(from, to, rule, &facts);
}

void pass_compare_logarithms(const struct ir_graph *from, struct ir_graph *to)
{
    apply(from, to, order_arguments);
}

void pass_carry_logarithms(const struct ir_graph *from, struct ir_graph *to)
{
    apply(from, to, carry_arguments);
}
