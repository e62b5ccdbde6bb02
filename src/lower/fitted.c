/* A fitted function in the IR, as fit/basis.h defines it. */
#include "lower/lowering.h"

static struct ir_node *number_at(struct lowering *lowering, struct value *vector, size_t index)
{
    return value_nth(lowering, vector, index)->node;
}

/* The terms in the first `count` variables, by Horner's rule on the tree of terms. */
static struct ir_node *polynomial(struct lowering *lowering, const struct basis *basis,
                                  struct value *record, size_t first, struct ir_node *const *scores,
                                  size_t count)
{
    struct ir_graph *graph = lowering->graph;
    struct ir_node **sums = NEW_ARRAY(lowering->work, struct ir_node *, basis->terms.count);
    for (size_t i = 0; i < basis->terms.count; i++)
        sums[i] = number_at(lowering, record, first + record_terms(basis) + i);
    for (size_t i = basis->terms.count; i-- > 1;) {
        struct monomial term = basis->terms.items[i];
        if (term.variable < count)
            sums[term.parent] =
                ir_binary(graph, IR_ADD, sums[term.parent],
                          ir_binary(graph, IR_MULTIPLY, scores[term.variable], sums[i]));
    }
    return *sums;
}

/* The function whose record starts at `first`. The variables become their scores. */
static struct ir_node *evaluate_basis(struct lowering *lowering, const struct basis *basis,
                                      struct value *record, size_t first,
                                      struct ir_node **variables)
{
    struct ir_graph *graph = lowering->graph;
    for (size_t i = 0; i < basis->variables; i++) {
        static const enum ir_op steps[RECORD_OF_VARIABLE] = {[RECORD_LOWEST] = IR_MAX,
                                                             [RECORD_HIGHEST] = IR_MIN,
                                                             [RECORD_CENTRE] = IR_SUBTRACT,
                                                             [RECORD_SCALE] = IR_MULTIPLY};
        for (size_t j = 0; j < RECORD_OF_VARIABLE; j++) {
            struct ir_node *own = number_at(lowering, record, first + i * RECORD_OF_VARIABLE + j);
            /* `min` and `max` test their first operand for NaN, and all lanes share a bound. */
            variables[i] = j < RECORD_CENTRE ? ir_binary(graph, steps[j], own, variables[i])
                                             : ir_binary(graph, steps[j], variables[i], own);
        }
    }

    struct ir_node *sum = polynomial(lowering, basis, record, first, variables, basis->variables);
    for (size_t i = 0; i < basis->variables * basis->knots; i++) {
        size_t variable = i / basis->knots;
        size_t knot = first + record_knots(basis, variable) + i % basis->knots;
        struct ir_node *beyond =
            ir_binary(graph, IR_SUBTRACT, variables[variable], number_at(lowering, record, knot));
        struct ir_node *hinge = ir_binary(graph, IR_MAX, beyond, ir_constant(graph, IR_REAL, 0));
        struct ir_node *weight = number_at(lowering, record, knot + basis->knots);
        sum = ir_binary(graph, IR_ADD, sum, ir_binary(graph, IR_MULTIPLY, weight, hinge));
    }
    return sum;
}

struct value *fitted_value(struct lowering *lowering, const struct regressor *regressor,
                           struct value *record, struct value *state, struct ir_node *payoff)
{
    struct ir_node **variables = NEW_ARRAY(lowering->work, struct ir_node *, state->length + 1);
    state = value_stored(lowering, state);
    for (size_t i = 0; i < state->length; i++)
        variables[i] = number_at(lowering, state, i);
    variables[state->length] = payoff;
    struct ir_node *value = evaluate_basis(lowering, &regressor->inner, record, 0, variables);
    /* A plain put's or call's payoff adds nothing to its state, which spares most of the terms. */
    if (payoff && state->length == 1) {
        struct ir_graph *graph = lowering->graph;
        struct ir_node *scale = number_at(lowering, record, RECORD_OF_VARIABLE + RECORD_SCALE);
        value = ir_ternary(graph, IR_CHOOSE,
                           ir_binary(graph, IR_EQUAL, scale, ir_constant(graph, IR_REAL, 0)),
                           polynomial(lowering, &regressor->inner, record, 0, variables, 1), value);
    }
    if (payoff)
        value = ir_binary(lowering->graph, IR_ADD, payoff, value);
    if (regressor->outer.variables)
        value = evaluate_basis(lowering, &regressor->outer, record, record_size(&regressor->inner),
                               &value);
    return value_scalar(lowering, value);
}
