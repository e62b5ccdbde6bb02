/* Tells the user why a run has no value. */
#ifndef SPL_PLAN_FAILURE_H
#define SPL_PLAN_FAILURE_H

#include "kernel.h"
#include "plan/binding.h"
#include "statistics/estimate.h"

#define NO_FAILURE SIZE_MAX

/* The first of a path's results that is not a finite number, and that `value`; or NO_FAILURE. */
size_t failure_find(struct work *work, const struct binding *binding, const struct streams *streams,
                    uint64_t path, double *value);

/* Such as "3 of 1,000 paths gave no finite result". */
const char *failure_extent(struct work *work, const struct plan *plan,
                           const struct estimate *estimate, uint64_t paths_wanted);

/* Replays the first failed path, and fails at the place where its NaN or infinity was born. */
_Noreturn void failure_report(struct work *work, const struct binding *binding,
                              const struct streams *streams, const struct estimate *estimate,
                              uint64_t paths_wanted, enum precision precision);

#endif
