/* How much a fit may bend at its knots. A kink needs them all, and a smooth but noisy target none.
 */
#ifndef SPL_FIT_SMOOTH_H
#define SPL_FIT_SMOOTH_H

#include "fit/solve.h"

/* The change of slope at a knot, as a sum over three neighbouring columns. */
struct bend {
    size_t first_column;
    double weights[3];
};

typedef LIST(struct bend) bend_list;

/* Solves the equations of both halves of the observations together, with a penalty on the squared
 * bends. Its size is the one with which each half best predicts the other. */
void smooth_solve(struct work *work, const struct equations halves[2], bend_list bends,
                  double *coefficients);

#endif
