/* Which samples from outside a process are its parameters, and so are known from the start. They
 * are those that its first step is sure to use, as it does a volatility. One that waits for a date
 * or an event, as the size of a jump does, would tell the holder the future. */
#include "chain/terms.h"

/* It lies before any date that a step tests for. */
#define FIRST_STEP 1e-6

enum { MOST_FACTORS = 4 };

static bool is_zero(const struct ir_node *node)
{
    return node->is_known && node->known == 0;
}

/* As a factor or an exponent, it switches the other operand off at times. */
static bool is_switch(const struct ir_node *node, unsigned depth)
{
    struct ir_node *const *operands = node->operands;
    if (node->op == IR_MULTIPLY || node->op == IR_DIVIDE || node->op == IR_NEGATE)
        return depth < MOST_FACTORS &&
               (is_switch(operands[0], depth + 1) ||
                (node->op == IR_MULTIPLY && is_switch(operands[1], depth + 1)));
    if (node->op == IR_CHOOSE || node->op == IR_PICK)
        return is_zero(operands[1]) || is_zero(operands[2]);
    if (node->op == IR_MAX || node->op == IR_MIN)
        return is_zero(operands[0]) || is_zero(operands[1]);
    return node->op == IR_INDICATOR || node->op == IR_FLOOR || node->op == IR_ROUND;
}

/* Whether it is 0, or else is not, in the first step of every path. */
static bool starts(struct chain *chain, const struct ir_loop *loop, struct ir_node *node,
                   bool as_zero)
{
    if (node->scope.innermost != loop)
        return false;
    struct chain_value value = unroll_node(chain, node);
    return !value.term && (value.number == 0) == as_zero;
}

/* The first step of an `iterateOn` is on its first date. Its last variable but the generator is the
 * latest of those. */
static bool tests_for_own_dates(const struct ir_loop *loop, const struct ir_node *condition)
{
    return loop->stepping == IR_STEPS_ON_DATES &&
           loop->variables.items[loop->variables.count - 2].next->operands[0] == condition;
}

static bool is_used_at_once(struct chain *chain, const struct ir_loop *loop,
                            const struct ir_node *node, unsigned place)
{
    if ((node->op == IR_CHOOSE || node->op == IR_PICK) && place > 0) {
        struct ir_node *condition = node->operands[0];
        return is_outside(condition->scope, loop) || tests_for_own_dates(loop, condition) ||
               starts(chain, loop, condition, place == 2);
    }
    if (node->op != IR_MULTIPLY && (node->op != IR_POWER || place != 0))
        return true;
    struct ir_node *other = node->operands[1 - place];
    return is_outside(other->scope, loop) || !is_switch(other, 0) ||
           starts(chain, loop, other, false);
}

/* A variance shows the volatility that it is made from. */
static void show(struct chain *chain, struct ir_node *input)
{
    struct chain_value value = unroll_whole(chain, input);
    if (!is_random(value) || value.term->is_threshold || !value.term->origin.node)
        return;
    value.term->has_sample = false;
    struct chain_term *root = value.term->root;
    root->has_sample &= root->is_threshold || !root->origin.node;
}

void parameters_show(struct chain *chain, const struct ir_loop *loop, size_t index)
{
    double step = chain->loops.items[loop->id].step;
    chain->loops.items[loop->id].step = FIRST_STEP;
    ir_node_list pending = {0};
    size_t visit = ++chain->marks;
    PUSH(chain->work, pending, loop->variables.items[index].next);
    while (pending.count) {
        struct ir_node *node = pending.items[--pending.count], *sources[IR_MOST_SOURCES];
        if (chain->nodes.items[node->id].visit == visit || node->type == IR_GENERATOR ||
            node->op == IR_GRID || node->op == IR_BLANK)
            continue;
        chain->nodes.items[node->id].visit = visit;
        if (is_outside(node->scope, loop) && node->type != IR_LIST)
            show(chain, node);
        else if (node->op == IR_CARRIED && node->loop == loop)
            PUSH(chain->work, pending, ir_variable_of(node)->next);
        else if (node->op != IR_READ || !is_outside(ir_variable_of(node)->scope, loop))
            for (unsigned i = ir_sources(node, sources); i-- > 0;)
                if (is_used_at_once(chain, loop, node, i))
                    PUSH(chain->work, pending, sources[i]);
    }
    chain->loops.items[loop->id].step = step;
}
