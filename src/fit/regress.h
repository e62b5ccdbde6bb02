/* Regression on the host. Sums are taken in a fixed order, so equal data give equal digits. */
#ifndef SPL_FIT_REGRESS_H
#define SPL_FIT_REGRESS_H

#include "fit/basis.h"

/* Each array has `count` numbers, and at least one. No number is NaN, and no target infinite. */
struct observations {
    double *const *variables;
    const double *target;
    size_t count;
};

/* Fills in a record that is all zeros. Infinite variables are overwritten. */
void regress_fit(struct work *work, const struct basis *basis, struct observations observations,
                 enum fit_kind kind, double *record);

/* The function's value at each observation. */
void regress_predict(struct work *work, const struct basis *basis, const double *record,
                     struct observations observations, double *values);

#endif
