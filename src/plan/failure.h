/* Tells the user why a run has no value. */
#ifndef SPL_PLAN_FAILURE_H
#define SPL_PLAN_FAILURE_H

#include "estimate.h"
#include "kernel.h"
#include "plan/binding.h"
#include "streams.h"

/* Such as "3 of 1,000 paths gave no finite result". */
const char *describe_extent(struct work *work, const struct plan *plan,
                            const struct estimate *estimate, uint64_t paths_wanted);

/* Replays the first failed path, and fails at the place where its NaN or infinity was born. */
_Noreturn void fail_no_value(struct work *work, const struct binding *binding,
                             const struct streams *streams, const struct estimate *estimate,
                             uint64_t paths_wanted, enum precision precision);

#endif
