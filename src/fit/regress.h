/* Regression on the host. Sums are taken in a fixed order, so equal data give equal digits. */
#ifndef SPL_FIT_REGRESS_H
#define SPL_FIT_REGRESS_H

#include <math.h>

#include "fit/basis.h"

/* Each array has `count` numbers, and at least one. All are finite. */
struct observations {
    double *const *variables;
    size_t variable_count;
    const double *target;
    size_t count;
    const double *roots; /* of their weights, or NULL */
};

static inline bool has_state(double *const *variables, size_t state_length, size_t place)
{
    bool has_it = true;
    for (size_t i = 0; i < state_length; i++)
        has_it &= !isnan(variables[i][place]);
    return has_it;
}

struct method {
    enum fit_kind kind;
    double shrinkage; /* from 0 to 1: how far held-out observations may shrink the terms */
};

/* Fills in the layer's part of a record, which is all zeros but for its variables' scales. A
 * state variable that adds nothing to those before it gets the factor 0. */
void regress_fit(struct work *work, const struct basis *basis, struct observations observations,
                 struct method method, double *record);

/* The layer's value at each observation. `values` may be one of the variables. */
void regress_predict(struct work *work, const struct basis *basis, const double *record,
                     struct observations observations, double *values);

#endif
