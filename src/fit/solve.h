/* Least squares from the normal equations, for columns that may depend on each other. */
#ifndef SPL_FIT_SOLVE_H
#define SPL_FIT_SOLVE_H

#include "base/work.h"

struct equations {
    size_t count;
    double *products; /* of each two columns, in the lower triangle of a square, row after row */
    double *sides;    /* of each column and the target */
    unsigned *grades; /* rising; a lower grade is preferred to a higher */
};

struct equations equations_new(struct work *work, size_t count);

/* Gives each column its coefficient, and returns which are kept. One that adds nothing to those
 * before it is dropped, and gets 0. */
const bool *equations_solve(struct work *work, struct equations equations, double *coefficients);

#endif
