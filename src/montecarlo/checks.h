/* What is wrong with a row's estimate, or deserves a remark. */
#ifndef SPL_MONTECARLO_CHECKS_H
#define SPL_MONTECARLO_CHECKS_H

#include "montecarlo/tuning.h"

/* Fails if some of the experiment's paths did, out of the `paths` that were wanted. */
void check_paths(const struct experiment *experiment, const struct estimate *estimate,
                 uint64_t paths);

/* Of a row whose paths all have values. */
void check_estimate(const struct run *run, const struct binding *base, const struct tuning *tuning,
                    const struct estimate *estimate, enum precision precision);

#endif
