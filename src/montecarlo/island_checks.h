/* Whether a filter's islands can be trusted. */
#ifndef SPL_MONTECARLO_ISLAND_CHECKS_H
#define SPL_MONTECARLO_ISLAND_CHECKS_H

#include "montecarlo/islands.h"

/* It fails if the filter has collapsed. If that is only degenerate, it warns and returns true. */
bool islands_check(const struct islands *islands, const struct tuning *tuning);

#endif
