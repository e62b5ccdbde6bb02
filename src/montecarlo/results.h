/* The figures that Monte Carlo states. */
#ifndef SPL_MONTECARLO_RESULTS_H
#define SPL_MONTECARLO_RESULTS_H

#include "engine/batch.h"
#include "montecarlo/tuning.h"

/* Fills the table's present row. */
void results_state(struct figures *table, const struct run *run, const struct binding *base,
                   const struct tuning *tuning, const struct estimate *estimate,
                   struct effort effort);

#endif
