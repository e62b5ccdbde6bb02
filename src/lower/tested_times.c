/* A step that tests `t == date` would never see that date unless it were on the grid. This finds
 * such tests, in the ways that people write them. */
#include <math.h>

#include "lower/lowering.h"

/* `abs (t - date)` below a constant this small is a test for equality. */
#define LARGEST_TIE 1e-6

enum { DEEPEST_FORMULA = 3 };

static bool is_step_time(const struct ir_node *node)
{
    return node->op == IR_LOOKUP && node->operands[0]->op == IR_GRID &&
           ir_loop_of_point(node->operands[1]);
}

static bool is_linear(enum ir_op op)
{
    return op == IR_ADD || op == IR_SUBTRACT || op == IR_MULTIPLY || op == IR_DIVIDE ||
           op == IR_SNAP;
}

/* Whether it is a step's time, but for a few shifts and scales. */
static bool follows_time(const struct ir_node *node, unsigned depth)
{
    if (!depth || !is_linear(node->op))
        return is_step_time(node);
    bool first = follows_time(node->operands[0], depth - 1);
    if (node->op == IR_SNAP)
        return follows_time(node->operands[0], depth);
    bool second = follows_time(node->operands[1], depth - 1);
    return first != second && (first || node->op != IR_DIVIDE);
}

/* The step's time at which `formula` is `value`. */
static struct ir_node *solve(struct ir_graph *graph, const struct ir_node *formula,
                             struct ir_node *value)
{
    while (!is_step_time(formula)) {
        bool is_first = formula->op == IR_SNAP || follows_time(*formula->operands, DEEPEST_FORMULA);
        struct ir_node *other = formula->operands[is_first];
        if (formula->op == IR_ADD)
            value = ir_binary(graph, IR_SUBTRACT, value, other);
        else if (formula->op == IR_SUBTRACT)
            value = ir_binary(graph, is_first ? IR_ADD : IR_SUBTRACT, other, value);
        else if (formula->op != IR_SNAP)
            value =
                ir_binary(graph, formula->op == IR_DIVIDE ? IR_MULTIPLY : IR_DIVIDE, value, other);
        formula = formula->operands[!is_first];
    }
    return value;
}

/* With a `difference`, the time counts only if that turns out to be tested for 0. */
static void note_solution(struct lowering *lowering, const struct ir_node *formula,
                          struct ir_node *value, const struct ir_node *difference)
{
    const struct ir_loop *loop = value->scope.innermost;
    if (!follows_time(formula, DEEPEST_FORMULA) || (loop && loop->kind != IR_LOOP_SEQUENCE))
        return;
    note_time(lowering,
              (struct noted_time){solve(lowering->graph, formula, value), TIME_TESTED, difference});
}

/* `mod t period == offset`, or `t * n == floor (t * n)`. */
static void note_cycle(struct lowering *lowering, const struct ir_node *formula,
                       struct ir_node *value)
{
    struct ir_graph *graph = lowering->graph;
    if (formula->op == IR_CHOOSE && formula->operands[2]->op == IR_MOD)
        formula = formula->operands[2];
    if (formula->op != IR_MOD && formula->op != IR_FLOOR && formula->op != IR_ROUND)
        return;
    const struct ir_node *inner = ir_unsnapped(formula->operands[0]);
    bool is_remainder = formula->op == IR_MOD;
    if (!follows_time(inner, DEEPEST_FORMULA) || (!is_remainder && inner != value))
        return;
    struct ir_node *offset = is_remainder ? value : ir_constant(graph, IR_REAL, 0);
    struct ir_node *period = is_remainder ? formula->operands[1] : ir_constant(graph, IR_REAL, 1);
    struct cycle cycle = {solve(graph, inner, offset),
                          solve(graph, inner, ir_binary(graph, IR_ADD, offset, period)),
                          graph->span};
    if (cycle.first->is_fixed && cycle.second->is_fixed)
        PUSH(lowering->work, lowering->lowered.cycles, cycle);
}

static bool is_tiny(const struct ir_node *node)
{
    return node->is_known && fabs(node->known) <= LARGEST_TIE;
}

void note_tested_times(struct lowering *lowering, const struct ir_node *draft,
                       const struct ir_node *result)
{
    bool is_equality = draft->op == IR_EQUAL || draft->op == IR_UNEQUAL;
    for (unsigned i = 0; i < 2 && (ir_compares(draft->op) || draft->op == IR_SUBTRACT); i++) {
        struct ir_node *own = draft->operands[i], *other = draft->operands[1 - i];
        if (is_equality || draft->op == IR_SUBTRACT)
            note_solution(lowering, own, other, is_equality ? NULL : result);
        if (is_equality)
            note_cycle(lowering, own, other);
        /* `t - date > 0` is no such test. */
        if (draft->op != IR_SUBTRACT && is_tiny(other) && (is_equality || other->known > 0))
            PUSH(lowering->work, lowering->tested_for_zero, own);
    }
}
