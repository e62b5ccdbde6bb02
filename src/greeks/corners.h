/* A choice that is the same on every path leaves pathwise derivatives exact, unless the arguments
 * lie on its very edge: `if r == 0 then t else (1 - exp (-r * t)) / r` has no slope of 0 there. */
#ifndef SPL_GREEKS_CORNERS_H
#define SPL_GREEKS_CORNERS_H

#include "greeks/greeks.h"
#include "plan/binding.h"
#include "streams.h"

/* For each source of a Greek, whether the least move in one of its directions changes a choice, on
 * the host or on one of the first paths. */
const bool *greeks_find_corners(struct work *work, const struct greeks *greeks,
                                const struct binding *binding, const struct streams *streams);

#endif
