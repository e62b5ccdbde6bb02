/* The errors and warnings that come from the numbers, once the program has been accepted. */
#ifndef SPL_PDE_REMARKS_H
#define SPL_PDE_REMARKS_H

#include "pde/bumps.h"

/* Fails as Monte Carlo would, if the pilot's paths have no value and a simulation shows why. */
void require_pilot_values(struct job *job, const struct argument *arguments,
                          const struct problem *problem, const struct pilot *pilot);

_Noreturn void fail_without_value(struct job *job, const struct argument *arguments,
                                  struct march_fault fault);

void remark_on_prices(struct work *work, const struct model *model, const struct problem *problem,
                      const struct pilot *pilot, const struct refined *prices, struct goal goal);

void remark_on_greeks(struct work *work, const struct model *model, const struct greeks *greeks,
                      const struct bumped *bumped);

#endif
