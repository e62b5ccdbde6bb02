/* Greeks, as differences of the prices of five bumped problems on the unbumped one's meshes. They
 * cannot be read off one mesh, as a spot is often in the payoff and not in the state. */
#ifndef SPL_PDE_BUMPS_H
#define SPL_PDE_BUMPS_H

#include "pde/refine.h"
#include "plan/binding.h"

struct bumped {
    enum greek_method method;
    double bumps[HIGHEST_ORDER]; /* NaN if there is none */
    double *values, *errors;     /* by output */
    size_t worst;                /* an output that misses its goal, or SPL_NONE */
};

struct bump_request {
    struct refiner *refiner;
    const struct greeks *greeks;
    const struct binding *binding;
    struct solutions *base;
    size_t level;         /* the last that its prices needed */
    double relative;      /* the goal of the prices */
    const double *scales; /* by output, the sizes that that is relative to */
    bool has_cliffs;      /* as the prices found */
};

/* One for each Greek. */
const struct bumped *bumps_take(struct bump_request request);

#endif
