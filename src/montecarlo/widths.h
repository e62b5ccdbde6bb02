/* Choosing the widths of the bands in which comparisons are smoothed. */
#ifndef SPL_MONTECARLO_WIDTHS_H
#define SPL_MONTECARLO_WIDTHS_H

#include "montecarlo/trial.h"

/* What balances bias and noise for a digital's Greek of that order. */
struct smoothing widths_usual(const struct trial *trial, unsigned order);

/* One choice for all these Greeks, starting from the scheme's. Its width is 0 if none will do. */
struct smoothing widths_choose(const struct trial *trial, const struct greek *greeks, size_t count,
                               struct greek_scheme scheme);

#endif
