/* The figures that Monte Carlo states. */
#ifndef SPL_MONTECARLO_RESULTS_H
#define SPL_MONTECARLO_RESULTS_H

#include "engine/batch.h"
#include "montecarlo/islands.h"

/* Fills the table's present row. */
void results_state(struct figures *table, const struct run *run, const struct binding *base,
                   const struct tuning *tuning, const struct estimate *estimate,
                   struct effort effort);

/* Checks a tally from path 0, and gives a table of one row. `islands` may be NULL. */
struct figures *results_of_tally(const struct run *run, const struct binding *base,
                                 const struct tuning *tuning, struct tally *tally,
                                 const struct islands *islands, struct effort effort);

#endif
