/* Tells the user why a Greek has no value, or is less sure than its standard error says. */
#ifndef SPL_GREEKS_DOUBTS_H
#define SPL_GREEKS_DOUBTS_H

#include "greeks/stencil.h"
#include "kernel.h"

/* Replays the first failed path at each point. It returns only if that finds nothing. */
void blame_greeks(struct work *work, const struct stencil *stencil, const struct streams *streams,
                  const struct estimate *estimate, uint64_t paths_wanted, enum precision precision);

/* Of a row whose paths all have values. */
void check_greeks(struct work *work, const struct greeks *greeks, const struct binding *binding,
                  const struct way *ways, const struct estimate *estimate);

#endif
