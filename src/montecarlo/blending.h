/* If a density jumps inside a bump or a band, a Greek blends those of the two sides. That bias does
 * not shrink with the square of the width, so stretching may hide it. */
#ifndef SPL_MONTECARLO_BLENDING_H
#define SPL_MONTECARLO_BLENDING_H

#include "montecarlo/experiment.h"

/* Adds an estimator of that bias. It stays 0 for a Greek that cannot have it. */
void blending_add(struct experiment *experiment, const struct greek *greek,
                  struct greek_scheme scheme, size_t estimator);

/* The size of the bias of a Greek, given its column. */
double blending_bias(const struct run *run, struct greek_scheme scheme,
                     const struct estimate *estimate, size_t column);

#endif
