/* Choosing a bump. A large one biases a Greek, and across a jump a small one makes it
 * noisy. So a trial takes the Greek on a ladder of them, each half the last, and the largest one
 * wins whose bias is small beside the standard error that the real run will have. */
#ifndef SPL_MONTECARLO_BUMPS_H
#define SPL_MONTECARLO_BUMPS_H

#include "montecarlo/trial.h"

/* For a Greek that moves in at least one direction. */
struct greek_scheme bumps_choose(const struct trial *trial, const struct greek *greek,
                                 struct smoothing smoothing);

/* What the scheme's `stretch` should be. */
double bumps_choose_stretch(const struct trial *trial, const struct greek *greek,
                            struct greek_scheme scheme);

#endif
