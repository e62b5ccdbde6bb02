/* Folds constants, applies identities that hold for NaN and infinity too, and drops dead code. */
#include <math.h>
#include <stdlib.h>

#include "ir/evaluate.h"
#include "ir/rewrite.h"
#include "passes/passes.h"

enum { LARGEST_UNROLLED_POWER = 8, LARGEST_EXACT_SHIFT = 100 };

/* A NaN, an infinity or a bad index is left to be computed, so that a replay can say where it came
 * from. */
static struct ir_node *fold(struct ir_graph *graph, const struct ir_node *draft)
{
    union ir_cell cells[IR_MOST_OPERANDS] = {0}, result;
    if (!ir_op_info(draft->op)->opencl)
        return NULL;
    for (unsigned i = 0; i < ir_arity(draft); i++) {
        if (draft->operands[i]->op != IR_CONSTANT)
            return NULL;
        cells[i].number = draft->operands[i]->number;
    }
    ir_evaluate(draft->op, &result, (const union ir_cell *[]){cells, cells + 1, cells + 2}, 1);
    bool is_good = isfinite(result.number) && !(draft->op == IR_INDEX && result.number < 0);
    return is_good ? ir_constant(graph, draft->type, result.number) : NULL;
}

static struct ir_node *multiply_out(struct ir_graph *graph, struct ir_node *base, int exponent)
{
    if (exponent == 1)
        return base;
    struct ir_node *half = multiply_out(graph, base, exponent / 2);
    struct ir_node *square = ir_binary(graph, IR_MULTIPLY, half, half);
    return exponent % 2 ? ir_binary(graph, IR_MULTIPLY, square, base) : square;
}

static struct ir_node *simplify_power(struct ir_graph *graph, struct ir_node *base,
                                      const struct ir_node *exponent)
{
    for (int whole = 1; whole <= LARGEST_UNROLLED_POWER; whole++)
        if (exponent->is_known && exponent->known == whole)
            return multiply_out(graph, base, whole);
    return NULL;
}

/* The reciprocal of a power of two is exact. */
static struct ir_node *simplify_division(struct ir_graph *graph, struct ir_node *a,
                                         const struct ir_node *b)
{
    int exponent = 0;
    if (b->op != IR_CONSTANT || frexp(b->number, &exponent) != 0.5 ||
        abs(exponent) > LARGEST_EXACT_SHIFT)
        return NULL;
    return b->number == 1
               ? a
               : ir_binary(graph, IR_MULTIPLY, a, ir_constant(graph, IR_REAL, 1 / b->number));
}

static struct ir_node *without_neutral(struct ir_node *a, struct ir_node *b, double neutral)
{
    return ir_is_constant(a, neutral) ? b : ir_is_constant(b, neutral) ? a : NULL;
}

static struct ir_node *apply_identity(struct ir_graph *graph, const struct ir_node *draft)
{
    struct ir_node *a = draft->operands[0], *b = draft->operands[1];
    switch (draft->op) {
    case IR_MULTIPLY:
    case IR_AND:
        return without_neutral(a, b, 1);
    case IR_OR:
        return without_neutral(a, b, 0);
    case IR_DIVIDE:
        return simplify_division(graph, a, b);
    /* This is how `minimum` and `maximum` start. */
    case IR_MIN:
    case IR_MAX:
        return a->is_known && a->known == (draft->op == IR_MIN ? INFINITY : -INFINITY) ? b : NULL;
    case IR_POWER:
        return simplify_power(graph, a, b);
    case IR_CHOOSE:
    case IR_PICK:
        return ir_is_constant(a, 1) ? b : ir_is_constant(a, 0) ? draft->operands[2] : NULL;
    /* Every grid starts at time 0. */
    case IR_LOCATE:
        return ir_is_constant(b, 0) ? ir_constant(graph, IR_POINT, 0) : NULL;
    case IR_LOOKUP:
        return a->op == IR_GRID && ir_is_constant(b, 0) ? ir_constant(graph, IR_REAL, 0) : NULL;
    case IR_READ:
        return ir_is_constant(a, 0) && draft->loop->kind == IR_LOOP_PROCESS
                   ? ir_variable_of(draft)->initial
                   : NULL;
    case IR_IF_FOUND:
        return a->op == IR_CONSTANT && a->number >= 0 ? b : NULL;
    case IR_WITHIN:
        return ir_is_constant(a, 1) ? b : NULL;
    /* A value with a constant slope is only ever compared. */
    case IR_WITH_SLOPE:
        return !graph->sweep || b->op == IR_CONSTANT ? a : NULL;
    /* This is how a Bool comes back out of a vector. */
    case IR_UNEQUAL:
        return a->op == IR_INDICATOR && ir_is_constant(b, 0) ? a->operands[0] : NULL;
    default:
        return NULL;
    }
}

static struct ir_node *simplify_node(struct ir_rewriter *rewriter, const struct ir_node *old,
                                     struct ir_node draft)
{
    (void)old;
    struct ir_node *simpler = fold(rewriter->to, &draft);
    if (!simpler)
        simpler = apply_identity(rewriter->to, &draft);
    return simpler ? simpler : ir_add(rewriter->to, draft);
}

void pass_simplify(const struct ir_graph *from, struct ir_graph *to)
{
    ir_rewrite(from, to, simplify_node, NULL);
}
