/* Choosing a bump. A large one biases a Greek, and across a jump a small one makes it noisy. So a
 * trial run takes the Greek at a ladder of bumps, each half the last, and the largest one wins
 * whose bias is small beside the standard error that the real run will have. */
#ifndef SPL_MONTECARLO_BUMPS_H
#define SPL_MONTECARLO_BUMPS_H

#include "montecarlo/experiment.h"

/* How the row is to take each of the run's Greeks. */
const struct greek_scheme *bumps_choose(const struct run *run, const struct binding *base);

#endif
