/* The functions that a regression chooses among, and the record of numbers that picks one.
 *
 * Each variable is clamped, and standardised to z. The function is a polynomial in all the z, plus
 * weight * max 0 (z - knot) for each knot of each variable. */
#ifndef SPL_FIT_BASIS_H
#define SPL_FIT_BASIS_H

#include "base/work.h"

enum { MOST_TERMS_OF_BASIS = 1000 };

/* An earlier term times a variable. Term 0 is 1. */
struct monomial {
    size_t parent, variable;
    unsigned degree;
};

struct basis {
    size_t variables, knots; /* knots for each variable */
    unsigned degree;
    LIST(struct monomial) terms; /* by rising degree */
};

/* A record starts with these for each variable. */
enum { RECORD_LOWEST, RECORD_HIGHEST, RECORD_CENTRE, RECORD_SCALE, RECORD_OF_VARIABLE };

/* Then come the terms' coefficients. */
static inline size_t record_terms(const struct basis *basis)
{
    return basis->variables * RECORD_OF_VARIABLE;
}

/* Last come each variable's knots, followed by their weights. */
static inline size_t record_knots(const struct basis *basis, size_t variable)
{
    return record_terms(basis) + basis->terms.count + 2 * variable * basis->knots;
}

static inline size_t record_size(const struct basis *basis)
{
    return record_knots(basis, basis->variables);
}

enum fit_kind {
    FIT_RULE,     /* for each date, the gain from going on, from the state and the payoff */
    FIT_FORECAST, /* a number, from a state */
};

/* What one regression fits: `inner`, and then, if it has a variable, `outer` of that. Their records
 * follow each other. */
struct regressor {
    struct basis inner, outer;
};

static inline size_t regressor_size(const struct regressor *regressor)
{
    return record_size(&regressor->inner) + record_size(&regressor->outer);
}

/* A degree of 0 asks for the default. Returns false if that makes too many terms. */
bool basis_choose(struct work *work, enum fit_kind kind, size_t state_length, unsigned degree,
                  struct regressor *regressor);

#endif
