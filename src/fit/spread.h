/* Weights for a target that is far larger in some states than in others. */
#ifndef SPL_FIT_SPREAD_H
#define SPL_FIT_SPREAD_H

#include "fit/regress.h"

/* Returns the root of each observation's weight: one over the spread of the target in its state.
 * That is near 1 where the spread is less than its mean plus `least`, and never above 1. */
double *spread_roots(struct work *work, struct observations observations, double least);

#endif
