/* Weights for a target that is far larger in some states than in others. */
#ifndef SPL_FIT_SPREAD_H
#define SPL_FIT_SPREAD_H

#include "fit/regress.h"

/* Returns the place of the root of each observation's weight: one over the spread of the target in
 * its state, to that power. It is near 1 where the spread is less than its mean plus `least`, and
 * never above 1. */
size_t spread_roots(struct workspace *workspace, struct observations observations, double least,
                    double power);

#endif
