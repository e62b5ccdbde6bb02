/* Regression. Sums are taken in a fixed order, so equal data give equal digits. */
#ifndef SPL_FIT_REGRESS_H
#define SPL_FIT_REGRESS_H

#include "fit/design.h"

struct method {
    enum fit_kind kind;
    double shrinkage; /* from 0 to 1: how far held-out observations may shrink the terms */
};

/* Fills in the layer's part of a record, which is all zeros but for its variables' scales. A
 * state variable that adds nothing to those before it gets the factor 0. */
void regress_fit(struct workspace *workspace, const struct basis *basis,
                 struct observations observations, struct method method, double *record);

/* The layer's value at each observation. `values` may be the place of one of the variables. */
void regress_predict(struct workspace *workspace, const struct basis *basis, const double *record,
                     struct observations observations, size_t values);

#endif
