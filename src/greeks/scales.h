/* The scale of each smoothed comparison: how its two sides differ over a few paths. */
#ifndef SPL_GREEKS_SCALES_H
#define SPL_GREEKS_SCALES_H

#include "greeks/greeks.h"
#include "plan/binding.h"
#include "streams.h"

struct scale {
    double spread;  /* about the standard deviation of the gap, where that is near 0 */
    double room;    /* that no band may go beyond */
    double density; /* how fast the parameters move it over that spread, relative to the fastest */
};

/* How wide a source's bands are. */
struct smoothing {
    double width; /* as a share of each spread; 0 smooths nothing */
    /* From 0 to 1: how far the bands are narrowed in proportion to their densities. The densest
     * often makes most of the noise, and then wide bands on the others add bias for nothing. */
    double evenness;
    double stretch; /* of what that gives; up to 2, it stays within the room */
    bool is_tilted;
};

/* One for each of the widths. NULL if some comparison has no room, as in `max 0 x > 0`. */
const struct scale *scales_survey(struct work *work, const struct greeks *greeks,
                                  const struct binding *binding, const struct streams *streams);

/* Whether evenness would change little. */
bool scales_are_even(const struct greeks *greeks, const struct scale *scales);

/* The parameters of the plan `derived`: those given, and its widths. */
const union ir_cell *scales_parameters(struct work *work, const struct greeks *greeks,
                                       const union ir_cell *parameters, const struct scale *scales,
                                       struct smoothing smoothing, bool shows_nan);

#endif
