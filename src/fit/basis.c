#include "fit/basis.h"

enum {
    RULE_DEGREE = 4,
    RAMP_DEGREE = 4,
    /* In the first layer, the knots do the finer work. */
    SPLINE_DEGREE = 3,
    USUAL_TERMS = 130,
    USUAL_RAMP_TERMS = 140,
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

/* The terms of a layer. */
struct degrees {
    unsigned mixed; /* of all the products of the state */
    unsigned own;   /* of each variable's own powers, if that is more */
    unsigned ramp;  /* of the products that each ramp multiplies */
};

static bool is_power(const struct basis *basis, size_t term)
{
    size_t variable = basis->terms.items[term].variable;
    while (term && basis->terms.items[term].variable == variable)
        term = basis->terms.items[term].parent;
    return !term;
}

static void add_terms(struct work *work, struct basis *basis, struct degrees degrees)
{
    PUSH(work, basis->terms, {0});
    for (size_t i = 0; i < basis->terms.count; i++) {
        struct monomial term = basis->terms.items[i];
        if (i && term.variable >= basis->state_length)
            continue;
        for (size_t variable = term.variable; variable < basis->variables; variable++) {
            bool is_wanted = i == 0; /* the whole value of the layer before */
            if (variable < basis->state_length)
                is_wanted =
                    term.degree < degrees.mixed ||
                    (term.degree < degrees.own && variable == term.variable && is_power(basis, i));
            else if (variable + 1 < basis->variables)
                is_wanted = i && term.degree <= degrees.ramp;
            if (is_wanted)
                PUSH(work, basis->terms, {i, variable, term.degree + 1});
        }
    }
    basis->degree = LAST(basis->terms).degree;
}

static void add_layer(struct work *work, struct regressor *regressor, struct basis basis,
                      struct degrees degrees)
{
    struct basis *last = &regressor->layers[regressor->layer_count];
    basis.first_own = regressor->layer_count++ ? basis_variable(last - 1, last[-1].variables)
                                               : basis.state_length;
    add_terms(work, &basis, degrees);
    *last = basis;
    size_t first = record_scale(last, last->variables);
    for (struct basis *layer = regressor->layers; layer <= last; layer++) {
        layer->first_coefficient = first;
        first = record_knots(layer, layer->variables);
    }
}

struct regressor basis_polynomial(struct work *work, size_t variables, unsigned degree)
{
    struct regressor regressor = {0};
    add_layer(work, &regressor, (struct basis){variables, .variables = variables},
              (struct degrees){.mixed = degree});
    return regressor;
}

/* A long state often has few variables that matter, so each keeps its high powers. */
static void choose_rule(struct work *work, size_t variables, struct regressor *regressor)
{
    unsigned mixed = affordable_degree(variables, RULE_DEGREE);
    add_layer(work, regressor, (struct basis){variables, .variables = variables},
              (struct degrees){mixed, .own = mixed > 1 ? RULE_DEGREE : 1});
}

/* A kink that lies across the axes, as a basket's does, follows a level of the first layer. So the
 * next ones have knots on that, and a polynomial for each of its ramps, which moves the kink where
 * it is wrong. The last only makes the forecast the mean of the paths that share its value. */
static void choose_forecast(struct work *work, size_t length, struct regressor *regressor)
{
    regressor->gates = length;
    struct degrees degrees = {.mixed = affordable_degree(length, SPLINE_DEGREE)};
    size_t knots = length == 1 ? KNOTS_OF_ONE : KNOTS_OF_SEVERAL;
    while (knots > 2 && knots * length > MOST_KNOTS)
        knots /= 2;
    add_layer(work, regressor, (struct basis){length, length, .knots = knots}, degrees);
    if (length == 1)
        return;

    degrees.ramp = RAMP_DEGREE;
    while (degrees.ramp && (RAMPS + 1) * count_terms(length, degrees.ramp) >
                               (degrees.ramp == 1 ? USUAL_QUADRATIC_TERMS : USUAL_RAMP_TERMS))
        degrees.ramp--;
    degrees.mixed = degrees.mixed < degrees.ramp ? degrees.ramp : degrees.mixed;
    struct basis middle = {length, length + RAMPS + 1, .first_knotted = length + RAMPS,
                           KNOTS_OF_LAYER};
    while (degrees.ramp && regressor->layer_count + 1 < MOST_LAYERS)
        add_layer(work, regressor, middle, degrees);
    add_layer(work, regressor, (struct basis){.variables = 1, .knots = KNOTS_OF_LAYER}, degrees);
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
