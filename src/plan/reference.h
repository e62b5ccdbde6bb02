/* The simulator that runs a plan in the interpreter. */
#ifndef SPL_PLAN_REFERENCE_H
#define SPL_PLAN_REFERENCE_H

#include "estimate.h"
#include "plan/plan.h"
#include "streams.h"

/* It lives in the arena, and its launches allocate nothing. */
struct simulator *reference_new(struct work *work, const struct binding *binding,
                                const struct streams *streams);

#endif
