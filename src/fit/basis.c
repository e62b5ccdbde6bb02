#include "fit/basis.h"

enum {
    RULE_DEGREE = 4,
    FORECAST_DEGREE = 5,
    /* In the first layer, the knots do the finer work. */
    SPLINE_DEGREE = 3,
    USUAL_TERMS = 130,
    /* A plane is a poor fit, so squares are worth more terms. */
    USUAL_QUADRATIC_TERMS = 300,
    KNOTS_OF_ONE = 48,
    KNOTS_OF_LAYER = 32, /* on the value of the layer before */
    KNOTS_OF_SEVERAL = 16,
    MOST_KNOTS = 128,
};

static double count_terms(size_t variables, unsigned degree)
{
    double count = 1;
    for (unsigned i = 1; i <= degree; i++)
        count = count * (double)(variables + i) / i;
    return count;
}

static unsigned affordable_degree(size_t variables, unsigned degree)
{
    while (degree > 1 &&
           count_terms(variables, degree) > (degree == 2 ? USUAL_QUADRATIC_TERMS : USUAL_TERMS))
        degree--;
    return degree;
}

/* All the products up to `mixed_degree`, and each variable's own powers up to the basis's. */
static void add_terms(struct work *work, struct basis *basis, unsigned mixed_degree)
{
    PUSH(work, basis->terms, {0});
    for (size_t i = 0; i < basis->terms.count && basis->terms.items[i].degree < basis->degree;
         i++) {
        struct monomial term = basis->terms.items[i];
        bool is_power = true;
        for (size_t j = i; j; j = basis->terms.items[j].parent)
            is_power &= basis->terms.items[j].variable == term.variable;
        size_t end = term.degree < mixed_degree ? basis->variables : term.variable + is_power;
        for (size_t variable = term.variable; variable < end; variable++)
            PUSH(work, basis->terms, {i, variable, term.degree + 1});
    }
}

static void add_layer(struct work *work, struct regressor *regressor, struct basis basis,
                      unsigned mixed_degree)
{
    add_terms(work, &basis, mixed_degree);
    regressor->layers[regressor->layer_count++] = basis;
    const struct basis *last = &regressor->layers[regressor->layer_count - 1];
    size_t first = record_scale(last, last->variables);
    for (struct basis *layer = regressor->layers; layer <= last; layer++) {
        layer->first_coefficient = first;
        first = record_knots(layer, layer->variables);
    }
}

struct regressor basis_polynomial(struct work *work, size_t variables, unsigned degree)
{
    struct regressor regressor = {0};
    add_layer(work, &regressor, (struct basis){.variables = variables, .degree = degree}, degree);
    return regressor;
}

/* A long state often has few variables that matter, so each keeps its high powers. */
static void choose_rule(struct work *work, size_t variables, struct regressor *regressor)
{
    unsigned mixed = affordable_degree(variables, RULE_DEGREE);
    struct basis basis = {.variables = variables, .degree = mixed > 1 ? RULE_DEGREE : 1};
    add_layer(work, regressor, basis, mixed);
}

/* A kink that lies across the axes, as a basket's does, follows a level of the first layer. So the
 * second has knots on that, and products with it that move the kink. The third only calibrates. */
static void choose_forecast(struct work *work, size_t length, struct regressor *regressor)
{
    regressor->gates = length;
    unsigned degree = affordable_degree(length, SPLINE_DEGREE);
    size_t knots = length == 1 ? KNOTS_OF_ONE : KNOTS_OF_SEVERAL;
    while (knots > 2 && knots * length > MOST_KNOTS)
        knots /= 2;
    add_layer(work, regressor, (struct basis){0, length, 0, knots, .degree = degree}, degree);
    if (length == 1)
        return;
    degree = affordable_degree(length + 1, FORECAST_DEGREE);
    add_layer(work, regressor,
              (struct basis){0, length + 1, length, KNOTS_OF_LAYER, .degree = degree}, degree);
    add_layer(work, regressor, (struct basis){length + 1, 1, 0, KNOTS_OF_LAYER, .degree = 1}, 1);
}

bool basis_choose(struct work *work, enum fit_kind kind, size_t state_length, unsigned degree,
                  struct regressor *regressor)
{
    size_t variables = state_length + (kind == FIT_RULE);
    if (count_terms(variables, degree ? degree : 1) > MOST_TERMS_OF_BASIS)
        return false;
    *regressor = (struct regressor){.is_adaptive = true};
    if (degree || !variables)
        *regressor = basis_polynomial(work, variables, degree);
    else if (kind == FIT_RULE)
        choose_rule(work, variables, regressor);
    else
        choose_forecast(work, variables, regressor);
    return true;
}
