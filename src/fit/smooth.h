/* How much a fit may turn at its knots. A kinked target needs them all, and a noisy line none. */
#ifndef SPL_FIT_SMOOTH_H
#define SPL_FIT_SMOOTH_H

#include "fit/solve.h"

/* The change of slope at a knot, as a sum over three neighbouring columns. */
struct kink {
    size_t first_column;
    double weights[3];
};

typedef LIST(struct kink) kink_list;

/* Solves the equations of both halves of the observations together, with a penalty on the squared
 * kinks. Its size comes from how well each half predicts the other. */
void smooth_solve(struct work *work, const struct equations halves[2], size_t observations,
                  kink_list kinks, double *coefficients);

#endif
