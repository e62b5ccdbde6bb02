/* The functions that a regression chooses among, and the record of numbers that picks one.
 *
 * Each variable is clamped, and standardised to a score s. A layer is a polynomial in all the
 * log (1 + bend * s) / bend, which is s itself unless the variable is skewed, plus
 * weight * min s knot for each knot of each variable. Its value is a variable of the next layer,
 * which may also take it in ramps: copies that are each clamped to one part of its range.
 *
 * A record has the scales of all the variables, the coefficients of each layer, and the limits. */
#ifndef SPL_FIT_BASIS_H
#define SPL_FIT_BASIS_H

#include "base/work.h"
#include "fit/bends.cl"

enum { MOST_TERMS_OF_BASIS = 1000, MOST_LAYERS = 4, RAMPS = 4 };

/* An earlier term times a variable. Term 0 is 1. */
struct monomial {
    size_t parent, variable;
    unsigned degree;
};

/* One layer. Its variables are the state's, if it takes them, and then its own. These are all the
 * value of the layer before: any ramps, and last the whole of it. */
struct basis {
    size_t state_length, variables;
    size_t first_own;            /* among the variables of all the layers */
    size_t first_knotted, knots; /* the variables from that one on have so many knots each */
    size_t first_coefficient;    /* in the record */
    unsigned degree;
    LIST(struct monomial) terms; /* by rising degree */
};

/* A variable's scale. */
enum { SCALE_LOWEST, SCALE_HIGHEST, SCALE_CENTRE, SCALE_FACTOR, SCALE_BEND, SCALE_SIZE };

/* Its place among the variables of all the layers. */
static inline size_t basis_variable(const struct basis *basis, size_t variable)
{
    return variable < basis->state_length ? variable
                                          : basis->first_own + variable - basis->state_length;
}

static inline size_t record_scale(const struct basis *basis, size_t variable)
{
    return basis_variable(basis, variable) * SCALE_SIZE;
}

/* After the terms' coefficients come each variable's knots, followed by their weights. */
static inline size_t record_knots(const struct basis *basis, size_t variable)
{
    return basis->first_coefficient + basis->terms.count +
           2 * (variable - basis->first_knotted) * basis->knots;
}

enum fit_kind {
    FIT_RULE,     /* for each date, the sign of the gain from going on, from the state and payoff */
    FIT_FORECAST, /* a number, from a state */
};

struct regressor {
    struct basis layers[MOST_LAYERS];
    size_t layer_count;
    bool is_adaptive; /* false for a plain polynomial of the user's degree */
    size_t gates;     /* a forecast with limits has one for each state variable */
};

/* A forecast's limits are two bounds, and then the gates. A gate scores its variable from 0 to 1,
 * as a scale does. Where that is 0, as after a knock-out, the forecast is the gate's own value. */
enum { LIMIT_LEAST, LIMIT_MOST, LIMIT_GATES };
enum { GATE_VALUE = SCALE_BEND, GATE_SIZE };

static inline size_t record_limits(const struct regressor *regressor)
{
    const struct basis *last = &regressor->layers[regressor->layer_count - 1];
    return record_knots(last, last->variables);
}

static inline size_t regressor_size(const struct regressor *regressor)
{
    return record_limits(regressor) +
           (regressor->gates ? LIMIT_GATES + regressor->gates * GATE_SIZE : 0);
}

/* A degree of 0 asks for the default. Returns false if that makes too many terms. */
bool basis_choose(struct work *work, enum fit_kind kind, size_t state_length, unsigned degree,
                  struct regressor *regressor);

/* One layer that is a polynomial alone. */
struct regressor basis_polynomial(struct work *work, size_t variables, unsigned degree);

#endif
