/* The grid for fixed times that have moved. It has the same points in new places, so that each step
 * keeps its draws and a scan its count. */
#ifndef SPL_GREEKS_WARP_H
#define SPL_GREEKS_WARP_H

#include "plan/binding.h"

/* Sets the grids of `moved`, which has the new parameters. Returns false if one time would pass
 * another, or a scan would gain a point. */
bool warp_grids(struct work *work, const struct binding *unmoved, bool dependence_on_time,
                struct ir_environment *moved);

#endif
