/* What becomes of a step when a mask is off or a factor is 0. A product with 0 is NaN if its other
 * factor is NaN or infinite, so it is still computed. What goes is the work on such a product: for
 * 0 and for NaN alike, its exponential is 1 more and its square root is itself. */
#include "opencl/stages.h"

enum fact { UNKNOWN, ZERO_OR_NAN, IS_FALSE, IS_TRUE };

static enum fact fact_of(const struct emitter *emitter, const struct ir_node *node)
{
    return node->type == IR_REAL && ir_is_constant(node, 0) ? ZERO_OR_NAN
                                                            : (enum fact)emitter->marks[node->id];
}

static bool is_zero(const struct emitter *emitter, const struct ir_node *node, unsigned operand)
{
    return fact_of(emitter, node->operands[operand]) == ZERO_OR_NAN;
}

static const struct ir_node *stand_in(struct emitter *emitter, const struct ir_node *node,
                                      enum ir_op op, unsigned first_operand)
{
    struct ir_node *copy = NEW(emitter->work, struct ir_node);
    *copy = *node;
    copy->op = op;
    copy->operands[0] = node->operands[first_operand];
    return copy;
}

static const struct ir_node *shortened(struct emitter *emitter, const struct ir_node *node)
{
    switch (node->op) {
    case IR_DIVIDE:
        return is_zero(emitter, node, 0) ? stand_in(emitter, node, IR_ZERO_OVER, 0) : node;
    case IR_EXP:
    case IR_EXP_OF_INCREMENT:
        return is_zero(emitter, node, 0) ? stand_in(emitter, node, IR_EXP_OF_ZERO, 0) : node;
    case IR_SQRT:
    case IR_SIN:
    case IR_TAN:
    case IR_TANH:
        return is_zero(emitter, node, 0) ? stand_in(emitter, node, IR_SAME, 0) : node;
    /* Such a factor is NaN only where a value is, and the derivative of that is never used. */
    case IR_CHAIN:
        return is_zero(emitter, node, 0) || is_zero(emitter, node, 1)
                   ? stand_in(emitter, node, IR_SAME, 2)
                   : node;
    case IR_CHOOSE: {
        enum fact condition = fact_of(emitter, node->operands[0]);
        return condition && node->type == IR_REAL
                   ? stand_in(emitter, node, IR_SAME, condition == IS_TRUE ? 1 : 2)
                   : node;
    }
    default:
        return node;
    }
}

static bool gives_zero(const struct emitter *emitter, const struct ir_node *node)
{
    switch (node->op) {
    case IR_SAME:
    case IR_ZERO_OVER:
    case IR_NEGATE:
    case IR_ABS:
        return is_zero(emitter, node, 0);
    case IR_WITHIN:
    case IR_IF_FOUND:
        return is_zero(emitter, node, 1);
    case IR_MULTIPLY:
        return is_zero(emitter, node, 0) || is_zero(emitter, node, 1);
    case IR_ADD:
    case IR_SUBTRACT:
        return is_zero(emitter, node, 0) && is_zero(emitter, node, 1);
    case IR_FMA:
        return (is_zero(emitter, node, 0) || is_zero(emitter, node, 1)) &&
               is_zero(emitter, node, 2);
    case IR_CHOOSE:
        return is_zero(emitter, node, 1) && is_zero(emitter, node, 2);
    case IR_INDICATOR:
        return fact_of(emitter, node->operands[0]) == IS_FALSE;
    default:
        return false;
    }
}

static enum fact learn(const struct emitter *emitter, const struct ir_node *node)
{
    if (node->op == IR_AND || node->op == IR_OR) {
        enum fact deciding = node->op == IR_AND ? IS_FALSE : IS_TRUE;
        return fact_of(emitter, node->operands[0]) == deciding ||
                       fact_of(emitter, node->operands[1]) == deciding
                   ? deciding
                   : UNKNOWN;
    }
    if (node->op == IR_HOLDS || node->op == IR_NOT) {
        enum fact fact = fact_of(emitter, node->operands[0]);
        return node->op == IR_HOLDS || !fact ? fact : fact == IS_TRUE ? IS_FALSE : IS_TRUE;
    }
    return gives_zero(emitter, node) ? ZERO_OR_NAN : UNKNOWN;
}

static ir_block shorten(struct emitter *emitter, ir_block block)
{
    ir_block shorter = {0};
    for (size_t i = 0; i < block.count; i++) {
        struct ir_statement statement = block.items[i];
        statement.body = shorten(emitter, statement.body);
        if (statement.node && !emitter->marks[statement.node->id]) {
            statement.node = shortened(emitter, statement.node);
            emitter->marks[statement.node->id] = learn(emitter, statement.node);
        }
        PUSH(emitter->work, shorter, statement);
    }
    return shorter;
}

ir_block zeros_assume(struct emitter *emitter, ir_block head, ir_block body,
                      const struct ir_node *key, bool is_true)
{
    emitter->marks[key->id] = key->type == IR_REAL ? ZERO_OR_NAN : is_true ? IS_TRUE : IS_FALSE;
    shorten(emitter, head);
    ir_block shorter = shorten(emitter, body);
    stages_clear_marks(emitter, head);
    stages_clear_marks(emitter, body);
    return shorter;
}
