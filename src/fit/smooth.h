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

/* What is penalised: the squared kinks, and each squared coefficient times its number here. */
struct roughness {
    kink_list kinks;
    const double *of_columns; /* or NULL */
};

/* Solves the equations of both halves of the observations together. The size of each of the two
 * penalties comes from how well each half predicts the other. */
void smooth_solve(struct work *work, const struct equations halves[2], size_t observations,
                  struct roughness roughness, double *coefficients);

#endif
