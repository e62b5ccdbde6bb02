#include "fit/basis.h"

enum {
    USUAL_RULE_DEGREE = 4,
    USUAL_FORECAST_DEGREE = 5,
    USUAL_TERMS = 130,
    /* A plane is a poor fit, so squares are worth more terms. */
    USUAL_QUADRATIC_TERMS = 300,
    /* Shared among the variables. Fewer than FEWEST_KNOTS each would add little. */
    KNOTS = 32,
    FEWEST_KNOTS = 6,
};

static double count_terms(size_t variables, unsigned degree)
{
    double count = 1;
    for (unsigned i = 1; i <= degree; i++)
        count = count * (double)(variables + i) / i;
    return count;
}

static struct basis basis_new(struct work *work, size_t variables, unsigned degree, size_t knots)
{
    struct basis basis = {variables, knots, .degree = degree};
    PUSH(work, basis.terms, {0});
    for (size_t i = 0; i < basis.terms.count && basis.terms.items[i].degree < degree; i++)
        for (size_t variable = basis.terms.items[i].variable; variable < variables; variable++)
            PUSH(work, basis.terms, {i, variable, basis.terms.items[i].degree + 1});
    return basis;
}

static unsigned usual_degree(enum fit_kind kind, size_t variables)
{
    /* With one variable, the knots do the finer work. */
    unsigned degree = kind == FIT_RULE ? USUAL_RULE_DEGREE
                      : variables == 1 ? 3
                                       : USUAL_FORECAST_DEGREE;
    while (degree > 1 &&
           count_terms(variables, degree) > (degree == 2 ? USUAL_QUADRATIC_TERMS : USUAL_TERMS))
        degree--;
    return degree;
}

bool basis_choose(struct work *work, enum fit_kind kind, size_t state_length, unsigned degree,
                  struct regressor *regressor)
{
    size_t variables = state_length + (kind == FIT_RULE);
    bool may_bend = kind == FIT_FORECAST && !degree && variables;
    degree = degree ? degree : usual_degree(kind, variables);
    if (count_terms(variables, degree) > MOST_TERMS_OF_BASIS)
        return false;
    size_t knots = may_bend && KNOTS / variables >= FEWEST_KNOTS ? KNOTS / variables : 0;
    *regressor = (struct regressor){.inner = basis_new(work, variables, degree, knots)};
    /* A kink that lies across the axes, as a basket's does, follows a level of the inner fit. */
    if (may_bend && variables > 1)
        regressor->outer = basis_new(work, 1, 1, KNOTS);
    return true;
}
