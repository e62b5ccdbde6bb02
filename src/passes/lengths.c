/* Turns the constants that stand for a vector's length into inputs of the kernel, so that its text
 * is the same for other lengths. Any that it misses only costs a build. */
#include "ir/rewrite.h"
#include "passes/passes.h"

/* Below this, a constant is more likely a place in a step's samples than the end of a loop. */
enum { SHORTEST_OPEN_LENGTH = 4 };

static bool is_length(const struct ir_graph *graph, double number)
{
    for (size_t i = 0; number >= SHORTEST_OPEN_LENGTH && i < graph->loops.count; i++) {
        double length = (double)graph->loops.items[i]->length;
        if (number == length || number == length - 1)
            return true;
    }
    return false;
}

static struct ir_node *as_input(struct ir_graph *graph, const struct ir_node *constant)
{
    return ir_add(graph, (struct ir_node){
                             .op = IR_LITERAL, .type = constant->type, .number = constant->number});
}

/* Sobol's bridge is built for its count, and searches and gathers are quick only for known sizes.
 */
static bool needs_constant(const struct ir_rewriter *rewriter, const struct ir_node *user)
{
    const bool *varying = rewriter->state;
    if (ir_is_samples(user))
        return ir_generator_of(rewriter->from, user) == RNG_SOBOL;
    return (user->type == IR_POINT && varying[user->id]) ||
           (user->op == IR_LOOKUP && ir_is_samples(user->operands[0]));
}

static struct ir_node *open_node(struct ir_rewriter *rewriter, const struct ir_node *old,
                                 struct ir_node draft)
{
    struct ir_graph *graph = rewriter->to;
    if (old->op == IR_CONSTANT && old->type == IR_POINT && is_length(rewriter->from, old->number))
        return as_input(graph, old);
    for (unsigned i = 0; i < ir_arity(old); i++) {
        const struct ir_node *operand = old->operands[i];
        if (operand->op != IR_CONSTANT)
            continue;
        if (needs_constant(rewriter, old))
            draft.operands[i] = ir_constant(graph, operand->type, operand->number);
        else if (old->op == IR_INDEX && i == 1 && operand->number > SHORTEST_OPEN_LENGTH)
            draft.operands[i] = as_input(graph, operand);
    }
    return ir_add(graph, draft);
}

void pass_open_lengths(const struct ir_graph *from, struct ir_graph *to)
{
    to->drawing = from->drawing;
    to->sweep = from->sweep;
    to->has_open_lengths = true;
    ir_rewrite(from, to, open_node, ir_find_varying(to->work, from));
}
