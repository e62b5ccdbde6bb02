/* The error that a row's fits bring to its figures, which more pricing paths do not lessen.
 *
 * The fits are made again on several small, independent sets of training paths, and a trial prices
 * with each on common random numbers. */
#ifndef SPL_MONTECARLO_FIT_ERROR_H
#define SPL_MONTECARLO_FIT_ERROR_H

#include "montecarlo/tuning.h"

/* A standard error for each figure of the run's request; NULL if no figure has one. */
const double *fit_error_measure(const struct run *run, const struct binding *base,
                                const struct tuning *tuning);

#endif
