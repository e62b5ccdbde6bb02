/* A fitted function in the IR, as fit/basis.h defines it. */
#include "lower/lowering.h"

static struct ir_node *number_at(struct lowering *lowering, struct value *vector, size_t index)
{
    return value_nth(lowering, vector, index)->node;
}

static struct ir_node *add_product(struct ir_graph *graph, struct ir_node *sum, struct ir_node *a,
                                   struct ir_node *b)
{
    return ir_binary(graph, IR_ADD, sum, ir_binary(graph, IR_MULTIPLY, a, b));
}

static struct ir_node *clamp(struct ir_graph *graph, struct ir_node *lowest,
                             struct ir_node *highest, struct ir_node *number)
{
    /* `min` and `max` test their first operand for NaN, and all lanes share a bound. */
    return ir_binary(graph, IR_MIN, highest, ir_binary(graph, IR_MAX, lowest, number));
}

static struct ir_node *score(struct lowering *lowering, struct value *record, size_t first,
                             struct ir_node *number)
{
    struct ir_graph *graph = lowering->graph;
    struct ir_node *own[SCALE_BEND];
    for (size_t i = 0; i < SCALE_BEND; i++)
        own[i] = number_at(lowering, record, first + i);
    number = clamp(graph, own[SCALE_LOWEST], own[SCALE_HIGHEST], number);
    return ir_binary(graph, IR_MULTIPLY, ir_binary(graph, IR_SUBTRACT, number, own[SCALE_CENTRE]),
                     own[SCALE_FACTOR]);
}

static struct ir_node *if_zero(struct ir_graph *graph, struct ir_node *number, struct ir_node *then,
                               struct ir_node *otherwise)
{
    return ir_ternary(graph, IR_CHOOSE,
                      ir_binary(graph, IR_EQUAL, number, ir_constant(graph, IR_REAL, 0)), then,
                      otherwise);
}

/* A function while it is being evaluated. */
struct fitted {
    struct lowering *lowering;
    const struct regressor *regressor;
    struct value *record;
    size_t variables;
    struct ir_node **scores, **arguments; /* by variable: for the knots, and for the polynomials */
};

static void add_variable(struct fitted *fitted, struct ir_node *number, bool may_bend)
{
    struct lowering *lowering = fitted->lowering;
    struct ir_graph *graph = lowering->graph;
    size_t first = fitted->variables * SCALE_SIZE;
    struct ir_node *argument = score(lowering, fitted->record, first, number);
    fitted->scores[fitted->variables] = argument;
    if (may_bend) {
        struct ir_node *one = ir_constant(graph, IR_REAL, 1);
        struct ir_node *bend = number_at(lowering, fitted->record, first + SCALE_BEND);
        struct ir_node *bent =
            ir_binary(graph, IR_MAX, ir_constant(graph, IR_REAL, LEAST_BENT_SCORE),
                      add_product(graph, one, bend, argument));
        bent = ir_binary(graph, IR_MULTIPLY, ir_unary(graph, IR_LOG, bent),
                         ir_binary(graph, IR_DIVIDE, one, bend));
        argument = if_zero(graph, bend, argument, bent);
    }
    fitted->arguments[fitted->variables++] = argument;
}

/* The terms in the first `count` variables, by Horner's rule on the tree of terms. */
static struct ir_node *polynomial(const struct fitted *fitted, const struct basis *basis,
                                  size_t count)
{
    struct lowering *lowering = fitted->lowering;
    struct ir_node **sums = NEW_ARRAY(lowering->work, struct ir_node *, basis->terms.count);
    for (size_t i = 0; i < basis->terms.count; i++)
        sums[i] = number_at(lowering, fitted->record, basis->first_coefficient + i);
    for (size_t i = basis->terms.count; i-- > 1;) {
        struct monomial term = basis->terms.items[i];
        if (term.variable < count)
            sums[term.parent] =
                add_product(lowering->graph, sums[term.parent],
                            fitted->arguments[basis_variable(basis, term.variable)], sums[i]);
    }
    return *sums;
}

static struct ir_node *evaluate_layer(const struct fitted *fitted, const struct basis *basis)
{
    struct lowering *lowering = fitted->lowering;
    struct ir_node *sum = polynomial(fitted, basis, basis->variables);
    for (size_t variable = basis->first_knotted; variable < basis->variables; variable++) {
        /* The first knot has no weight. */
        for (size_t i = 1; i < basis->knots; i++) {
            size_t knot = record_knots(basis, variable) + i;
            struct ir_node *below =
                ir_binary(lowering->graph, IR_MIN, number_at(lowering, fitted->record, knot),
                          fitted->scores[basis_variable(basis, variable)]);
            sum = add_product(lowering->graph, sum,
                              number_at(lowering, fitted->record, knot + basis->knots), below);
        }
    }
    return sum;
}

/* It is above the payoff where going on is worth more. */
static struct ir_node *evaluate_rule(struct fitted *fitted, struct ir_node *payoff)
{
    struct lowering *lowering = fitted->lowering;
    const struct basis *basis = fitted->regressor->layers;
    add_variable(fitted, payoff, fitted->regressor->is_adaptive);
    struct ir_node *gain = evaluate_layer(fitted, basis);
    /* A plain put's or call's payoff adds nothing to its state, which spares most of the terms. */
    if (basis->variables == 2)
        gain = if_zero(lowering->graph,
                       number_at(lowering, fitted->record, record_scale(basis, 1) + SCALE_FACTOR),
                       polynomial(fitted, basis, 1), gain);
    return ir_binary(lowering->graph, IR_ADD, payoff, gain);
}

static struct ir_node *evaluate_forecast(struct fitted *fitted, struct value *state)
{
    struct lowering *lowering = fitted->lowering;
    struct ir_graph *graph = lowering->graph;
    const struct regressor *regressor = fitted->regressor;
    struct value *record = fitted->record;
    struct ir_node *value = evaluate_layer(fitted, regressor->layers);
    for (size_t i = 1; i < regressor->layer_count; i++) {
        const struct basis *basis = &regressor->layers[i];
        for (size_t j = basis->state_length; j < basis->variables; j++)
            add_variable(fitted, value, false);
        value = evaluate_layer(fitted, basis);
    }
    if (!regressor->gates)
        return value;

    size_t limits = record_limits(regressor);
    for (size_t i = regressor->gates; i-- > 0;) {
        size_t gate = limits + LIMIT_GATES + i * GATE_SIZE;
        struct ir_node *own = number_at(lowering, record, gate + GATE_VALUE);
        value =
            add_product(graph, own, score(lowering, record, gate, number_at(lowering, state, i)),
                        ir_binary(graph, IR_SUBTRACT, value, own));
    }
    return clamp(graph, number_at(lowering, record, limits + LIMIT_LEAST),
                 number_at(lowering, record, limits + LIMIT_MOST), value);
}

struct value *fitted_value(struct lowering *lowering, const struct regressor *regressor,
                           struct value *record, struct value *state, struct ir_node *payoff)
{
    size_t most = state->length + (size_t)MOST_LAYERS * (RAMPS + 1);
    struct fitted fitted = {lowering, regressor, record,
                            .scores = NEW_ARRAY(lowering->work, struct ir_node *, most),
                            .arguments = NEW_ARRAY(lowering->work, struct ir_node *, most)};
    state = value_stored(lowering, state);
    for (size_t i = 0; i < state->length; i++)
        add_variable(&fitted, number_at(lowering, state, i), regressor->is_adaptive);
    return value_scalar(lowering, payoff ? evaluate_rule(&fitted, payoff)
                                         : evaluate_forecast(&fitted, state));
}
